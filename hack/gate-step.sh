#!/bin/bash
# The last step of action.yml. Inputs come as variables, so that none is ever read as shell.
set -uf
# shellcheck disable=SC2206 # It is meant to be split.
flags=(-f "$FOLDER" --fail-on "$FAIL_ON" $MORE)
if [[ -n ${GAPS:-} ]]; then
	flags+=(--gaps "$GAPS")
fi
if [[ -n $BASE ]]; then
	flags+=(--base "$BASE" "--config-from-base=$CONFIG_FROM_BASE")
fi

# Names in the report must not be taken for workflow commands.
pause=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
echo "::stop-commands::$pause"
kubectl-secret_audit gate "${flags[@]}" -o "markdown=$RUNNER_TEMP/secret-audit.md" -o sarif=secret-audit.sarif 2>&1
status=$?
echo "::$pause::"
if ((status != 2)); then
	cat "$RUNNER_TEMP/secret-audit.md" >> "$GITHUB_STEP_SUMMARY"
fi
exit "$status"
