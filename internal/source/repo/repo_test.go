package repo

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/source"
)

// treeOf makes a tree in memory. A text that starts with "-> " makes a link.
func treeOf(texts map[string]string) Tree {
	files := NewFiles()
	for name, text := range texts {
		var mode fs.FileMode
		text, isLink := strings.CutPrefix(text, "-> ")
		if isLink {
			mode = fs.ModeSymlink
		}
		files.Add(name, mode, func() ([]byte, error) { return []byte(text), nil })
	}
	return Tree{FS: files, Show: func(name string) string { return name }, Git: noGit{}}
}

func TestLinks(t *testing.T) {
	tree := treeOf(map[string]string{
		"a/b/file": "text", "folder": "-> a/b", "a/up": "-> ../folder/file",
		"above": "-> ../a", "absolute": "-> /a", "loop": "-> loop", "dangling": "-> none",
	})
	for name, want := range map[string]struct {
		real string
		err  error
	}{
		"a/b/file":         {"a/b/file", nil},
		"folder/file":      {"a/b/file", nil},
		"a/up":             {"a/b/file", nil},
		"folder/../b/file": {"a/b/file", nil},
		"above/b":          {"above/b", ErrEscapes},
		"absolute":         {"absolute", ErrEscapes},
		"loop":             {"loop", ErrLoop},
		"dangling":         {"none", fs.ErrNotExist},
	} {
		text, err := fs.ReadFile(tree.FS, name)
		if !errors.Is(err, want.err) || err == nil && string(text) != "text" || tree.Real(name) != want.real {
			t.Errorf("%s: read %q and %v at %s, want %v", name, text, err, tree.Real(name), want)
		}
	}
}

func TestWalkIsSortedAndEntersNoLink(t *testing.T) {
	var names []string
	treeOf(map[string]string{"b/c": "", "a": "-> b", ".git/config": "", "closed/d": ""}).Walk(".", func(name string, _ fs.DirEntry) bool {
		names = append(names, name)
		return name != "closed"
	})
	if want := []string{"a", "b", "b/c", "closed"}; !slices.Equal(names, want) {
		t.Errorf("got %q, want %q", names, want)
	}
}

func TestWhichEditsChangeAFoldersInputs(t *testing.T) {
	digest := func(name, text string) source.Digest {
		var in source.Inputs
		treeOf(map[string]string{"app/a.yaml": "a: 1\n", name: text}).AddTo(&in, "app")
		return in.Done().Digest
	}
	before := digest("other", "")
	for _, c := range []struct {
		name, text string
		changes    bool
	}{
		{"app/README.md", "words", false},
		{"app/a.yaml", "a: 1\r\n", false},
		{"app/a.yaml", "a: 2\n", true},
		{"app/b.yaml", "", true},
		{"app/templates/a.md", "", true},
	} {
		if got := digest(c.name, c.text) != before; got != c.changes {
			t.Errorf("%s with %q: a change is %v", c.name, c.text, got)
		}
	}
}

func TestADownloadPointsAtTheLineThatNamesIt(t *testing.T) {
	tree := treeOf(nil).Mounting()
	own := ident.Location{File: "kustomization.yaml", Line: 3}
	at, levels := own, 0
	for ; tree.HasRoom(at); levels++ {
		root := tree.Mount(Mount{Files: treeOf(map[string]string{"a.yaml": "text"}).FS, Title: "example.com/base", NamedAt: at})
		at = ident.Location{File: root + "/a.yaml", Line: 1}
	}
	if levels != deepestMount || string(tree.Text(at.File)) != "text" {
		t.Fatalf("%d levels were mounted, and the last holds %q", levels, tree.Text(at.File))
	}
	var got source.Batch
	sink := tree.Pointing(&got)
	sink.Gap(api.Gap{What: at.File, Location: at})
	sink.Object(source.Object{Origin: source.Origin{Locator: source.At(at)}})
	sink.Object(source.Object{Origin: source.Origin{Locator: source.At(at), Via: source.Values}})
	if gap := got.Gaps[0]; gap.What != "example.com/base/a.yaml" || gap.Location != own {
		t.Errorf("got the gap %+v", gap)
	}
	if len(got.Objects) != 1 || got.Objects[0].Origin.Locate(nil, 0) != own {
		t.Errorf("got the objects %+v", got.Objects)
	}
}

func TestTheRootAroundANamedPath(t *testing.T) {
	top := WorkDir(t.TempDir()).Resolve(".")
	for _, dir := range []string{"git/.git", "git/apps/web", "plain/apps/web"} {
		if err := os.MkdirAll(filepath.Join(top, dir), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct{ cwd, named, root, inside string }{
		{"git/apps", "web", "git", "apps/web"},
		{"plain", "apps/web", "plain", "apps/web"},
		{"git", "../plain/apps", "plain/apps", "."},
	} {
		tree, inside, err := WorkDir(filepath.Join(top, c.cwd)).Open(c.named, c.named, false)
		if err != nil || tree.Root != filepath.Join(top, c.root) || inside != c.inside {
			t.Fatalf("%+v: got %s, %s and %v", c, tree.Root, inside, err)
		}
		if shown := tree.Show(inside + "/a.yaml"); shown != c.named+"/a.yaml" {
			t.Errorf("%+v: a file is shown as %s", c, shown)
		}
	}
}
