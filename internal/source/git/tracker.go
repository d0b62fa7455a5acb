package git

import (
	"context"
	"path/filepath"
	"strings"
	"sync"

	"secret-audit/internal/source/repo"
)

// Tracker tells what git knows of files on disk. A folder may hold several work trees, and each is listed once.
// It is safe for concurrent use.
type Tracker struct {
	dir repo.WorkDir
	mu  sync.Mutex
	// indexes gives the index of the work tree around each folder that was asked about, or nil outside git.
	indexes map[string]*index
}

type index struct {
	repository
	// records are by path in lower case, since the file system may let a user name a file in any.
	records map[string]record
	// unknown is set where git failed, as it does in a folder of another owner.
	unknown bool
}

// NewTracker starts with nothing listed.
func NewTracker(dir repo.WorkDir) *Tracker { return &Tracker{dir: dir, indexes: map[string]*index{}} }

// In answers for the paths below a folder.
func (t *Tracker) In(ctx context.Context, root string) repo.Git {
	return workTree{tracker: t, ctx: ctx, root: root}
}

func (t *Tracker) around(ctx context.Context, dir string) *index {
	t.mu.Lock()
	defer t.mu.Unlock()
	found, known := t.indexes[dir]
	if known {
		return found
	}
	root, inGit := repo.GitRoot(dir)
	if inGit && t.indexes[root] == nil {
		t.indexes[root] = t.list(ctx, root)
	}
	t.indexes[dir] = t.indexes[root]
	return t.indexes[dir]
}

func (t *Tracker) list(ctx context.Context, root string) *index {
	own, _ := repo.GitRoot(t.dir.Resolve("."))
	listed := &index{repository: repository{root: root, foreign: root != own}, records: map[string]record{}}
	records, err := listed.listIndex(ctx)
	listed.unknown = err != nil
	for _, record := range records {
		listed.records[strings.ToLower(record.name)] = record
	}
	return listed
}

// workTree implements repo.Git for the length of one reading.
type workTree struct {
	tracker *Tracker
	ctx     context.Context
	root    string
}

// find gives the index that would hold a path, and its name there.
func (w workTree) find(name string) (*index, string) {
	onDisk := filepath.Join(w.root, name)
	around := w.tracker.around(w.ctx, filepath.Dir(onDisk))
	if around == nil {
		return nil, ""
	}
	inside, _ := repo.Within(around.root, onDisk)
	return around, inside
}

// Tracks takes a file for tracked where git cannot tell, since that hides no finding.
func (w workTree) Tracks(name string) bool {
	around, inside := w.find(name)
	if around == nil {
		return false
	}
	if around.unknown || around.records[strings.ToLower(inside)].name != "" {
		return true
	}
	target, _ := repo.Within(around.root, w.tracker.dir.Resolve(filepath.Join(w.root, name)))
	return around.records[strings.ToLower(target)].name != ""
}

func (w workTree) Ignores(name string) bool {
	around, inside := w.find(name)
	if around == nil {
		return false
	}
	_, err := around.output(w.ctx, "check-ignore", "--quiet", "--", "./"+inside)
	return err == nil
}

func (w workTree) Submodule(dir string) (string, bool) {
	around, inside := w.find(dir)
	if around == nil {
		return "", false
	}
	found := around.records[strings.ToLower(inside)]
	return found.id, found.mode == modeSubmodule
}
