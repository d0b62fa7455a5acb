package fetch

import (
	"bytes"
	"io/fs"
	"path"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"k8s.io/apimachinery/pkg/util/sets"

	"secret-audit/internal/source/repo"
)

const (
	largestCommit  = 512 << 20
	mostGitObjects = 100_000
	longestPath    = 4096

	idBytes = len(plumbing.ZeroHash)
	idHex   = 2 * idBytes
)

// openCommit reads what a gitSearch gives. Objects are found by the hashes of their content, so the files are the commit's own.
func openCommit(packed []byte, unpacked cache.Object) (*Archive, error) {
	if len(packed) < idHex {
		return nil, errNoGit
	}
	id := string(packed[:idHex])
	objects, err := openPack(packed[idHex:], unpacked)
	if err != nil {
		return nil, err
	}
	commit, err := objects.read(plumbing.CommitObject, plumbing.NewHash(id))
	if err != nil {
		return nil, err
	}
	first, _, _ := strings.Cut(string(commit), "\n")
	root := plumbing.NewHash(strings.TrimPrefix(first, "tree "))
	c := &checkout{objects: objects}
	if err := c.survey(".", root); err != nil {
		return nil, err
	}
	files := repo.ListedFiles(c.listing(".", root))
	c.confineLinks(files)
	return &Archive{tree: files, commit: id, pack: objects, Submodules: c.submodules}, nil
}

// checkout shows git's trees as folders. It keeps no file, and only the folders that somebody has entered.
type checkout struct {
	objects           *pack
	links, submodules []string
	// looseLinks lead out of the commit, or round in a loop.
	looseLinks sets.Set[string]
	// A tree may name one object many times, so these count what a checkout would hold.
	entries, size int64
}

type treeEntry struct {
	base string
	mode filemode.FileMode
	id   plumbing.Hash
}

// readTree reads a tree, whose entries have the form MODE SPACE NAME NUL ID.
func (c *checkout) readTree(id plumbing.Hash) ([]treeEntry, error) {
	rest, err := c.objects.read(plumbing.TreeObject, id)
	if err != nil {
		return nil, err
	}
	var entries []treeEntry
	taken := sets.New[string]()
	for len(rest) > 0 {
		head, tail, _ := bytes.Cut(rest, []byte{0})
		written, base, _ := strings.Cut(string(head), " ")
		if len(tail) < idBytes || !fs.ValidPath(base) || strings.Contains(base, "/") || base == "." || taken.Has(base) {
			return nil, errNoGit
		}
		if len(entries) >= mostGitObjects {
			return nil, errLargeCommit
		}
		mode, err := filemode.New(written)
		if err != nil {
			return nil, err
		}
		taken.Insert(base)
		entries = append(entries, treeEntry{base: base, mode: mode, id: plumbing.Hash(tail[:idBytes])})
		rest = tail[idBytes:]
	}
	return entries, nil
}

// survey checks that all of a tree is in the pack and within the limits, and finds its links and submodules.
func (c *checkout) survey(dir string, id plumbing.Hash) error {
	if err := c.addSize(id); err != nil {
		return err
	}
	entries, err := c.readTree(id)
	if err != nil {
		return err
	}
	c.entries += int64(len(entries))
	for _, entry := range entries {
		name := path.Join(dir, entry.base)
		if c.entries > mostGitObjects || len(name) > longestPath {
			return errLargeCommit
		}
		switch entry.mode {
		case filemode.Dir:
			err = c.survey(name, entry.id)
		case filemode.Submodule:
			c.submodules = append(c.submodules, name)
		case filemode.Symlink:
			c.links = append(c.links, name)
			err = c.addSize(entry.id)
		default:
			err = c.addSize(entry.id)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *checkout) addSize(id plumbing.Hash) error {
	size, err := c.objects.size(id)
	c.size += size
	if c.size > largestCommit {
		return errLargeCommit
	}
	return err
}

func (c *checkout) listing(dir string, id plumbing.Hash) repo.Listing {
	return func() ([]repo.Entry, error) {
		entries, err := c.readTree(id)
		listed := make([]repo.Entry, len(entries))
		for i, entry := range entries {
			listed[i] = c.show(path.Join(dir, entry.base), entry)
		}
		return listed, err
	}
}

func (c *checkout) show(name string, entry treeEntry) repo.Entry {
	shown := repo.Entry{Info: repo.Info{Base: entry.base}}
	shown.Read = func() ([]byte, error) {
		if c.looseLinks.Has(name) {
			return []byte("/"), nil
		}
		return c.objects.read(plumbing.BlobObject, entry.id)
	}
	switch entry.mode {
	case filemode.Dir:
		shown.Type = fs.ModeDir
		shown.List = c.listing(name, entry.id)
	case filemode.Submodule:
		shown.Type = fs.ModeDir
	case filemode.Symlink:
		shown.Type = fs.ModeSymlink
	}
	return shown
}

// confineLinks makes each link that leads out of the commit, or round in a loop, an absolute one, which nothing follows.
// Once the commit is mounted, such a link would lead into the repository around it.
func (c *checkout) confineLinks(files fs.FS) {
	loose := sets.New[string]()
	for _, name := range c.links {
		if (repo.Tree{FS: files}).Real(name) == name {
			loose.Insert(name)
		}
	}
	c.looseLinks = loose
}
