package git

import (
	"io"
	"io/fs"
	"os"
	"slices"

	"secret-audit/internal/source/repo"
)

// Named lists the commit's files of one base name.
func (c *Commit) Named(base string) []string {
	var names []string
	repo.Tree{FS: c}.Walk(".", func(name string, entry fs.DirEntry) bool {
		if entry.Name() == base {
			names = append(names, name)
		}
		return true
	})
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
		if err == nil && found.Type().IsRegular() {
			c.Add(file, 0, func() ([]byte, error) { return c.readFromDisk(file) })
		}
		return nil
	})
}

func (c *Commit) readFromDisk(name string) ([]byte, error) {
	file, err := os.OpenInRoot(c.root, name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(file)
}
