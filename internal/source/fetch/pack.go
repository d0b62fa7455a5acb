package fetch

import (
	"bytes"
	"encoding/binary"
	"io"
	"io/fs"
	"path"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
	"github.com/go-git/go-git/v5/storage/memory"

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
func openCommit(packed []byte) (*Archive, error) {
	if len(packed) < idHex {
		return nil, errNoGit
	}
	id, pack := string(packed[:idHex]), packed[idHex:]
	if err := checkSize(pack); err != nil {
		return nil, err
	}
	c := &checkout{objects: memory.NewStorage(), files: repo.NewFiles(), links: map[string]*[]byte{}}
	if err := packfile.UpdateObjectStorage(c.objects, bytes.NewReader(pack)); err != nil {
		return nil, err
	}
	commit, err := c.read(plumbing.CommitObject, plumbing.NewHash(id))
	if err != nil {
		return nil, err
	}
	first, _, _ := strings.Cut(string(commit), "\n")
	if err := c.folder(".", plumbing.NewHash(strings.TrimPrefix(first, "tree "))); err != nil {
		return nil, err
	}
	c.confineLinks()
	return &Archive{tree: c.files, commit: id, Submodules: c.submodules}, nil
}

// checkSize adds up what a pack would unpack to, before any of that is kept.
func checkSize(pack []byte) error {
	scanner := packfile.NewScanner(bytes.NewReader(pack))
	_, count, err := scanner.Header()
	if err != nil {
		return err
	}
	var size uint64
	for i := range count {
		header, err := scanner.NextObjectHeader()
		if err != nil {
			return err
		}
		size += min(uint64(header.Length), largestCommit+1) //nolint:gosec // A negative length becomes one that is too large.
		if header.Type.IsDelta() && size <= largestCommit {
			var delta bytes.Buffer
			if _, _, err := scanner.NextObject(&delta); err != nil {
				return err
			}
			// A delta starts with the sizes of its base and of its result.
			_, _ = binary.ReadUvarint(&delta)
			result, err := binary.ReadUvarint(&delta)
			if err != nil {
				return err
			}
			size += min(result, largestCommit+1)
		}
		if size > largestCommit || i >= mostGitObjects {
			return errLargeCommit
		}
	}
	return nil
}

// checkout turns git's trees into files.
type checkout struct {
	objects *memory.Storage
	files   *repo.Files
	// links holds the target of each link.
	links      map[string]*[]byte
	submodules []string
	// A tree may name one object many times, so these count what is checked out.
	entries, size int
}

func (c *checkout) read(kind plumbing.ObjectType, id plumbing.Hash) ([]byte, error) {
	object, err := c.objects.EncodedObject(kind, id)
	if err != nil {
		return nil, errDigest
	}
	if c.size += int(object.Size()); c.size > largestCommit {
		return nil, errLargeCommit
	}
	content, err := object.Reader()
	if err != nil {
		return nil, err
	}
	return io.ReadAll(content)
}

// folder reads a tree, whose entries have the form MODE SPACE NAME NUL ID.
func (c *checkout) folder(dir string, id plumbing.Hash) error {
	rest, err := c.read(plumbing.TreeObject, id)
	for err == nil && len(rest) > 0 {
		head, tail, _ := bytes.Cut(rest, []byte{0})
		mode, base, _ := strings.Cut(string(head), " ")
		name := path.Join(dir, base)
		if len(tail) < idBytes || !fs.ValidPath(base) || strings.Contains(base, "/") || base == "." {
			return errNoGit
		}
		if c.entries++; c.entries > mostGitObjects || len(name) > longestPath {
			return errLargeCommit
		}
		err = c.entry(name, mode, plumbing.Hash(tail[:idBytes]))
		rest = tail[idBytes:]
	}
	return err
}

func (c *checkout) entry(name, written string, id plumbing.Hash) error {
	mode, err := filemode.New(written)
	if err != nil {
		return err
	}
	var data []byte
	var fileType fs.FileMode
	switch mode {
	case filemode.Dir, filemode.Submodule:
		fileType = fs.ModeDir
	case filemode.Symlink:
		fileType = fs.ModeSymlink
		c.links[name] = &data
	}
	if !c.files.Add(name, fileType, func() ([]byte, error) { return data, nil }) {
		return errNoGit
	}
	switch mode {
	case filemode.Dir:
		err = c.folder(name, id)
	case filemode.Submodule:
		c.submodules = append(c.submodules, name)
	default:
		data, err = c.read(plumbing.BlobObject, id)
	}
	return err
}

// confineLinks makes each link that leads out of the commit, or round in a loop, an absolute one, which nothing follows.
// Once the commit is mounted, such a link would lead into the repository around it.
func (c *checkout) confineLinks() {
	var loose []*[]byte
	for name, target := range c.links {
		if (repo.Tree{FS: c.files}).Real(name) == name {
			loose = append(loose, target)
		}
	}
	for _, target := range loose {
		*target = []byte("/")
	}
}
