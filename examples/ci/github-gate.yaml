name: Secret audit
on:
  pull_request:
    # A reviewer accepts a gap by a label.
    types: [opened, synchronize, reopened, labeled, unlabeled]
  # This run gives code scanning its baseline, and leaves a build for every pull request.
  push:
    branches: [main]
# An older run must not write the comment last.
concurrency:
  group: secret-audit-${{ github.ref }}
  cancel-in-progress: true
permissions:
  contents: read
  actions: read # For that build.
  security-events: write
  pull-requests: write # For the comment.
jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with: {fetch-depth: 0}
      - uses: OWNER/secret-audit@main # Where you keep this repository.
        with:
          # A push is compared with itself, so it reports and passes.
          base: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.sha }}
          fetch: true # Remote charts are rendered too.
          comment: true
      # Leave this step out where code scanning is off.
      - if: ${{ !cancelled() && hashFiles('secret-audit.sarif') != '' }}
        uses: github/codeql-action/upload-sarif@v4
        with: {sarif_file: secret-audit.sarif}
