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
    description: With true, download remote charts from the hosts that the base or its settings name.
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
  # Nothing comes from the Actions cache: an earlier commit of a pull request can plant an entry under any key.
  steps:
    - id: release
      shell: bash
      env:
        REPOSITORY: ${{ github.action_repository }}
        REF: ${{ github.action_ref }}
        TOKEN: ${{ github.token }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
      run: bash "$GITHUB_ACTION_PATH/hack/release-step.sh"
    - if: steps.release.outputs.build-key != ''
      uses: actions/setup-go@v6
      with:
        go-version: "1.26"
        cache: false
    - id: build
      if: steps.release.outputs.build-key != ''
      shell: bash
      run: make -C "$GITHUB_ACTION_PATH" install PREFIX="$RUNNER_TEMP/secret-audit"
    - if: steps.build.outcome == 'success' && github.event_name == 'push' && github.ref_name == github.event.repository.default_branch
      uses: actions/upload-artifact@v4
      continue-on-error: true # Another job of this run may have kept the same build.
      with:
        name: ${{ steps.release.outputs.build-key }}
        path: ${{ runner.temp }}/secret-audit/bin/kubectl-secret_audit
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
    - if: ${{ !cancelled() && inputs.comment == 'true' && github.event.pull_request.number }}
      shell: bash
      env:
        TOKEN: ${{ github.token }}
        PULL: ${{ github.event.pull_request.number }}
        OUTCOME: ${{ steps.gate.outcome }}
        FOLDER: ${{ inputs.path }}
        MORE: ${{ inputs.args }}
      run: bash "$GITHUB_ACTION_PATH/hack/comment-step.sh"
