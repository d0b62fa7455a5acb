package hack

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

const (
	downloads   = "team/secret-audit/releases/download/v1.2.3/"
	archiveName = "secret-audit_v1.2.3_linux_amd64.tar.gz"
	program     = "the released program"
)

// release is the files that hack/dist makes, where GitHub serves them.
func release(t *testing.T) fstest.MapFS {
	t.Helper()
	var archive bytes.Buffer
	packed := gzip.NewWriter(&archive)
	files := tar.NewWriter(packed)
	err := files.AddFS(fstest.MapFS{"kubectl-secret_audit": {Data: []byte(program), Mode: 0o755}})
	must(t, errors.Join(err, files.Close(), packed.Close()))
	sums := fmt.Appendf(nil, "%x  other.zip\n%x  %s\n", sha256.Sum256(nil), sha256.Sum256(archive.Bytes()), archiveName)
	return fstest.MapFS{
		downloads + archiveName:     {Data: archive.Bytes()},
		downloads + "checksums.txt": {Data: sums},
	}
}

// calledAt is a runner that has unpacked the action at a ref.
func calledAt(t *testing.T, ref string, served fstest.MapFS) *runner {
	t.Helper()
	server := httptest.NewServer(http.FileServerFS(served))
	t.Cleanup(server.Close)
	r := newRunner(t)
	r.env["GITHUB_SERVER_URL"] = server.URL
	r.env["GITHUB_API_URL"] = server.URL
	r.env["GITHUB_REPOSITORY"] = "team/shop"
	r.env["GITHUB_ACTION_PATH"] = filepath.Join(t.TempDir(), "team/secret-audit", ref)
	r.expressions["github.action_repository"] = "team/secret-audit"
	r.expressions["github.action_ref"] = ref
	for _, name := range []string{"Makefile", "go.mod", "go.sum", "cmd/a", "internal/a", "policies/a", "reports/a"} {
		write(t, filepath.Join(r.env["GITHUB_ACTION_PATH"], name), name)
	}
	return r
}

// install gives the program that the step put on PATH, and its outputs.
func (r *runner) install(t *testing.T) (installed, outputs, log string) {
	t.Helper()
	write(t, r.env["GITHUB_PATH"], "")
	write(t, r.env["GITHUB_OUTPUT"], "")
	log = r.run(t, "release-step.sh")
	bin := strings.TrimSpace(read(t, r.env["GITHUB_PATH"]))
	return read(t, filepath.Join(bin, "kubectl-secret_audit")), read(t, r.env["GITHUB_OUTPUT"]), log
}

func TestATagTakesItsRelease(t *testing.T) {
	installed, outputs, log := calledAt(t, "v1.2.3", release(t)).install(t)
	if installed != program || outputs != "" {
		t.Errorf("installed %q, with the outputs %q:\n%s", installed, outputs, log)
	}
}

func TestAllElseIsBuilt(t *testing.T) {
	for name, c := range map[string]struct {
		ref   string
		edit  func(*runner, fstest.MapFS)
		warns bool
	}{
		"a branch":         {ref: "main"},
		"a commit":         {ref: strings.Repeat("a", 40)},
		"a local action":   {ref: ""},
		"no release":       {ref: "v1.2.4"},
		"no checksums":     {ref: "v1.2.3", edit: func(_ *runner, f fstest.MapFS) { delete(f, downloads+"checksums.txt") }},
		"another platform": {ref: "v1.2.3", edit: func(r *runner, _ fstest.MapFS) { r.env["RUNNER_ARCH"] = "ARM" }},
		"an outer action":  {ref: "main", edit: func(r *runner, _ fstest.MapFS) { r.expressions["github.action_ref"] = "v1.2.3" }},
		"another archive":  {ref: "v1.2.3", warns: true, edit: func(_ *runner, f fstest.MapFS) { f[downloads+archiveName].Data[4]++ }},
		"an unlisted one":  {ref: "v1.2.3", warns: true, edit: func(_ *runner, f fstest.MapFS) { f[downloads+"checksums.txt"].Data = nil }},
	} {
		t.Run(name, func(t *testing.T) {
			served := release(t)
			r := calledAt(t, c.ref, served)
			if c.edit != nil {
				c.edit(r, served)
			}
			installed, outputs, log := r.install(t)
			if installed != "" || !strings.HasPrefix(outputs, "build-key=secret-audit-Linux-") || strings.Contains(log, "::warning::") != c.warns {
				t.Errorf("installed %q, with the outputs %q:\n%s", installed, outputs, log)
			}
		})
	}
}

