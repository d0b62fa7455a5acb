name: Nightly secret audit
on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:
permissions:
  contents: read
jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with: {repository: OWNER/secret-audit} # Where you keep this repository.
      - uses: actions/setup-go@v6
        with: {go-version: "1.26"}
      - run: make build && mkdir tool && cp bin/kubectl-secret_audit examples/ci/export-identities.sh tool
      - uses: actions/upload-artifact@v4
        with: {name: tool, path: tool, retention-days: 3}

  snapshot:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        cluster: [prod, staging] # Each is an environment with a KUBECONFIG secret.
    environment: ${{ matrix.cluster }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5 # For .secret-audit.yaml.
      - uses: actions/download-artifact@v5
        with: {name: tool, path: tool}
      # On EKS, GKE or AKS: sign in to the cloud here, and set the environment's variable CLOUD, such as "eks prod".
      - name: Export the cloud's grants
        if: vars.CLOUD != ''
        env:
          CLOUD: ${{ vars.CLOUD }}
        run: echo "$CLOUD" | xargs sh tool/export-identities.sh > identities.json
      - name: Read the cluster
        env:
          CLUSTER: ${{ matrix.cluster }}
          CONFIG: ${{ secrets.KUBECONFIG }}
        run: |
          trap 'rm -f "$RUNNER_TEMP/kubeconfig"' EXIT
          (umask 077 && printenv CONFIG > "$RUNNER_TEMP/kubeconfig")
          chmod +x tool/kubectl-secret_audit
          if [ -e identities.json ]; then set -- --identities identities.json; fi
          tool/kubectl-secret_audit snapshot "$CLUSTER.snapshot" --kubeconfig "$RUNNER_TEMP/kubeconfig" --skip secrets "$@"
      - uses: actions/upload-artifact@v4
        with:
          name: snapshot-${{ matrix.cluster }}
          path: ${{ matrix.cluster }}.snapshot
          overwrite: true

  fleet:
    needs: snapshot
    if: ${{ !cancelled() }} # A cluster whose job failed is a gap in the report.
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with: {name: tool, path: tool}
      - uses: actions/download-artifact@v5
        with: {pattern: snapshot-*, path: tonight, merge-multiple: true}
      - id: cache
        uses: actions/cache/restore@v4
        with:
          path: baselines
          key: fleet/${{ github.run_id }}
          restore-keys: fleet/
      # A retry finds its own first attempt in the cache, and is compared with the same baseline as that.
      - if: steps.cache.outputs.cache-hit != 'true' && hashFiles('baselines/next/*') != ''
        run: rm -rf baselines/last && mv baselines/next baselines/last
      - name: Report
        run: |
          mkdir -p tonight baselines/last
          chmod +x tool/kubectl-secret_audit
          tool/kubectl-secret_audit fleet tonight --baseline baselines/last --save baselines/next --fail-on high \
            -o html=report.html -o markdown >> "$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() && hashFiles('report.html') != '' && steps.cache.outputs.cache-hit != 'true' }}
        uses: actions/cache/save@v4
        with:
          path: baselines
          key: fleet/${{ github.run_id }}
      - if: ${{ !cancelled() && hashFiles('report.html') != '' }}
        uses: actions/upload-artifact@v4
        with: {name: secret-audit, path: report.html, overwrite: true}
