# Builds each commit that reaches main, and deploys it to staging.
# It needs the variable AILERON_IMAGE, and the secrets CPLN_TOKEN and DATABASE_PASSWORD.
name: staging
on:
  push:
    branches: [main]
permissions:
  contents: read
concurrency:
  group: staging
  cancel-in-progress: false
defaults:
  run:
    shell: bash
jobs:
  deploy:
    runs-on: ubuntu-latest
    env:
      REGISTRY: acme-dev.registry.cpln.io
      IMAGE: shop:${{ github.sha }}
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
        run: aileron deploy staging --var "image=//image/$IMAGE"