func TestOnlyTheDefaultBranchKeepsABuild(t *testing.T) {
	checkout := t.TempDir()
	const history = `git init -q
for name in main change; do
  git -c user.name=test -c user.email=test@example.com commit -q --allow-empty -m $name
  git update-ref refs/remotes/origin/$name HEAD
done`
	commit := exec.CommandContext(t.Context(), "sh", "-ec", history)
	commit.Dir = checkout
	must(t, commit.Run())
	var archive bytes.Buffer
	files := zip.NewWriter(&archive)
	must(t, errors.Join(files.AddFS(fstest.MapFS{"kubectl-secret_audit": {Data: []byte(program), Mode: 0o644}}), files.Close()))

	for name, c := range map[string]struct{ event, branch, commit, want string }{
		"a push to it":               {"push", "main", "origin/main", program},
		"a push to another branch":   {"push", "change", "origin/main", ""},
		"a pull request of its name": {"pull_request", "main", "origin/main", ""},
		"a tag of its name":          {"push", "main", "origin/change", ""},
	} {
		t.Run(name, func(t *testing.T) {
			const actions = "repos/team/shop/actions/"
			r := calledAt(t, "main", fstest.MapFS{
				actions + "artifacts":       {Data: []byte(`{"artifacts": [{"id": 7, "expired": false, "workflow_run": {"id": 3}}]}`)},
				actions + "runs/3":          {Data: fmt.Appendf(nil, `{"event": %q, "head_branch": %q, "head_sha": %q}`, c.event, c.branch, c.commit)},
				actions + "artifacts/7/zip": {Data: archive.Bytes()},
			})
			r.env["GIT_DIR"] = filepath.Join(checkout, ".git")
			r.expressions["github.event.repository.default_branch"] = "main"
			installed, outputs, log := r.install(t)
			if builds := outputs != ""; installed != c.want || builds != (c.want == "") {
				t.Errorf("installed %q, with the outputs %q:\n%s", installed, outputs, log)
			}
		})
	}
}

func TestNothingComesFromTheActionsCache(t *testing.T) {
	if strings.Contains(read(t, "../action.yml"), "actions/cache") {
		t.Error("a pull request can plant what the action restores")
	}
}

func TestTheBuildKeyFollowsTheSource(t *testing.T) {
	_, first, _ := calledAt(t, "main", nil).install(t)
	r := calledAt(t, "main", nil)
	_, last, _ := r.install(t)
	if last != first {
		t.Errorf("the same source has two keys: %s%s", first, last)
	}
	// Every folder that the program is built from must count.
	packages, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "../cmd/secret-audit").Output()
	must(t, err)
	folders := map[string]bool{}
	for name := range strings.FieldsSeq(string(packages)) {
		if parts := strings.Split(name, "/"); parts[0] == "secret-audit" {
			folders[parts[1]] = true
		}
	}
	for folder := range folders {
		write(t, filepath.Join(r.env["GITHUB_ACTION_PATH"], folder, "a"), "edited")
		_, key, _ := r.install(t)
		if key == last {
			t.Errorf("an edit in %s keeps the key", folder)
		}
		last = key
	}
	if last == first {
		t.Error("no edit changed the key")
	}
}
