# Deletes, each night, the review apps that have not been deployed for as long as their `expires` says.
# It needs the variable AILERON_IMAGE and the secret CPLN_TOKEN.
name: expire
on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:
permissions:
  contents: read
concurrency:
  group: expire
  cancel-in-progress: false
defaults:
  run:
    shell: bash
jobs:
  expire:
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
      - name: Expire
        env:
          CPLN_TOKEN: ${{ secrets.CPLN_TOKEN }}
        run: aileron env expire
