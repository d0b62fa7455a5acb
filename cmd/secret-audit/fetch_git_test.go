package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/cgi" //nolint:gosec // It serves only this test.
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
)

const (
	harmless = "{apiVersion: v1, kind: ServiceAccount, metadata: {name: web, namespace: shop}}\n"
	// An input with no object at all is an error.
	bystander = "{apiVersion: v1, kind: ServiceAccount, metadata: {name: other}}"
	readsAll  = `apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: web}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
subjects: [{kind: ServiceAccount, name: web, namespace: shop}]
`
)

// forge is git's own HTTP server on the loopback, with the repository team/app.
type forge struct {
	t            *testing.T
	dir, address string
	requests     atomic.Int32
}

func gitIn(t *testing.T, dir string, args ...string) string {
	t.Helper()
	args = append([]string{"-C", dir, "-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)
	out, err := exec.CommandContext(t.Context(), "git", args...).CombinedOutput()
	if err != nil {
		t.Fatalf("git: %v: %s", err, out)
	}
	return strings.TrimSpace(string(out))
}

// writeFiles takes names and contents. One that starts with "-> " is a link.
func writeFiles(t *testing.T, dir string, files ...string) string {
	t.Helper()
	for file := range slices.Chunk(files, 2) {
		name := filepath.Join(dir, file[0])
		must(t, os.MkdirAll(filepath.Dir(name), 0o700))
		if target, isLink := strings.CutPrefix(file[1], "-> "); isLink {
			must(t, os.Symlink(target, name))
		} else {
			must(t, os.WriteFile(name, []byte(file[1]), 0o600))
		}
	}
	return dir
}

func (f *forge) release(tag string, files ...string) string {
	f.t.Helper()
	gitIn(f.t, writeFiles(f.t, f.dir, files...), "add", ".")
	gitIn(f.t, f.dir, "commit", "-m", tag)
	gitIn(f.t, f.dir, "tag", "-a", "-m", tag, tag)
	return gitIn(f.t, f.dir, "rev-parse", "HEAD")
}

// newForge has v1.0.0 and the branch old, which grant nothing, and v2.0.0 and main, which do. It also gives the first commit.
func newForge(t *testing.T) (*forge, string) {
	t.Helper()
	root := t.TempDir()
	f := &forge{t: t, dir: filepath.Join(root, "team", "app")}
	program, err := exec.LookPath("git")
	must(t, err)
	backend := &cgi.Handler{Path: program, Args: []string{"http-backend"}, Stderr: io.Discard, Env: []string{"GIT_PROJECT_ROOT=" + root, "GIT_HTTP_EXPORT_ALL=1"}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		f.requests.Add(1)
		text, isFile := map[string]string{"/v1.0.0/install.yaml": harmless, "/v2.0.0/install.yaml": readsAll, "/team/app/base": "<html>"}[r.URL.Path]
		rest, moved := strings.CutPrefix(r.URL.RequestURI(), "/team/moved/info")
		switch {
		case isFile:
			_, _ = w.Write([]byte(text))
		case moved:
			http.Redirect(w, r, "/team/app/info"+rest, http.StatusMovedPermanently) //nolint:gosec // It stays on this server.
		default:
			backend.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	f.address = server.URL + "/team/app"
	gitIn(t, root, "init", "-b", "main", f.dir)
	first := f.release("v1.0.0",
		"base/kustomization.yaml", "resources: [rbac.yaml]", "base/rbac.yaml", harmless, "plain/rbac.yaml", "-> ../base/rbac.yaml",
		"nested/kustomization.yaml", "resources: ['"+f.address+"//base?ref=v1.0.0']",
		"chart/Chart.yaml", "{apiVersion: v2, name: web, version: 1.0.0}", "chart/templates/rbac.yaml", remoteTemplate, "chart/values.yaml", "wide: true",
		"values/web.yaml", "wide: false")
	gitIn(t, f.dir, "branch", "old")
	f.release("v2.0.0", "base/rbac.yaml", harmless+"---\n"+readsAll, "nested/kustomization.yaml", "resources: ['"+f.address+"//base?ref=v2.0.0']",
		"chart/Chart.yaml", "{apiVersion: v2, name: web, version: 2.0.0}", "values/web.yaml", "wide: true")
	return f, first
}

func gateFolders(t *testing.T, base, head string, code int, want string, flags ...string) {
	t.Helper()
	o := invoke(t, append([]string{"gate", "--base", base, "-f", head, "--gaps", "changed", "--cache", t.TempDir(), "-o", "json"}, flags...)...)
	if o.code != code || !strings.Contains(o.out, want) || strings.Contains(o.out, ".git/fetched") {
		t.Errorf("want exit code %d and %q, got %d:\n%s%s", code, want, o.code, o.out, o.err)
	}
}

// Each takes an address and a revision, which is on line 5.
const (
	fluxSource = `apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata: {name: app, namespace: shop}
spec:
  ref: {%[2]s}
  url: %[1]s
---
`
	fluxSync = fluxSource + `apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: app, namespace: shop}
spec: {sourceRef: {kind: GitRepository, name: app}, path: `
	argoStart = `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: web, namespace: argocd}
spec:
  sources: [{repoURL: "%[1]s", targetRevision: "%[2]s", `
	argoEnd = "}]\n  destination: {name: in-cluster, namespace: shop}\n"
)

func TestFetchGit(t *testing.T) {
	known, first := newForge(t)
	stranger, _ := newForge(t)
	for name, c := range map[string]struct{ file, form, prefix string }{
		"base":        {"kustomization.yaml", "\n\n\nresources:\n- %s//base?ref=%s", ""},
		"nested base": {"kustomization.yaml", "\n\n\nresources:\n- %s/nested?ref=%s", ""},
		"file":        {"kustomization.yaml", "\n\n\nresources:\n- %s/../../%s/install.yaml", ""},
		"flux":        {"app.yaml", fluxSync + "./base}", "tag: "},
		"flux folder": {"app.yaml", fluxSync + "./plain}", "semver: "},
		"flux chart": {"app.yaml", fluxSource + `apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: web, namespace: shop}
spec: {chart: {spec: {chart: ./chart, sourceRef: {kind: GitRepository, name: app}}}}`, "name: refs/tags/"},
		"argo":       {"app.yaml", argoStart + "path: plain" + argoEnd, ""},
		"argo chart": {"app.yaml", argoStart + "path: chart" + argoEnd, ""},
	} {
		t.Run(name, func(t *testing.T) {
			at := func(f *forge, revision string) string {
				text := strings.Replace(fmt.Sprintf(c.form, f.address, c.prefix+revision), "team/app/../../", "", 1)
				return writeFiles(t, t.TempDir(), c.file, text, "other.yaml", bystander)
			}
			before, after, cache := at(known, "v1.0.0"), at(known, "v2.0.0"), t.TempDir()
			known.requests.Store(0)
			stranger.requests.Store(0)
			gateFolders(t, before, after, 3, "pass --fetch")
			if known.requests.Load() > 0 {
				t.Error("a host was asked without the flag")
			}
			gateFolders(t, before, after, 1, `"line": 5`, "--fetch", "--cache", cache)
			gateFolders(t, before, after, 1, `"line": 5`, "--cache", cache)
			gateFolders(t, after, after, 0, `"complete": true`, "--cache", cache)
			gateFolders(t, at(known, "v1.9.0"), after, 3, "nothing to compare", "--fetch")
			gateFolders(t, before, at(stranger, "v2.0.0"), 3, "fetch.hosts", "--fetch")
			if stranger.requests.Load() > 0 {
				t.Error("a host that only the change names was asked")
			}
		})
	}
	flux := func(address, ref string) string {
		return writeFiles(t, t.TempDir(), "app.yaml", fmt.Sprintf(fluxSync+"./base}", address, ref))
	}
	base := func(address string) string {
		return writeFiles(t, t.TempDir(), "kustomization.yaml", "resources: ['"+address+"']")
	}
	t.Run("revisions", func(t *testing.T) {
		gateFolders(t, flux(known.address, "commit: '"+first+"'"), flux(known.address, "branch: main"), 1, "shop/web", "--fetch")
		gateFolders(t, flux(known.address, "branch: old"), flux(known.address, "semver: '>=1'"), 1, "shop/web", "--fetch")
		gateFolders(t, flux(known.address, "branch: old"), flux(strings.Replace(known.address, "/app", "/moved", 1), "semver: 1.x"), 0, `"complete": true`, "--fetch")
		gateFolders(t, base(known.address+"/base?ref=old"), base(known.address+"/base"), 1, "shop/web", "--fetch")
	})
	t.Run("values of a ref", func(t *testing.T) {
		at := func(revision string) string {
			form := argoStart + `ref: v}, {repoURL: "%[1]s", targetRevision: main, path: chart, helm: {valueFiles: [$v/values/web.yaml]}` + argoEnd
			return writeFiles(t, t.TempDir(), "app.yaml", fmt.Sprintf(form, known.address, revision))
		}
		gateFolders(t, at("v1.0.0"), at("v2.0.0"), 1, "shop/web", "--fetch")
		gateFolders(t, at("v1.0.0"), at("v2.0.0"), 3, "pass --fetch")
	})
	t.Run("the files of a generator", func(t *testing.T) {
		const form = `apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: set, namespace: argocd}
spec:
  generators: [{git: {repoURL: "%[1]s", revision: "%[2]s", files: [{path: values}]}}]
  template:
    metadata: {name: web}
    spec:
      source: {repoURL: "%[1]s", targetRevision: v2.0.0, path: chart, helm: {values: "wide: {{wide}}"}}
      destination: {name: in-cluster, namespace: shop}`
		at := func(revision string) string {
			return writeFiles(t, t.TempDir(), "set.yaml", fmt.Sprintf(form, known.address, revision))
		}
		gateFolders(t, at("v1.0.0"), at("v2.0.0"), 1, "shop/web", "--fetch")
		gateFolders(t, at("v1.0.0"), at("v2.0.0"), 3, "pass --fetch")
	})
	t.Run("deployers, components and submodules in a download", func(t *testing.T) {
		known.release("v2.1.0", "apps/web.yaml", fmt.Sprintf(argoStart+"path: chart"+argoEnd, known.address, "v2.0.0"),
			"part/kustomization.yaml", "{apiVersion: kustomize.config.k8s.io/v1alpha1, kind: Component, resources: [../base]}")
		gitIn(t, known.dir, "update-index", "--add", "--cacheinfo", "160000,"+first+",apps/more")
		gitIn(t, known.dir, "commit", "-m", "Add a submodule")
		root := func(revision, dir string) string {
			text := fmt.Sprintf(argoStart+"path: "+dir+argoEnd, known.address, revision)
			return writeFiles(t, t.TempDir(), "app.yaml", strings.Replace(text, "name: web", "name: root", 1))
		}
		gateFolders(t, root("old", "plain"), root("v2.1.0", "apps"), 1, `"line": 5`, "--fetch")
		gateFolders(t, root("v2.1.0", "apps"), root("main", "apps"), 3, "submodules", "--fetch")
		withPart := writeFiles(t, t.TempDir(), "kustomization.yaml", "\n\n\ncomponents:\n- "+known.address+"//part?ref=v2.1.0")
		gateFolders(t, base(known.address+"//base?ref=old"), withPart, 1, `"line": 5`, "--fetch")
	})
	t.Run("a login is not printed", func(t *testing.T) {
		password := strings.Repeat("w0rd", 3)
		address := strings.Replace(known.address, "://", "://me:"+password+"@", 1)
		o := invoke(t, "scan", "-f", base(address+"//base?ref=v2.0.0"), "-f", flux(address, "tag: none"), "--fetch", "--cache", t.TempDir(), "-o", "json")
		if !strings.Contains(o.out, "shop/web") || !strings.Contains(o.out, "no such branch") || strings.Contains(o.out+o.err, password) {
			t.Errorf("exit code %d:\n%s%s", o.code, o.out, o.err)
		}
	})
	t.Run("a download stays within itself", func(t *testing.T) {
		known.release("v3.0.0",
			"up/kustomization.yaml", "resources: [../../../../own.txt]",
			"link/kustomization.yaml", "resources: [own.yaml]", "link/own.yaml", "-> ../../../../own.txt",
			"loop/kustomization.yaml", "resources: [a]", "loop/a", "-> b", "loop/b", "-> a",
			"self/kustomization.yaml", "resources: ['"+known.address+"//self?ref=v3.0.0']",
			"onward/kustomization.yaml", "resources: ['"+stranger.address+"//base']")
		stranger.requests.Store(0)
		for dir, want := range map[string]string{
			"up": "outside the repository", "link": "outside the repository", "loop": "outside the repository",
			"self": "10 levels", "onward": "only a download names", "none": "no kustomization",
		} {
			folder := writeFiles(t, base(known.address+"//"+dir+"?ref=v3.0.0"), "own.txt", readsAll, "other.yaml", bystander)
			o := invoke(t, "scan", "-f", folder, "--fetch", "--cache", t.TempDir(), "-o", "json")
			if !strings.Contains(o.out, want) || strings.Contains(o.out, "shop/web") || strings.Contains(o.out, ".git/fetched") {
				t.Errorf("%s: want %q:\n%s%s", dir, want, o.out, o.err)
			}
		}
		if stranger.requests.Load() > 0 {
			t.Error("a private host that only a download names was asked")
		}
	})
}

func TestFetchOwnBranch(t *testing.T) {
	f, _ := newForge(t)
	sync := func(ref string) string { return fmt.Sprintf(fluxSync+"./base}", f.address, ref) }
	f.release("v3.0.0", "sync.yaml", sync("branch: live"))
	gitIn(t, f.dir, "branch", "live")
	clone := t.TempDir()
	gitIn(t, clone, "clone", f.dir, ".")
	gitIn(t, clone, "remote", "set-url", "origin", f.address)
	// The branch holds the file that names it, so the files here are on their way to it.
	gateFolders(t, "HEAD", clone, 0, "the files here were read in its place", "--fetch")

	gitIn(t, writeFiles(t, clone, "sync.yaml", sync("branch: old"), "base/rbac.yaml", harmless), "commit", "-am", "Follow old")
	gateFolders(t, "HEAD", clone, 0, `"complete": true`, "--fetch")
	gateFolders(t, "HEAD", writeFiles(t, clone, "sync.yaml", sync("tag: v2.0.0")), 1, `"line": 5`, "--fetch")
}

func TestFetchIndirectCharts(t *testing.T) {
	address, _ := serveCharts(t)
	for name, files := range map[string]func(version string) []string{
		"helmCharts": func(version string) []string {
			return []string{"kustomization.yaml", "\n\n\nnamespace: shop\nhelmCharts:\n- name: web\n  repo: " + address + "\n  version: " + version}
		},
		"dependency of a dependency": func(version string) []string {
			return []string{
				"top/Chart.yaml", "{apiVersion: v2, name: top, version: 1.0.0, dependencies: [{name: umbrella, alias: inner, version: 1.0.0, repository: 'file://../umbrella'}]}",
				"umbrella/Chart.yaml", fmt.Sprintf(umbrellaChart, address, version, ""),
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			at := func(version string) string {
				return writeFiles(t, t.TempDir(), append(files(version), "other.yaml", bystander)...)
			}
			cache := t.TempDir()
			gateFolders(t, at("1.0.0"), at("2.0.0"), 3, "pass --fetch")
			gateFolders(t, at("1.0.0"), at("2.0.0"), 1, `"line": 8`, "--fetch", "--cache", cache)
			gateFolders(t, at("2.0.0"), at("2.0.0"), 0, `"complete": true`, "--cache", cache)
			gateFolders(t, at("1.9.0"), at("2.0.0"), 3, "nothing to compare", "--fetch")
		})
	}
}
