#!/bin/bash
# The step of action.yml that gates. Inputs come as variables, so that none is ever read as shell.
set -uf
# shellcheck disable=SC2206 # It is meant to be split.
flags=(-f "$FOLDER" --fail-on "$FAIL_ON" $MORE)
if [[ -n ${GAPS:-} ]]; then
	flags+=(--gaps "$GAPS")
fi
# The cache lies outside the checkout, where a change cannot write to it.
if [[ ${FETCH:-} == true ]]; then
	flags+=(--fetch --cache "$RUNNER_TEMP/secret-audit-charts")
fi
# A pull request is checked out as a merge into its target, which may have moved on from the base that the event names.
# What the target did since is not the pull request's.
if [[ -n ${PULL_HEAD:-} && $BASE == "$PULL_BASE" && $(git rev-parse -q --verify 'HEAD^2') == "$PULL_HEAD" ]]; then
	BASE=$(git rev-parse 'HEAD^1')
fi
if [[ -n $BASE ]]; then
	flags+=(--base "$BASE" "--config-from-base=$CONFIG_FROM_BASE")
fi

# The comment must not show the report of an earlier gate in this job.
report=$RUNNER_TEMP/secret-audit.md
rm -f "$report"

# Names in the report must not be taken for workflow commands.
pause=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
echo "::stop-commands::$pause"
kubectl-secret_audit gate "${flags[@]}" -o "markdown=$report" -o sarif=secret-audit.sarif 2>&1
status=$?
echo "::$pause::"
case $status in
0 | 1 | 3) cat "$report" >> "$GITHUB_STEP_SUMMARY" ;;
*) rm -f "$report" ;;
esac
exit "$status"
