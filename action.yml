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
    description: Which gaps fail the step. With changed, only those that the pull request brings or touches. The others are all and none.
    default: ""
  args:
    description: More flags for gate, separated by spaces or line breaks.
    default: ""
runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      with:
        go-version: "1.26"
        cache: false
    - shell: bash
      run: make -C "$GITHUB_ACTION_PATH" install PREFIX="$RUNNER_TEMP/secret-audit" && echo "$RUNNER_TEMP/secret-audit/bin" >> "$GITHUB_PATH"
    - shell: bash
      env:
        FOLDER: ${{ inputs.path }}
        BASE: ${{ inputs.base }}
        FAIL_ON: ${{ inputs.fail-on }}
        CONFIG_FROM_BASE: ${{ inputs.config-from-base }}
        GAPS: ${{ inputs.gaps }}
        MORE: ${{ inputs.args }}
      run: bash "$GITHUB_ACTION_PATH/hack/gate-step.sh"
