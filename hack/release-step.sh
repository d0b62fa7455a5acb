#!/bin/bash
# The first step of action.yml. It installs the release that the action was called at, or else the build of this source
# that a run on the default branch has kept. Where there is neither, it gives the output build-key, and the next steps build.
set -euo pipefail
home=$RUNNER_TEMP/secret-audit
rm -rf "$home"
mkdir -p "$home/bin"
echo "$home/bin" >> "$GITHUB_PATH"

# macOS has only the second.
sum=(sha256sum)
command -v sha256sum > /dev/null || sum=(shasum -a 256)

# A branch has no release. Nor has a commit: who pins one asks for that source, and an archive can be replaced.
# Inside another action, the runner gives that one's repository and ref, so they must fit the path of this one.
is_release() {
	[[ $REF =~ ^v[0-9]+\.[0-9]+\.[0-9]+(-[0-9A-Za-z.-]+)?$ && ${GITHUB_ACTION_PATH%/} == */"$REPOSITORY/$REF" ]]
}

download() {
	curl --fail --silent --location --proto-redir =https --retry 2 --max-time 120 \
		--output "$home/$1" "$GITHUB_SERVER_URL/$REPOSITORY/releases/download/$REF/$1"
}

install_release() {
	local platform archive wanted got
	case $RUNNER_OS/$RUNNER_ARCH in
	Linux/X64) platform=linux_amd64 ;;
	Linux/ARM64) platform=linux_arm64 ;;
	macOS/X64) platform=darwin_amd64 ;;
	macOS/ARM64) platform=darwin_arm64 ;;
	*) return 1 ;;
	esac
	archive=secret-audit_${REF}_$platform.tar.gz
	if ! download checksums.txt || ! download "$archive"; then
		echo "No archive of $REF could be downloaded, so the action's source is used."
		return 1
	fi
	wanted=$(awk -v name="$archive" '$2 == name { print $1 }' "$home/checksums.txt")
	got=$("${sum[@]}" < "$home/$archive" | cut -d ' ' -f 1)
	if [[ -z $wanted || $got != "$wanted" ]]; then
		echo "::warning::$archive does not match checksums.txt, so the action's source is used."
		return 1
	fi
	tar -xzf "$home/$archive" -C "$home/bin" kubectl-secret_audit
}

# A branch moves, so the key is the content. hashFiles cannot give it: that reads only the workspace.
source_digest() {
	cd "$GITHUB_ACTION_PATH"
	find Makefile go.mod go.sum cmd internal policies reports -type f -print0 |
		LC_ALL=C sort -z |
		xargs -0 "${sum[@]}" |
		"${sum[@]}" |
		cut -d ' ' -f 1
}

# The token goes in on standard input, since other processes can read arguments.
api() {
	printf 'Authorization: Bearer %s\n' "$TOKEN" |
		curl --fail --silent --location --proto-redir =https --max-time 120 --header @- "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/actions/$1"
}

# Any run can keep an artifact under any name. A pull request or a tag can also bear the default branch's name,
# so the run must be of a push, and its commit in that branch's history.
is_of_default_branch() {
	local commit
	commit=$(api "runs/$1" | jq --exit-status --raw-output 'select(.event == "push" and .head_branch == env.DEFAULT_BRANCH) | .head_sha') &&
		git merge-base --is-ancestor "$commit" "refs/remotes/origin/$DEFAULT_BRANCH" 2> /dev/null
}

install_kept_build() {
	local artifact run
	while read -r artifact run; do
		if is_of_default_branch "$run"; then
			api "artifacts/$artifact/zip" > "$home/build.zip" &&
				unzip -q "$home/build.zip" kubectl-secret_audit -d "$home/bin" &&
				chmod +x "$home/bin/kubectl-secret_audit"
			return
		fi
	done < <(api "artifacts?name=$1" | jq --raw-output '.artifacts[] | select(.expired | not) | "\(.id) \(.workflow_run.id)"')
	return 1
}

if is_release && install_release; then
	echo "Installed the release $REF."
	exit
fi
key=secret-audit-$RUNNER_OS-$RUNNER_ARCH-$(source_digest)
if install_kept_build "$key"; then
	echo "Installed the build that a run on $DEFAULT_BRANCH has kept."
else
	echo "build-key=$key" >> "$GITHUB_OUTPUT"
fi
