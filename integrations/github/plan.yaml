# Posts the plan on each pull request. Copy it to .github/workflows/, and set the variables AILERON_IMAGE and CPLN_ORG
# and the secret CPLN_TOKEN. A token that may only view is enough. Give `plan` the --release that you deploy with, or
# --take-over if the operator owns the resources.
name: plan
on:
  pull_request:
    paths: ["manifests/**", aileron.yaml]
permissions:
  contents: read
  pull-requests: write
concurrency:
  group: plan-${{ github.ref }}
  cancel-in-progress: true
jobs:
  plan:
    # A fork's pull request gets no secrets.
    if: github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-latest
    env:
      CPLN_ORG: ${{ vars.CPLN_ORG }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Install
        env:
          IMAGE: ${{ vars.AILERON_IMAGE }}
        run: |
          docker cp "$(docker create "$IMAGE")":/usr/local/bin/aileron "$RUNNER_TEMP/"
          echo "$RUNNER_TEMP" >> "$GITHUB_PATH"
      - name: Lint
        run: aileron lint manifests -o github
      - name: Plan
        env:
          CPLN_TOKEN: ${{ secrets.CPLN_TOKEN }}
        run: aileron plan manifests -o markdown > plan.md
      - name: Comment
        if: ${{ !cancelled() && hashFiles('plan.md') != '' }}
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.number }}
        run: |
          if [ -s plan.md ]; then
            gh pr comment "$NUMBER" --body-file plan.md --edit-last --create-if-none
          fi
