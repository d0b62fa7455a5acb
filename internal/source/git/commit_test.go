package git_test

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"secret-audit/internal/source/git"
	"secret-audit/internal/source/repo"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// staged makes a repository with etc/file and some links in its index.
func staged(t *testing.T, links map[string]string) string {
	t.Helper()
	root := t.TempDir()
	must(t, os.Mkdir(filepath.Join(root, "etc"), 0o700))
	must(t, os.WriteFile(filepath.Join(root, "etc/file"), []byte("inside"), 0o600))
	for name, target := range links {
		must(t, os.Symlink(target, filepath.Join(root, name)))
	}
	must(t, exec.CommandContext(t.Context(), "git", "-C", root, "init", "-q").Run())
	must(t, exec.CommandContext(t.Context(), "git", "-C", root, "add", "-A").Run())
	return root
}

func TestLinksStayInsideACommit(t *testing.T) {
	cases := map[string]struct {
		target string
		want   error
	}{
		"near":     {"etc/file", nil},
		"etc/back": {"../near", nil},
		"absolute": {"/etc/file", repo.ErrEscapes},
		"above":    {"../etc/file", repo.ErrEscapes},
		"etc/far":  {"../../etc/file", repo.ErrEscapes},
		"loop":     {"loop", repo.ErrLoop},
		"dangling": {"nothing", fs.ErrNotExist},
	}
	links := map[string]string{}
	for name, c := range cases {
		links[name] = c.target
	}
	files, err := git.OpenIndex(t.Context(), staged(t, links))
	must(t, err)
	for name, c := range cases {
		text, err := fs.ReadFile(files, name)
		if !errors.Is(err, c.want) || err == nil && string(text) != "inside" {
			t.Errorf("%s: read %q and %v, want %v", name, text, err, c.want)
		}
		resolved := repo.Tree{FS: files}.Real(name)
		if (resolved == "etc/file") != (c.want == nil) {
			t.Errorf("%s leads to %s", name, resolved)
		}
	}
	must(t, files.Close())
}

func TestWhatGitTracks(t *testing.T) {
	root := staged(t, nil)
	must(t, os.Symlink("etc/file", filepath.Join(root, "link")))
	must(t, os.MkdirAll(filepath.Join(root, "broken"), 0o700))
	must(t, os.WriteFile(filepath.Join(root, "broken/.git"), []byte("no repository"), 0o600))
	known := git.NewTracker(repo.WorkDir(root)).In(t.Context(), root)
	for name, want := range map[string]bool{"etc/file": true, "ETC/File": true, "link": true, "etc/dump": false, "broken/any": true} {
		if known.Tracks(name) != want {
			t.Errorf("%s: tracked is not %v", name, want)
		}
	}
}
