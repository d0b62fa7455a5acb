name: Secret audit
on: pull_request
permissions:
  contents: read
  actions: read
  security-events: write
jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with: {fetch-depth: 0}
      - uses: OWNER/secret-audit@main # Where you keep this repository.
        with: {gaps: changed}
      # Leave this step out where code scanning is off.
      - if: ${{ !cancelled() && hashFiles('secret-audit.sarif') != '' }}
        uses: github/codeql-action/upload-sarif@v4
        with: {sarif_file: secret-audit.sarif}
