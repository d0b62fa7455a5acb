name: Secret audit gate
description: Tells what access to Kubernetes Secrets a change adds, and fails on new findings.
inputs:
  path:
    description: The folder of manifests, kustomizations and charts.
    default: .
  base:
    description: The git ref to compare with. Check out with fetch-depth 0. Outside a pull request or merge queue, all is new.
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
  fail-on:
    description: The lowest severity of a new finding that fails the step.
    default: high
  config-from-base:
    description: Use the base's settings and policies, so that a change cannot except itself.
    default: "true"
  gaps:
    description: Which gaps fail the step. By default, or with changed, only those that the pull request brings or touches. The others are all and none.
    default: ""
  fetch:
    description: With true, download remote charts from the hosts that the base or its settings name, and keep them in the Actions cache.
    default: "false"
  args:
    description: More flags for gate, separated by spaces or line breaks.
    default: ""
  comment:
    description: With true, keep the report in one comment on the pull request. The job needs the permission pull-requests write.
    default: "false"
runs:
  using: composite
  # Every expression goes through env, so that no value is ever read as shell.
  steps:
    - id: release
      shell: bash
      env:
        REPOSITORY: ${{ github.action_repository }}
        REF: ${{ github.action_ref }}
      run: bash "$GITHUB_ACTION_PATH/hack/release-step.sh"
    - id: cache
      if: steps.release.outputs.build-key != ''
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/secret-audit/bin
        key: ${{ steps.release.outputs.build-key }}
    - if: steps.release.outputs.build-key != '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/setup-go@v6
      with:
        go-version: "1.26"
        cache: false
    - id: build
      if: steps.release.outputs.build-key != '' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: make -C "$GITHUB_ACTION_PATH" install PREFIX="$RUNNER_TEMP/secret-audit"
    # Saved here, since actions/cache saves nothing in a job that fails, as a gate's often does.
    - if: steps.build.outcome == 'success'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/secret-audit/bin
        key: ${{ steps.release.outputs.build-key }}
    - id: charts
      if: inputs.fetch == 'true'
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/secret-audit-charts
        key: secret-audit-charts-
        restore-keys: secret-audit-charts-
    - id: labels
      if: github.event.pull_request.number
      shell: bash
      env:
        TOKEN: ${{ github.token }}
        PULL: ${{ github.event.pull_request.number }}
        AUTHOR: ${{ github.event.pull_request.user.login }}
        LABELS: ${{ join(github.event.pull_request.labels.*.name) }}
      run: echo "accepted=$(bash "$GITHUB_ACTION_PATH/hack/accepted-digests.sh" github)" >> "$GITHUB_OUTPUT"
    - id: gate
      shell: bash
      env:
        SECRET_AUDIT_ACCEPT: ${{ steps.labels.outputs.accepted }}
        FOLDER: ${{ inputs.path }}
        BASE: ${{ inputs.base }}
        FAIL_ON: ${{ inputs.fail-on }}
        CONFIG_FROM_BASE: ${{ inputs.config-from-base }}
        GAPS: ${{ inputs.gaps }}
        FETCH: ${{ inputs.fetch }}
        MORE: ${{ inputs.args }}
        PULL_BASE: ${{ github.event.pull_request.base.sha }}
        PULL_HEAD: ${{ github.event.pull_request.head.sha }}
      run: bash "$GITHUB_ACTION_PATH/hack/gate-step.sh"
    - if: ${{ !cancelled() && steps.gate.outputs.charts-key != '' && steps.gate.outputs.charts-key != steps.charts.outputs.cache-matched-key }}
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/secret-audit-charts
        key: ${{ steps.gate.outputs.charts-key }}
    - if: ${{ !cancelled() && inputs.comment == 'true' && github.event.pull_request.number }}
      shell: bash
      env:
        TOKEN: ${{ github.token }}
        PULL: ${{ github.event.pull_request.number }}
        OUTCOME: ${{ steps.gate.outcome }}
        FOLDER: ${{ inputs.path }}
        MORE: ${{ inputs.args }}
      run: bash "$GITHUB_ACTION_PATH/hack/comment-step.sh"
