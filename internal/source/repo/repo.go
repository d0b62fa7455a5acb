// Package repo gives the sources a repository's files, from disk or from a
// commit, in such a way that no link or path leads out of it.
package repo

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"secret-audit/internal/source"
	"secret-audit/internal/util/cache"
)

// Tree is a repository. Its paths are relative to its root, with slashes.
type Tree struct {
	FS fs.FS
	// Root is the folder on disk that it stands for.
	Root string
	// Show turns a path into the name that reports give the file.
	Show func(name string) string
	// Git says what git knows of the paths.
	Git Git
	// Parsed holds what has been worked out from texts, for both sides of a gate. It is nil where there is only one side.
	Parsed *cache.Shared
	// mounts is nil unless Mounting has made the tree.
	mounts *mounts
}

// Git answers for the paths of one tree.
type Git interface {
	// Tracks reports whether a file is committed or staged.
	Tracks(name string) bool
	// Ignores reports whether a path is ignored, with nothing tracked in it.
	Ignores(name string) bool
	// Submodule gives the commit that an empty folder stands for, if it is a submodule's.
	Submodule(dir string) (commit string, ok bool)
}

// noGit answers for a tree that nobody has asked git about.
type noGit struct{}

func (noGit) Tracks(string) bool              { return false }
func (noGit) Ignores(string) bool             { return false }
func (noGit) Submodule(string) (string, bool) { return "", false }

// WorkDir is the absolute path of the folder from which the user's paths start.
type WorkDir string

// Abs makes a path absolute.
func (w WorkDir) Abs(name string) string {
	switch {
	case filepath.IsAbs(name):
		return name
	case name != "" && os.IsPathSeparator(name[0]):
		return filepath.VolumeName(string(w)) + name
	}
	// Join would take "link/.." for the folder of the link, where the system takes that above its target.
	return string(w) + string(filepath.Separator) + name
}

// Exists is false only where nothing is at a path. One that cannot be looked at counts, so that opening it tells why.
func (w WorkDir) Exists(name string) bool {
	_, err := os.Stat(w.Abs(name))
	return name != "" && !errors.Is(err, fs.ErrNotExist)
}

// IsPipe reports whether a path leads to a pipe or a device, which can be read only once.
func (w WorkDir) IsPipe(name string) bool {
	info, err := os.Stat(w.Abs(name))
	return err == nil && !info.IsDir() && !info.Mode().IsRegular()
}

// IsDir reports whether a path leads to a folder.
func (w WorkDir) IsDir(name string) bool {
	info, err := os.Stat(w.Abs(name))
	return err == nil && info.IsDir()
}

// GitRoot finds the work tree that holds a folder.
func GitRoot(dir string) (string, bool) {
	for ; ; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir, true
		}
		if dir == filepath.Dir(dir) {
			return "", false
		}
	}
}

// Resolve makes a path absolute and follows its links, as far as it exists.
func (w WorkDir) Resolve(name string) string {
	abs := w.Abs(name)
	resolved, err := filepath.EvalSymlinks(abs)
	if err == nil {
		return resolved
	}
	abs = filepath.Clean(abs)
	if abs == filepath.Dir(abs) {
		return abs
	}
	return filepath.Join(w.Resolve(filepath.Dir(abs)), filepath.Base(abs))
}

// Within is a path relative to a folder, with slashes. It is false for one outside the folder.
func Within(dir, name string) (string, bool) {
	rel, err := filepath.Rel(dir, name)
	return filepath.ToSlash(rel), err == nil && filepath.IsLocal(rel)
}

// Open returns the repository around a file or folder that the user named, and its path in it. Reports call that path shown.
//
// The repository is the git work tree. Outside git it is the current folder if that holds the
// path, and else the path's own folder; or, where wide is set, the whole volume, since an
// overlay's bases and a template's chart lie above it.
func (w WorkDir) Open(named, shown string, wide bool) (Tree, string, error) {
	resolved, cwd := w.Resolve(named), w.Resolve(".")
	_, below := Within(cwd, resolved)
	root, inGit := GitRoot(resolved)
	switch {
	case inGit:
	case wide:
		root = filepath.VolumeName(resolved) + string(filepath.Separator)
	case below:
		root = cwd
	default:
		root = resolved
	}
	opened, err := os.OpenRoot(root)
	if err != nil {
		return Tree{}, "", err
	}
	inside, _ := Within(root, resolved)
	show := func(name string) string {
		if rest, ok := strings.CutPrefix(name+"/", inside+"/"); ok || inside == "." {
			return path.Join(filepath.ToSlash(shown), rest)
		}
		abs := filepath.Join(root, name)
		if rel, err := filepath.Rel(cwd, abs); err == nil && !filepath.IsAbs(named) {
			abs = rel
		}
		return filepath.ToSlash(abs)
	}
	return Tree{FS: opened.FS(), Root: root, Show: show, Git: noGit{}}, inside, nil
}

// Exists reports whether a path leads to something in the tree.
func (t Tree) Exists(name string) bool {
	_, err := fs.Stat(t.FS, name)
	return err == nil
}

// IsDir reports whether a path leads to a folder in the tree.
func (t Tree) IsDir(name string) bool {
	info, err := fs.Stat(t.FS, name)
	return err == nil && info.IsDir()
}

// IsFile reports whether a path leads to a regular file in the tree.
func (t Tree) IsFile(name string) bool {
	info, err := fs.Stat(t.FS, name)
	return err == nil && info.Mode().IsRegular()
}

// Text is a file's content as UTF-8, or as much of it as can be read. It is for a file that is optional, or whose faults another reader reports.
func (t Tree) Text(name string) []byte {
	text, _ := source.ReadText(t.FS, name)
	return text
}

// Walk visits what lies below a folder, and enters each folder for which visit is true. It passes over what cannot be read.
func (t Tree) Walk(dir string, visit func(name string, entry fs.DirEntry) (enter bool)) {
	entries, _ := fs.ReadDir(t.FS, dir)
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		if entry.Name() != ".git" && visit(name, entry) && entry.IsDir() {
			t.Walk(name, visit)
		}
	}
}

// Under reports whether a path of a tree is a folder or lies in it.
func Under(dir, name string) bool {
	return dir == "." || name == dir || strings.HasPrefix(name, dir+"/")
}
