package load

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"secret-audit/internal/source"
	"secret-audit/internal/source/git"
	"secret-audit/internal/source/kustomize"
	"secret-audit/internal/source/repo"
	"secret-audit/internal/source/sandbox"
	"secret-audit/internal/source/tree"
	"secret-audit/internal/util/cache"
)

// Revision is a version of the user's files: the work tree, the index, a commit, or another folder. In a gate, the head and the base are its two sides.
// Every revision shows files under the work tree's names.
type Revision struct {
	// name says what a base is, for reports.
	name string
	// snapshotFile is set for a base that is a snapshot.
	snapshotFile string

	dir     repo.WorkDir
	isBase  bool
	tracker *git.Tracker
	// commit holds the files of the repository at root, where they do not come from disk.
	commit *git.Commit
	root   string
	// folder is set for a base that is a folder.
	folder string
	// onlyInput is the single input, where a base folder may be a copy of that input and not of the working folder.
	onlyInput string
	// baseFolder is the folder of the other side, which a walk of the work tree leaves out.
	baseFolder  string
	alreadyRead tree.Done
	// hiddenDependencies are the charts below root that the base cannot have, so that neither side renders them. notes tells the user.
	hiddenDependencies, notes []string
	// other is the other side of a comparison, and is nil where there is none.
	other *Revision
	// memo is shared by the two sides of a gate.
	memo *sandbox.Memo
	// parsed is the Parsed of its trees, and is shared in the same way.
	parsed     *cache.Shared
	buildOrder kustomize.Order
	// renderings is what earlier runs have rendered of the repository at renderingsOf.
	renderings   sandbox.Store
	renderingsOf string
}

// WorkTree is the files as they are on disk. base may be nil.
func WorkTree(dir repo.WorkDir, base *Revision) *Revision {
	s := &Revision{dir: dir, tracker: git.NewTracker(dir), alreadyRead: tree.Done{}}
	if base != nil {
		s.memo = base.memo
		s.parsed = base.parsed
		s.buildOrder = kustomize.LargestFirst
		s.renderings = base.renderings.ReadOnly()
		s.renderingsOf = base.renderingsOf
	}
	if base != nil && base.folder != "" {
		s.baseFolder = dir.Resolve(base.folder)
	}
	return s
}

// openStaged gives the files as `git commit` would commit them now. base may be nil, and inputs are
// the named paths without standard input. Close it when done.
func openStaged(ctx context.Context, dir repo.WorkDir, base *Revision, inputs []string) (*Revision, error) {
	s := WorkTree(dir, base)
	first := firstOr(inputs, ".")
	root, inGit := repo.GitRoot(dir.Resolve(first))
	if !inGit {
		return nil, fmt.Errorf("--staged reads git's index, and %s is not in a git repository", first)
	}
	var err error
	s.root = root
	s.commit, err = git.OpenIndex(ctx, root)
	return s, err
}

func firstOr(names []string, otherwise string) string {
	if len(names) == 0 {
		return otherwise
	}
	return names[0]
}

func withoutStdin(inputs []string) []string {
	return slices.DeleteFunc(slices.Clone(inputs), func(name string) bool { return name == stdinName })
}

// openBase finds what --base means: a git ref, a snapshot or a folder. inputs are as for openStaged. Close it when done.
func openBase(ctx context.Context, dir repo.WorkDir, base string, inputs []string) (*Revision, error) {
	s := WorkTree(dir, nil)
	s.name = base
	s.isBase = true
	s.buildOrder = kustomize.SmallestFirst
	s.parsed = &cache.Shared{}
	failure := s.openCommit(ctx, base, firstOr(inputs, "."))
	_, statErr := os.Stat(dir.Abs(base))
	switch {
	case failure == nil || statErr != nil:
		return s, failure
	case dir.IsPipe(base) || isSnapshotFile(dir.Abs(base)): // Manifests are read more than once, so a pipe can only hold a snapshot.
		s.snapshotFile = base
		return s, nil
	}
	s.folder = base
	s.memo = &sandbox.Memo{}
	if len(inputs) <= 1 {
		s.onlyInput = firstOr(inputs, stdinName)
	}
	return s, nil
}

func (s *Revision) openCommit(ctx context.Context, ref, input string) error {
	root, inGit := repo.GitRoot(s.dir.Resolve(input))
	if !inGit {
		return fmt.Errorf("%s is no folder or snapshot, and %s is not in a git repository", ref, input)
	}
	id, err := git.MergeBase(ctx, root, ref)
	if err != nil {
		return err
	}
	const shortID = 12
	s.root = root
	s.memo = &sandbox.Memo{}
	s.name = ref + " (" + id[:min(len(id), shortID)] + ")"
	s.commit, err = git.Open(ctx, root, id)
	return err
}

