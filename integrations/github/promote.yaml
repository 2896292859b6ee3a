# Plans the promotion of staging's images to production, waits for approval, and does exactly what was planned.
# It needs the variable AILERON_IMAGE and the secret CPLN_TOKEN. It also needs two GitHub environments that only main
# may use: production-plan, and production with required reviewers. Give both the secrets CPLN_PRODUCTION_TOKEN and
# DATABASE_PASSWORD, with the same values.
name: promote
on: workflow_dispatch
permissions:
  contents: read
defaults:
  run:
    shell: bash
jobs:
  plan:
    runs-on: ubuntu-latest
    environment: production-plan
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
      - name: Plan
        env:
          CPLN_TOKEN: ${{ secrets.CPLN_TOKEN }}
          CPLN_PRODUCTION_TOKEN: ${{ secrets.CPLN_PRODUCTION_TOKEN }}
          DATABASE_PASSWORD: ${{ secrets.DATABASE_PASSWORD }}
        run: aileron promote staging production --out "$RUNNER_TEMP/promotion.plan" -o markdown >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        with:
          name: promotion
          path: ${{ runner.temp }}/promotion.plan
          if-no-files-found: error
          overwrite: true
          retention-days: 7
  apply:
    needs: plan
    runs-on: ubuntu-latest
    environment: production
    concurrency:
      group: production
      cancel-in-progress: false
    steps:
      - uses: actions/checkout@v5
        with:
          # The commit that was planned, though main may have moved on.
          ref: ${{ github.sha }}
          persist-credentials: false
      - name: Install
        env:
          AILERON_IMAGE: ${{ vars.AILERON_IMAGE }}
        run: |
          docker cp "$(docker create "$AILERON_IMAGE")":/usr/local/bin/aileron "$RUNNER_TEMP/"
          echo "$RUNNER_TEMP" >> "$GITHUB_PATH"
      - uses: actions/download-artifact@v4
        with:
          name: promotion
          path: ${{ runner.temp }}
      - name: Apply
        env:
          CPLN_TOKEN: ${{ secrets.CPLN_TOKEN }}
          CPLN_PRODUCTION_TOKEN: ${{ secrets.CPLN_PRODUCTION_TOKEN }}
          DATABASE_PASSWORD: ${{ secrets.DATABASE_PASSWORD }}
        run: aileron apply --plan "$RUNNER_TEMP/promotion.plan"
