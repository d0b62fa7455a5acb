package input

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"secret-audit/internal/snapshot"
	"secret-audit/internal/source"
	"secret-audit/internal/source/git"
	"secret-audit/internal/source/repo"
)

// Side is a version of the user's files: the work tree, a commit, or another folder. Every side shows files under the work tree's names.
type Side struct {
	// Name says what a base is, for reports.
	Name string
	// Snapshot is set for a base that is a snapshot, and so has no files.
	Snapshot string

	commit *git.Commit
	root   string
	folder string
	// only is the input that a base folder stands for as a whole.
	only string
	// skip is a base folder that lies in the work tree.
	skip  string
	taken map[string]map[string]bool
}

// WorkTree is the files as they are on disk. base may be nil.
func WorkTree(base *Side) *Side {
	s := &Side{taken: map[string]map[string]bool{}}
	if base != nil && base.folder != "" {
		s.skip, _ = repo.Resolve(base.folder) // It has been opened.
	}
	return s
}

// OpenBase finds what --base means: a git ref, a snapshot or a folder. Close it when done.
func OpenBase(ctx context.Context, base string, inputs []string) (*Side, error) {
	s := &Side{Name: base, taken: map[string]map[string]bool{}}
	inputs = slices.DeleteFunc(slices.Clone(inputs), func(name string) bool { return name == "-" })
	failure := s.openCommit(ctx, base, append(inputs, ".")[0])
	if _, err := os.Stat(base); failure == nil || err != nil {
		return s, failure
	}
	if file, err := os.Open(base); err == nil {
		defer file.Close()
		if snapshot.Is(bufio.NewReader(file)) {
			s.Snapshot = base
			return s, nil
		}
	}
	s.folder = base
	if len(inputs) <= 1 {
		s.only = append(inputs, "-")[0]
	}
	return s, nil
}

func (s *Side) openCommit(ctx context.Context, ref, input string) error {
	resolved, err := repo.Resolve(input)
	if err != nil {
		return missing{input, err}
	}
	root, inGit := repo.GitRoot(resolved)
	if !inGit {
		return fmt.Errorf("%s is no folder or snapshot, and %s is not in a git repository", ref, input)
	}
	id, err := git.MergeBase(ctx, root, ref)
	if err != nil {
		return err
	}
	const shortID = 12
	s.root = root
	s.Name = ref + " (" + id[:min(len(id), shortID)] + ")"
	s.commit, err = git.Open(ctx, root, id)
	return err
}

// Close ends a base's git process.
func (s *Side) Close() error {
	if s.commit == nil {
		return nil
	}
	return s.commit.Close()
}

func (s *Side) isBase() bool { return s.commit != nil || s.folder != "" }

func (s *Side) remember(done map[string]map[string]bool) {
	for root, names := range done {
		if s.taken[root] == nil {
			s.taken[root] = map[string]bool{}
		}
		maps.Copy(s.taken[root], names)
	}
}

func (s *Side) hidden(name string) bool {
	if s.skip == "" || filepath.Base(name) != filepath.Base(s.skip) {
		return false
	}
	resolved, err := repo.Resolve(name)
	return err == nil && resolved == s.skip
}

func (s *Side) open(name string, wide bool) (repo.Tree, string, error) {
	if s.folder != "" {
		return s.openInFolder(name, wide)
	}
	t, inside, err := repo.Open(name, name, wide)
	// What lies outside the repository is no part of the change, and is the same on both sides.
	if s.commit != nil && t.Root == s.root {
		t.FS = s.commit
	}
	return t, inside, err
}

func (s *Side) openInFolder(name string, wide bool) (repo.Tree, string, error) {
	twin := name
	cwd, _ := repo.Resolve(".")
	resolved, _ := repo.Resolve(name) // Either failure comes again below.
	rel, below := repo.Within(cwd, resolved)
	if below {
		twin = filepath.Join(s.folder, rel)
	}
	if _, err := os.Stat(twin); name == s.only && (!below || err != nil) {
		twin = s.folder
		if isDir(s.folder) && !isDir(name) {
			twin = filepath.Join(s.folder, filepath.Base(name))
		}
	} else if inner, within := repo.Within(s.only, name); s.only != "" && within && (!below || err != nil) {
		twin = filepath.Join(s.folder, inner)
	}
	t, inside, err := repo.Open(twin, name, wide)
	if show := t.Show; err == nil {
		t.Show = func(file string) string {
			return strings.TrimPrefix(show(file), filepath.ToSlash(filepath.Clean(s.folder))+"/")
		}
	}
	return t, inside, err
}

func isDir(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}

// noteSubmodules remarks on what a commit does not hold.
func (s *Side) noteSubmodules(t repo.Tree, dir string, sink source.Sink) {
	if s.commit == nil {
		return
	}
	for _, module := range s.commit.Submodules {
		if repo.Under(dir, module) {
			sink.Note("Submodule " + t.Show(module) + " is not read at the base, so all that it holds counts as new.")
		}
	}
}

// ReadFile reads a file as text.
func (s *Side) ReadFile(name string) ([]byte, error) {
	if !s.isBase() {
		raw, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		return io.ReadAll(source.Text(bytes.NewReader(raw)))
	}
	t, inside, err := s.open(name, true)
	if err != nil {
		return nil, err
	}
	return source.ReadText(t.FS, inside)
}

// Folder opens a folder. It fails with fs.ErrNotExist where there is none.
func (s *Side) Folder(name string) (fs.FS, error) {
	t, inside, err := s.open(name, true)
	if err != nil {
		return nil, missing{name, err}
	}
	if !t.IsDir(inside) {
		return nil, missing{name, fmt.Errorf("it is not a folder: %w", fs.ErrNotExist)}
	}
	return fs.Sub(t.FS, inside)
}

// Changed lists which of a settings file and the policies in some folders differ between two sides.
func Changed(head, base *Side, settingsFile string, policies []string) ([]string, error) {
	names := []string{settingsFile}
	for _, dir := range policies {
		for _, side := range []*Side{head, base} {
			folder, err := side.Folder(dir)
			if err == nil {
				err = fs.WalkDir(folder, ".", func(name string, _ fs.DirEntry, err error) error {
					if path.Ext(name) == ".rego" {
						names = append(names, path.Join(filepath.ToSlash(dir), name))
					}
					return err
				})
			}
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				return nil, err
			}
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		now, _ := head.ReadFile(name) // A file that is not there is as good as an empty one.
		before, _ := base.ReadFile(name)
		return bytes.Equal(bytes.ReplaceAll(now, []byte("\r"), nil), bytes.ReplaceAll(before, []byte("\r"), nil))
	}), nil
}
