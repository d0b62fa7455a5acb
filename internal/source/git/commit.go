package git

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"
)

// Commit is the files of a commit. Links are followed while they stay inside it.
type Commit struct {
	entries map[string]*entry
	blobs   *blobs
	// Submodules lists the folders whose content is in other repositories.
	Submodules []string
}

// Open lists a commit. Close it when done.
func Open(ctx context.Context, root, commit string) (*Commit, error) {
	listing, err := output(ctx, root, "ls-tree", "-r", "-t", "-z", "--full-tree", commit)
	if err != nil {
		return nil, err
	}
	c := &Commit{entries: map[string]*entry{".": {name: ".", mode: fs.ModeDir}}}
	for record := range strings.SplitSeq(listing, "\x00") {
		about, name, _ := strings.Cut(record, "\t")
		fields, parent := strings.Fields(about), c.entries[path.Dir(name)]
		if len(fields) != 3 || parent == nil || !fs.ValidPath(name) {
			continue
		}
		e := &entry{name: path.Base(name), id: fields[2]}
		switch fields[0] {
		case "160000":
			c.Submodules = append(c.Submodules, name)
			e.mode = fs.ModeDir
		case "040000":
			e.mode = fs.ModeDir
		case "120000":
			e.mode = fs.ModeSymlink
		}
		c.entries[name] = e
		parent.children = append(parent.children, fs.FileInfoToDirEntry(e))
	}
	c.blobs, err = startBlobs(ctx, root)
	return c, err
}

// Close ends the git process.
func (c *Commit) Close() error { return errors.Join(c.blobs.ask.Close(), c.blobs.cmd.Wait()) }

var errEscapes = errors.New("path escapes from parent")

func (c *Commit) find(name string) (*entry, error) {
	const mostLinks = 40
	at, rest := ".", strings.Split(name, "/")
	for links := 0; len(rest) > 0; {
		next := path.Join(at, rest[0])
		e := c.entries[next]
		rest = rest[1:]
		switch {
		case !fs.ValidPath(next) || links > mostLinks:
			return nil, errEscapes
		case e == nil:
			return nil, fs.ErrNotExist
		case e.mode != fs.ModeSymlink:
			at = next
			continue
		}
		target, err := c.blobs.read(e.id)
		if err != nil {
			return nil, err
		}
		if path.IsAbs(string(target)) {
			return nil, errEscapes
		}
		rest = append(strings.Split(string(target), "/"), rest...)
		links = links + 1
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
		data, err = c.blobs.read(e.id)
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
	name, id string
	mode     fs.FileMode
	children []fs.DirEntry
}

func (e *entry) Name() string       { return e.name }
func (e *entry) Size() int64        { return 0 }
func (e *entry) Mode() fs.FileMode  { return e.mode }
func (e *entry) ModTime() time.Time { return time.Time{} }
func (e *entry) IsDir() bool        { return e.mode.IsDir() }
func (e *entry) Sys() any           { return nil }
