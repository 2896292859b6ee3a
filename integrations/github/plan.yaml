# Lints each pull request, and keeps one comment with what merging it would do to staging, deletions included.
# It needs the variable AILERON_IMAGE, and the secrets CPLN_TOKEN and DATABASE_PASSWORD.
name: plan
on: pull_request
permissions:
  contents: read
  pull-requests: write
concurrency:
  group: plan-${{ github.event.number }}
  # A plan writes nothing, so it is safe to stop.
  cancel-in-progress: true
defaults:
  run:
    shell: bash
jobs:
  plan:
    # Forks and Dependabot get no secrets.
    if: >-
      github.event.pull_request.head.repo.full_name == github.repository &&
      github.event.pull_request.user.login != 'dependabot[bot]'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Install
        env:
          AILERON_IMAGE: ${{ vars.AILERON_IMAGE }}
        run: |
          docker cp "$(docker create "$AILERON_IMAGE")":/usr/local/bin/aileron "$RUNNER_TEMP/"
          echo "$RUNNER_TEMP" >> "$GITHUB_PATH"
      - name: Lint
        run: aileron lint -o github
      - name: Plan
        id: plan
        if: ${{ !cancelled() }}
        env:
          CPLN_TOKEN: ${{ secrets.CPLN_TOKEN }}
          DATABASE_PASSWORD: ${{ secrets.DATABASE_PASSWORD }}
          # The merge will build an image. Without one here, the plan would go back to that in aileron.yaml.
          IMAGE: shop:${{ github.event.pull_request.head.sha }}
        run: aileron plan --env staging --var "image=//image/$IMAGE" -o markdown > "$RUNNER_TEMP/plan.md"
      - name: Comment
        # An earlier plan must not stay up when this one has failed.
        if: ${{ !cancelled() }}
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          NUMBER: ${{ github.event.number }}
          MARK: <!-- aileron plan -->
          OUTCOME: ${{ steps.plan.outcome }}
          RUN_URL: ${{ github.server_url }}/${{ github.repository }}/actions/runs/${{ github.run_id }}
        run: |
          comment="$RUNNER_TEMP/comment.md"
          echo "$MARK" > "$comment"
          if [ "$OUTCOME" != success ]; then
            printf '**The plan failed.** See [the log](%s).\n\n' "$RUN_URL" >> "$comment"
          fi
          if [ -f "$RUNNER_TEMP/plan.md" ]; then
            cat "$RUNNER_TEMP/plan.md" >> "$comment"
          fi
          # The mark tells this workflow's comment from those of others, which have the same author.
          ours='.[] | select(.user.login == "github-actions[bot]" and (.body | startswith(env.MARK))) | .id'
          id=$(gh api --paginate "repos/$GH_REPO/issues/$NUMBER/comments" --jq "$ours" | tail -n 1)
          if [ -n "$id" ]; then
            gh api --silent --method PATCH "repos/$GH_REPO/issues/comments/$id" --field "body=@$comment"
          else
            gh pr comment "$NUMBER" --body-file "$comment"
          fi
