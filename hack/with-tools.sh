#!/bin/sh
# Runs a command with the programs that the tests need at hand, and gets them first if need be.
set -eu
cache=${XDG_CACHE_HOME:-$HOME/.cache}/secret-audit
assets=${KUBEBUILDER_ASSETS:-}

has_server() { [ -x "$1/kube-apiserver" ] && [ -x "$1/etcd" ] && [ -x "$1/kubectl" ]; }

if ! has_server "$assets"; then
	assets=$cache/k8s/bin
	if ! has_server "$assets" && command -v micromamba >/dev/null; then
		echo "Fetching a control plane, Helm, Kustomize and actionlint from conda-forge" >&2
		micromamba create -q -y -p "$cache/k8s" -c conda-forge \
			'kubernetes-server=1.34' 'kubernetes-client=1.34' etcd kubernetes-helm kustomize actionlint >&2 || true
	fi
fi
if ! has_server "$assets"; then
	assets=$(go run sigs.k8s.io/controller-runtime/tools/setup-envtest@v0.25.3 use 1.34.x --bin-dir "$cache/envtest" -p path) || assets=
fi

if has_server "$assets"; then
	export KUBEBUILDER_ASSETS="$assets" PATH="$assets:$PATH"
else
	unset KUBEBUILDER_ASSETS
fi

# The oldest version that is supported has another bootstrap policy, and another node authorizer.
old=${SECRET_AUDIT_OLD_ASSETS:-$cache/k8s-1.30/bin}
if [ ! -x "$old/kube-apiserver" ] && command -v micromamba >/dev/null; then
	micromamba create -q -y -p "$cache/k8s-1.30" -c conda-forge 'kubernetes-server=1.30' >&2 || true
fi
export SECRET_AUDIT_OLD_ASSETS="$old"

# Flux's own build is what the rendering of its Kustomizations is compared with.
if ! command -v flux >/dev/null && command -v micromamba >/dev/null; then
	[ -x "$cache/flux/bin/flux" ] || micromamba create -q -y -p "$cache/flux" -c conda-forge flux >&2 || true
	export PATH="$PATH:$cache/flux/bin"
fi

# Without conda-forge, these are built from their modules.
export PATH="$PATH:$cache/bin"
for module in github.com/rhysd/actionlint/cmd/actionlint@v1.7.12 helm.sh/helm/v4/cmd/helm@v4.3.2 sigs.k8s.io/kustomize/kustomize/v5@v5.8.2; do
	path=${module%@*}
	program=$(basename "${path%/v5}")
	if ! command -v "$program" >/dev/null; then
		echo "Building $program" >&2
		GOBIN="$cache/bin" go install "$module" || true
	fi
done

# The tests of the HTML report take any Chrome. Where there is none, Chromium comes from the system's packages.
for browser in chromium-browser google-chrome '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome'; do
	if ! command -v chromium >/dev/null && command -v "$browser" >/dev/null; then
		mkdir -p "$cache/bin"
		printf '#!/bin/sh\nexec "%s" "$@"\n' "$(command -v "$browser")" >"$cache/bin/chromium"
		chmod +x "$cache/bin/chromium"
	fi
done
if ! command -v chromium >/dev/null && command -v apt-get >/dev/null; then
	echo "Installing Chromium with apt-get, for the tests of the HTML report" >&2
	as_root=$([ "$(id -u)" = 0 ] || echo sudo)
	$as_root sh -c 'apt-get update -q && DEBIAN_FRONTEND=noninteractive apt-get install -y -q --no-install-recommends chromium' >&2 || true
fi

absent=
[ -x "$old/kube-apiserver" ] || absent=" kube-apiserver-1.30"
for program in etcd kube-apiserver kube-controller-manager kubectl; do
	[ -x "$assets/$program" ] || absent="$absent $program"
done
for program in helm kustomize flux actionlint chromium; do
	command -v "$program" >/dev/null || absent="$absent $program"
done
if [ -n "$absent" ] && [ "${CI:-}" = true ]; then
	echo "error: these programs could not be had:$absent" >&2
	exit 1
fi

status=0
"$@" || status=$?
if [ -n "$absent" ]; then
	printf '\n*** THE TESTS THAT NEED THESE PROGRAMS DID NOT RUN:%s\n*** CONTRIBUTING.md says how to get them.\n' "$absent" >&2
fi
exit "$status"
