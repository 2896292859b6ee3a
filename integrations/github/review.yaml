# Deploys each pull request as the environment review-NUMBER, and deletes that when the pull request closes.
# It needs the variable AILERON_IMAGE, and the secrets CPLN_TOKEN and DATABASE_PASSWORD.
name: review
on:
  pull_request:
    types: [opened, reopened, synchronize, closed]
permissions: {}
concurrency:
  # A later push, or the deletion, waits for the deploy that is running.
  group: review-${{ github.event.number }}
  cancel-in-progress: false
defaults:
  run:
    shell: bash
env:
  NUMBER: ${{ github.event.number }}
jobs:
  deploy:
    # Forks and Dependabot get no secrets.
    if: >-
      github.event.action != 'closed' &&
      github.event.pull_request.head.repo.full_name == github.repository &&
      github.event.pull_request.user.login != 'dependabot[bot]'
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write
    env:
      REGISTRY: acme-dev.registry.cpln.io
      IMAGE: shop:${{ github.event.pull_request.head.sha }}
    steps:
      - uses: actions/checkout@v5
        with:
          ref: ${{ github.event.pull_request.head.sha }}
          persist-credentials: false
      - name: Install
        env:
          AILERON_IMAGE: ${{ vars.AILERON_IMAGE }}
        run: |
          docker cp "$(docker create "$AILERON_IMAGE")":/usr/local/bin/aileron "$RUNNER_TEMP/"
          echo "$RUNNER_TEMP" >> "$GITHUB_PATH"
      - name: Build and push
        env:
          CPLN_TOKEN: ${{ secrets.CPLN_TOKEN }}
        run: |
          printf %s "$CPLN_TOKEN" | docker login "$REGISTRY" --username '<token>' --password-stdin
          docker build --tag "$REGISTRY/$IMAGE" .
          docker push "$REGISTRY/$IMAGE"
      - name: Deploy
        env:
          CPLN_TOKEN: ${{ secrets.CPLN_TOKEN }}
          DATABASE_PASSWORD: ${{ secrets.DATABASE_PASSWORD }}
        run: aileron deploy "review-$NUMBER" --var "image=//image/$IMAGE"
      - name: Status
        env:
          CPLN_TOKEN: ${{ secrets.CPLN_TOKEN }}
          DATABASE_PASSWORD: ${{ secrets.DATABASE_PASSWORD }}
        run: aileron status --env "review-$NUMBER" -o json | tee "$RUNNER_TEMP/status.json"
      - name: Comment
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          MARK: <!-- aileron review -->
        run: |
          url=$(jq -r '.[] | select(.workload == "web") | .urls[0] // "no public URL"' "$RUNNER_TEMP/status.json")
          comment="$RUNNER_TEMP/comment.md"
          printf '%s\nThe review app runs %s: %s\n' "$MARK" "$IMAGE" "$url" > "$comment"
          # The mark tells this workflow's comment from those of others, which have the same author.
          ours='.[] | select(.user.login == "github-actions[bot]" and (.body | startswith(env.MARK))) | .id'
          id=$(gh api --paginate "repos/$GH_REPO/issues/$NUMBER/comments" --jq "$ours" | tail -n 1)
          if [ -n "$id" ]; then
            gh api --silent --method PATCH "repos/$GH_REPO/issues/comments/$id" --field "body=@$comment"
          else
            gh pr comment "$NUMBER" --body-file "$comment"
          fi
  delete:
    if: >-
      github.event.action == 'closed' &&
      github.event.pull_request.head.repo.full_name == github.repository &&
      github.event.pull_request.user.login != 'dependabot[bot]'
    runs-on: ubuntu-latest
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v5
        with:
          # The pull request's branch may be gone, and its aileron.yaml must not choose what is deleted.
          ref: ${{ github.event.pull_request.base.ref }}
          persist-credentials: false
      - name: Install
        env:
          AILERON_IMAGE: ${{ vars.AILERON_IMAGE }}
        run: |
          docker cp "$(docker create "$AILERON_IMAGE")":/usr/local/bin/aileron "$RUNNER_TEMP/"
          echo "$RUNNER_TEMP" >> "$GITHUB_PATH"
      - name: Delete
        env:
          CPLN_TOKEN: ${{ secrets.CPLN_TOKEN }}
        run: aileron env delete "review-$NUMBER"
