name: Nightly secret audit
on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:
permissions:
  contents: read
jobs:
  audit:
    strategy:
      fail-fast: false
      matrix:
        cluster: [prod, staging] # Each is an environment with a KUBECONFIG secret.
    environment: ${{ matrix.cluster }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5 # For .secret-audit.yaml.
      - uses: actions/checkout@v5
        with: {repository: OWNER/secret-audit, path: tool} # Where you keep this repository.
      - uses: actions/setup-go@v6
        with: {go-version: "1.26", cache-dependency-path: tool/go.sum}
      - run: make -C tool build
      - uses: actions/cache/restore@v4
        with:
          path: last.snapshot
          key: snapshot/${{ matrix.cluster }}/${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: snapshot/${{ matrix.cluster }}/
      - name: Read the cluster
        env:
          CONFIG: ${{ secrets.KUBECONFIG }}
        run: |
          trap 'rm -f "$RUNNER_TEMP/kubeconfig"' EXIT
          (umask 077 && printenv CONFIG > "$RUNNER_TEMP/kubeconfig")
          tool/bin/kubectl-secret_audit snapshot tonight.snapshot --kubeconfig "$RUNNER_TEMP/kubeconfig" --skip secrets
      - name: Report
        run: |
          status=0
          tool/bin/kubectl-secret_audit scan -f tonight.snapshot --baseline last.snapshot --fail-on high \
            -o html=report.html -o markdown >> "$GITHUB_STEP_SUMMARY" || status=$?
          [ "$status" = 2 ] || mv tonight.snapshot last.snapshot
          exit "$status"
      - if: ${{ !cancelled() && hashFiles('report.html') != '' }}
        uses: actions/cache/save@v4
        with:
          path: last.snapshot
          key: snapshot/${{ matrix.cluster }}/${{ github.run_id }}-${{ github.run_attempt }}
      - if: ${{ !cancelled() && hashFiles('report.html') != '' }}
        uses: actions/upload-artifact@v4
        with:
          name: secret-audit-${{ matrix.cluster }}
          path: report.html
