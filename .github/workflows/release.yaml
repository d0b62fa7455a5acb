name: Release
on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+", "v[0-9]+.[0-9]+.[0-9]+-*"]
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-latest
    # Debian, since the tests take Chromium from apt, and Ubuntu has it only as a snap.
    container: golang:1.26
    steps:
      - uses: actions/checkout@v5
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      # Without conda-forge, the tests that need Flux, a controller manager or an older server say so and are skipped.
      - run: CI=false .ci/run
  archives:
    needs: test
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with: {go-version-file: go.mod, cache: false}
      - run: make dist VERSION="$GITHUB_REF_NAME" URL="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$GITHUB_REF_NAME"
      - env:
          GH_TOKEN: ${{ github.token }}
          PRERELEASE: ${{ contains(github.ref_name, '-') }}
        run: gh release create "$GITHUB_REF_NAME" dist/* --verify-tag --generate-notes --prerelease="$PRERELEASE"
  image:
    needs: test
    runs-on: ubuntu-latest
    permissions:
      contents: read
      packages: write
    env:
      REGISTRY: ${{ vars.REGISTRY }}
    steps:
      - uses: actions/checkout@v5
      - uses: docker/setup-buildx-action@v3
      - env:
          LOGIN: ${{ vars.REGISTRY_USER || github.actor }}
          TOKEN: ${{ secrets.REGISTRY_TOKEN || github.token }}
        run: docker login "${REGISTRY:?set this variable of the repository}" --username "$LOGIN" --password-stdin <<< "$TOKEN"
      - run: |
          docker buildx build --push --file Containerfile --platform linux/amd64,linux/arm64 \
            --build-arg VERSION="$GITHUB_REF_NAME" --tag "$REGISTRY/${GITHUB_REPOSITORY,,}:$GITHUB_REF_NAME" .
