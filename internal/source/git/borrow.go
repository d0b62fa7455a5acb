package git

import (
	"io/fs"
	"os"
	"path"
	"slices"
)

// Named lists the commit's files of one base name.
func (c *Commit) Named(base string) []string {
	var names []string
	for name := range c.entries {
		if path.Base(name) == base {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// Borrow adds a file or folder of the work tree that the commit lacks. Call it before the commit is read.
// What cannot be read stays out, and so does a link.
func (c *Commit) Borrow(name string) {
	root, err := os.OpenRoot(c.root)
	if err != nil {
		return
	}
	defer root.Close() //nolint:errcheck // It was only read.
	_ = fs.WalkDir(root.FS(), name, func(file string, found fs.DirEntry, err error) error {
		if err == nil && found.Type().IsRegular() && c.entries[file] == nil {
			c.add(file, &entry{id: file, from: onDisk(c.root)})
		}
		return nil
	})
}

// contents gives a file's bytes by its id.
type contents interface {
	read(id string) ([]byte, error)
}

// onDisk is a work tree, in which a file's id is its path.
type onDisk string

func (d onDisk) read(name string) ([]byte, error) {
	root, err := os.OpenRoot(string(d))
	if err != nil {
		return nil, err
	}
	defer root.Close() //nolint:errcheck // It was only read.
	return root.ReadFile(name)
}
