# For a tag such as v0.1.0: an archive for each processor, the chart, and the image.
name: release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  archive:
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - uses: azure/setup-helm@v4
      - run: make build && scripts/dist target/release dist
      - name: The tag is the version
        run: test "v$(target/release/aileron --version | cut -d ' ' -f 2)" = "$GITHUB_REF_NAME"
      - uses: actions/upload-artifact@v4
        with: {name: "${{ matrix.runner }}", path: dist}
  publish:
    needs: archive
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with: {path: dist, merge-multiple: true}
      - run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
  # For amd64. The repository's variable IMAGE names it, with its registry and without a tag.
  image:
    needs: archive
    if: vars.IMAGE != ''
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: |
          docker login "${IMAGE%%/*}" --username "$USERNAME" --password-stdin <<< "$PASSWORD"
          docker build --tag "$IMAGE:${GITHUB_REF_NAME#v}" .
          docker push "$IMAGE:${GITHUB_REF_NAME#v}"
        env:
          IMAGE: ${{ vars.IMAGE }}
          USERNAME: ${{ secrets.REGISTRY_USERNAME }}
          PASSWORD: ${{ secrets.REGISTRY_PASSWORD }}
