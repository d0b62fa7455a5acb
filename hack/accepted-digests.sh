#!/bin/bash
# Prints the digests that reviewers have accepted, by labels such as accept-gap:DIGEST, for gate's SECRET_AUDIT_ACCEPT.
# A label counts only if somebody other than the author put it there, so that a change cannot accept itself.
#
#   accepted-digests.sh github   needs TOKEN, PULL, AUTHOR and LABELS
#   accepted-digests.sh gitlab   needs SECRET_AUDIT_TOKEN, with the scope read_api
set -uo pipefail
per_page=100

# The token goes in on standard input, since other processes can read arguments.
api() {
	printf 'Authorization: Bearer %s\n' "$token" | curl --fail --silent --show-error --max-time 60 --header @- "$1"
}

# pages prints every entry of a list, oldest first.
pages() {
	local page entries
	for ((page = 1; ; page++)); do
		entries=$(api "$1?per_page=$per_page&page=$page") || return
		jq --compact-output '.[]' <<< "$entries" || return
		[[ $(jq length <<< "$entries") -ge $per_page ]] || return 0
	done
}

# Each of these two prints the changes of labels as {name, added, byAuthor}.
github() {
	token=$TOKEN
	pages "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/issues/$PULL/events" | jq --arg author "$AUTHOR" \
		'select(.label) | {name: .label.name, added: (.event == "labeled"), byAuthor: ((.actor.login // $author) == $author)}'
}

gitlab() {
	local request=$CI_API_V4_URL/projects/$CI_MERGE_REQUEST_PROJECT_ID/merge_requests/$CI_MERGE_REQUEST_IID author
	token=${SECRET_AUDIT_TOKEN:-}
	author=$(api "$request" | jq --exit-status --raw-output .author.username) || return
	pages "$request/resource_label_events" | jq --arg author "$author" \
		'select(.label) | {name: .label.name, added: (.action == "add"), byAuthor: ((.user.username // $author) == $author)}'
}

[[ ${LABELS:-}${CI_MERGE_REQUEST_LABELS:-} == *accept-gap:* ]] || exit 0
if ! changes=$("$1"); then
	echo "No label is accepted, since it could not be read who added them. That needs curl, jq and a token that may read the request." >&2
	exit 0
fi
jq --slurp --raw-output '
	INDEX(.name) | map(select(.added and (.byAuthor | not)) | .name | capture("^accept-gap:(?<digest>[0-9a-f]{32})$").digest) | join(",")
' <<< "$changes"
