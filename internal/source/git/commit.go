package git

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"secret-audit/internal/source/repo"
)

// Commit is the files of a commit, or of the index. Links are followed while they stay inside it.
type Commit struct {
	// root is its work tree.
	root    string
	entries map[string]*entry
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
	return open(ctx, r, records)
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
	return open(ctx, r, records)
}

func open(ctx context.Context, r repository, records []record) (*Commit, error) {
	c := &Commit{root: r.root, entries: map[string]*entry{".": {path: ".", mode: fs.ModeDir}}, unread: map[string]string{}}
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
		switch record.mode {
		case modeLink:
			c.add(name, &entry{id: record.id, from: process, mode: fs.ModeSymlink})
		case modeSubmodule:
			c.add(name, &entry{mode: fs.ModeDir})
			if !c.mountSubmodule(ctx, filepath.Join(r.root, record.name), name, record.id) {
				c.unread[name] = record.id
			}
		default:
			c.add(name, &entry{id: record.id, from: process})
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

// add enters a file, and the folders above it that are not there yet.
func (c *Commit) add(name string, e *entry) {
	dir := path.Dir(name)
	if c.entries[dir] == nil {
		c.add(dir, &entry{mode: fs.ModeDir})
	}
	e.path = name
	c.entries[name] = e
	c.entries[dir].children = append(c.entries[dir].children, fs.FileInfoToDirEntry(e))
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

func (c *Commit) find(name string) (*entry, error) {
	at, rest := ".", strings.Split(name, "/")
	for links := 0; len(rest) > 0; {
		next := path.Join(at, rest[0])
		e := c.entries[next]
		rest = rest[1:]
		switch {
		case !fs.ValidPath(next):
			return nil, repo.ErrEscapes
		case links > repo.MostLinks:
			return nil, repo.ErrLoop
		case e == nil:
			return nil, fs.ErrNotExist
		case e.mode != fs.ModeSymlink:
			at = next
			continue
		}
		target, err := e.from.read(e.id)
		if err != nil {
			return nil, err
		}
		if path.IsAbs(string(target)) {
			return nil, repo.ErrEscapes
		}
		rest = append(strings.Split(string(target), "/"), rest...)
		links++
	}
	return c.entries[at], nil
}

// Stat implements fs.StatFS.
func (c *Commit) Stat(name string) (fs.FileInfo, error) {
	e, err := c.find(name)
	if err != nil {
		return nil, &fs.PathError{Op: "stat", Path: name, Err: err}
	}
	return e, nil
}

// Lstat implements fs.ReadLinkFS.
func (c *Commit) Lstat(name string) (fs.FileInfo, error) { return c.findLink(name) }

// findLink is find, but does not follow a link at the end of the path.
func (c *Commit) findLink(name string) (*entry, error) {
	dir, err := c.find(path.Dir(name))
	if err != nil {
		return nil, &fs.PathError{Op: "lstat", Path: name, Err: err}
	}
	e := c.entries[path.Join(dir.path, path.Base(name))]
	if e == nil {
		return nil, &fs.PathError{Op: "lstat", Path: name, Err: fs.ErrNotExist}
	}
	return e, nil
}

// ReadLink implements fs.ReadLinkFS.
func (c *Commit) ReadLink(name string) (string, error) {
	e, err := c.findLink(name)
	if err != nil {
		return "", err
	}
	if e.mode != fs.ModeSymlink {
		return "", &fs.PathError{Op: "readlink", Path: name, Err: fs.ErrInvalid}
	}
	target, err := e.from.read(e.id)
	return string(target), err
}

// ReadDir implements fs.ReadDirFS.
func (c *Commit) ReadDir(name string) ([]fs.DirEntry, error) {
	e, err := c.find(name)
	if err != nil {
		return nil, &fs.PathError{Op: "readdir", Path: name, Err: err}
	}
	return slices.SortedFunc(slices.Values(e.children), func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) }), nil
}

// Open implements fs.FS.
func (c *Commit) Open(name string) (fs.File, error) {
	var data []byte
	e, err := c.find(name)
	if err == nil && !e.IsDir() {
		data, err = e.from.read(e.id)
	}
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	return file{ReadCloser: io.NopCloser(bytes.NewReader(data)), entry: e}, nil
}

type file struct {
	io.ReadCloser
	entry *entry
}

func (f file) Stat() (fs.FileInfo, error) { return f.entry, nil }

// entry implements fs.FileInfo. It does not know its size.
type entry struct {
	path, id string
	from     contents
	mode     fs.FileMode
	children []fs.DirEntry
}

func (e *entry) Name() string       { return path.Base(e.path) }
func (e *entry) Size() int64        { return 0 }
func (e *entry) Mode() fs.FileMode  { return e.mode }
func (e *entry) ModTime() time.Time { return time.Time{} }
func (e *entry) IsDir() bool        { return e.mode.IsDir() }
func (e *entry) Sys() any           { return nil }
