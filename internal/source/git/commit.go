package git

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"secret-audit/internal/source/repo"
)

// Commit is the files of a commit, or of the index. Links are followed while they stay inside it.
type Commit struct {
	*repo.Files
	// root is its work tree. id is empty for the index.
	root, id string
	// processes has one for the repository, and one for each submodule that could be read.
	processes []*blobs
	// unread gives the commit of each submodule that could not.
	unread map[string]string
}

// Open lists a commit. Close it when done.
func Open(ctx context.Context, root, commit string) (*Commit, error) {
	r := repository{root: root}
	records, err := r.listCommit(ctx, commit)
	if err != nil {
		return nil, err
	}
	return open(ctx, r, commit, records)
}

// OpenIndex lists what `git commit` would commit now. Close it when done.
func OpenIndex(ctx context.Context, root string) (*Commit, error) {
	r := repository{root: root}
	records, err := r.listIndex(ctx)
	if err != nil {
		return nil, err
	}
	for _, record := range records {
		if record.unmerged {
			return nil, errors.New(record.name + " has a merge conflict: resolve it and stage the file")
		}
	}
	return open(ctx, r, "", records)
}

func open(ctx context.Context, r repository, id string, records []record) (*Commit, error) {
	c := &Commit{Files: repo.NewFiles(), root: r.root, id: id, unread: map[string]string{}}
	if err := c.mount(ctx, r, ".", records); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

// mount puts a repository's files below a folder.
func (c *Commit) mount(ctx context.Context, r repository, dir string, records []record) error {
	process, err := r.startBlobs(ctx)
	if err != nil {
		return err
	}
	c.processes = append(c.processes, process)
	for _, record := range records {
		name := path.Join(dir, record.name)
		read := func() ([]byte, error) { return process.read(record.id) }
		switch record.mode {
		case modeLink:
			c.Add(name, fs.ModeSymlink, read)
		case modeSubmodule:
			c.Add(name, fs.ModeDir, nil)
			if !c.mountSubmodule(ctx, filepath.Join(r.root, record.name), name, record.id) {
				c.unread[name] = record.id
			}
		default:
			c.Add(name, 0, read)
		}
	}
	return nil
}

// mountSubmodule reads a submodule's commit from its checkout, which mostly holds the earlier commits too.
func (c *Commit) mountSubmodule(ctx context.Context, checkout, dir, commit string) bool {
	_, err := os.Lstat(filepath.Join(checkout, ".git"))
	if err != nil {
		return false
	}
	module := repository{root: checkout, foreign: true}
	records, err := module.listCommit(ctx, commit)
	return err == nil && c.mount(ctx, module, dir, records) == nil
}

// RootTrees gives the top folder, as git stores it, of the commit and then of its latest first parents. Unlike a commit's
// id, which logs and comments show, that text is known only to those who can read the files.
func (c *Commit) RootTrees(ctx context.Context) [][]byte {
	ids, _ := repository{root: c.root}.output(ctx, "rev-list", "--first-parent", "--max-count=100", c.id, "--") // The empty tree has none.
	var trees [][]byte
	for id := range strings.FieldsSeq(ids) {
		tree, err := c.processes[0].read(id + "^{tree}")
		if err != nil {
			break // A partial clone lacks the earlier ones.
		}
		trees = append(trees, tree)
	}
	return trees
}

// Close ends the git processes.
func (c *Commit) Close() error {
	var failures []error
	for _, process := range c.processes {
		failures = append(failures, process.ask.Close(), process.cmd.Wait())
	}
	return errors.Join(failures...)
}

// Tracks implements repo.Git.
func (*Commit) Tracks(string) bool { return true }

// Ignores implements repo.Git.
func (*Commit) Ignores(string) bool { return false }

// Submodule implements repo.Git.
func (c *Commit) Submodule(dir string) (string, bool) {
	commit, ok := c.unread[dir]
	return commit, ok
}