// isSnapshot reports whether the revision is a snapshot, and so has no files. It is false for nil.
func (s *Revision) isSnapshot() bool { return s != nil && s.snapshotFile != "" }

// Close ends the side's git processes.
func (s *Revision) Close() error {
	if s == nil || s.commit == nil {
		return nil
	}
	return s.commit.Close()
}

func (s *Revision) isBaseFolder(name string) bool {
	return s.baseFolder != "" && filepath.Base(name) == filepath.Base(s.baseFolder) && s.dir.Resolve(name) == s.baseFolder
}

func (s *Revision) fromGit(t repo.Tree) bool { return s.commit != nil && t.Root == s.root }

func (s *Revision) open(name string, wide bool) (repo.Tree, string, error) {
	if s.folder != "" {
		return s.openInFolder(name, wide)
	}
	t, inside, err := s.dir.Open(name, name, wide)
	// What lies outside the repository is no part of the change, and is the same on both sides.
	if s.fromGit(t) {
		t.FS = s.commit
		t.Git = s.commit
	}
	if len(s.hiddenDependencies) > 0 && t.Root == s.root {
		t.FS = filteredFS{FS: t.FS, names: s.hiddenDependencies}
	}
	return t, inside, err
}

func (s *Revision) openInFolder(name string, wide bool) (repo.Tree, string, error) {
	t, inside, err := s.dir.Open(s.pathInFolder(name), name, wide)
	if err != nil {
		return t, "", err
	}
	show, prefix := t.Show, filepath.ToSlash(filepath.Clean(s.folder))+"/"
	t.Show = func(file string) string { return strings.TrimPrefix(show(file), prefix) }
	return t, inside, nil
}

// pathInFolder is the path that a base folder has for one of the work tree. The folder is a copy either of the
// working folder or of the only input.
func (s *Revision) pathInFolder(name string) string {
	inFolder := name
	rel, below := repo.Within(s.dir.Resolve("."), s.dir.Resolve(name))
	if below {
		inFolder = filepath.Join(s.folder, rel)
	}
	_, statErr := os.Stat(s.dir.Abs(inFolder))
	inner, within := repo.Within(s.onlyInput, name)
	switch {
	case below && statErr == nil, s.onlyInput == "", !within:
		return inFolder
	case name == s.onlyInput && s.dir.IsDir(s.folder) && !s.dir.IsDir(name):
		return filepath.Join(s.folder, filepath.Base(name))
	}
	return filepath.Join(s.folder, inner)
}

// ReadFile reads a file as text.
func (s *Revision) ReadFile(name string) ([]byte, error) {
	if s.commit == nil && s.folder == "" {
		raw, err := os.ReadFile(s.dir.Abs(name))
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
func (s *Revision) Folder(name string) (fs.FS, error) {
	t, inside, err := s.open(name, true)
	if err != nil {
		return nil, FileError{Name: name, Err: err}
	}
	if !t.IsDir(inside) {
		return nil, FileError{Name: name, Err: fmt.Errorf("it is not a folder: %w", fs.ErrNotExist)}
	}
	return fs.Sub(t.FS, inside)
}

// has reports whether a file or folder is on this side.
func (s *Revision) has(name string) bool {
	if s.commit == nil && s.folder == "" {
		_, err := os.Stat(s.dir.Abs(name))
		return err == nil
	}
	t, inside, err := s.open(name, true)
	return err == nil && t.Exists(inside)
}

// forConfig is the side from which to read a settings file or a policy. A base folder says nothing of the files outside
// what it is a copy of, unless it holds them. Those are no part of the change, and are the same on both sides.
func (s *Revision) forConfig(name string) *Revision {
	if s.folder == "" || s.other == nil {
		return s
	}
	copyOf := "."
	if s.onlyInput != "" && s.pathInFolder(s.onlyInput) != filepath.Join(s.folder, s.onlyInput) || s.onlyInput == stdinName {
		copyOf = s.onlyInput
	}
	_, within := repo.Within(s.dir.Resolve(copyOf), s.dir.Resolve(name))
	if within || s.has(name) && s.other.has(name) {
		return s
	}
	return s.other
}

// onlyOtherHas reports whether opening a settings file or a policy failed because the change adds or removes it.
func (s *Revision) onlyOtherHas(name string, opening error) bool {
	return errors.Is(opening, fs.ErrNotExist) && s.other != nil && s.other.has(name)
}
