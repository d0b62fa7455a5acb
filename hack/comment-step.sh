#!/bin/bash
# The last step of action.yml. It keeps the report in one comment on the pull request, and never changes the verdict.
set -uo pipefail
issues=$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/issues
report=$RUNNER_TEMP/secret-audit.md
request=$RUNNER_TEMP/secret-audit-comment.json
per_page=100

# Each gate of a repository has a comment of its own. As a checksum, no input can end the HTML comment.
gate=$(printf '%s\n' "$GITHUB_WORKFLOW" "$GITHUB_JOB" "$FOLDER" "$MORE" | cksum | cut -d ' ' -f 1)
marker="<!-- secret-audit $gate -->"

# The token goes in on standard input, since other processes can read arguments.
api() {
	printf 'Authorization: Bearer %s\n' "$TOKEN" |
		curl --fail --silent --show-error --max-time 60 --header @- --header 'Accept: application/vnd.github+json' "$@"
}

body() {
	echo "$marker"
	if [[ $OUTCOME != skipped && -f $report ]]; then
		cat "$report"
	else
		# An earlier "Passed" must not stay.
		printf '## Secret audit. The gate could not run\n\nThe log of the job says why.\n'
	fi
}

# Anyone can write the marker, so the author counts too.
find_comment() {
	local page comments id
	for ((page = 1; ; page++)); do
		comments=$(api "$issues/$PULL/comments?per_page=$per_page&page=$page") || return
		id=$(jq --arg marker "$marker" \
			'first(.[] | select(.user.login == "github-actions[bot]" and (.body | startswith($marker))) | .id)' <<< "$comments") || return
		if [[ -n $id || $(jq length <<< "$comments") -lt $per_page ]]; then
			echo "$id"
			return
		fi
	done
}

publish() {
	local id method=POST address=$issues/$PULL/comments
	body | jq --raw-input --slurp '{body: .}' > "$request" || return
	id=$(find_comment) || return
	if [[ -n $id ]]; then
		method=PATCH
		address=$issues/comments/$id
	fi
	api --request "$method" --header 'Content-Type: application/json' --data-binary "@$request" --output /dev/null "$address"
}

if ! publish; then
	echo "::warning::The comment was not written. It needs curl, jq and the permission pull-requests: write, which a fork's pull request does not get. The step summary has the report."
fi
