package repo

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"sync"

	"secret-audit/internal/api/ident"
)

// A download is mounted as a folder of the tree, so that all that reads a repository reads it too.
// No commit can hold a file below .git, so a mount hides none.
const (
	mountPrefix = ".git/fetched/"
	idLength    = 32

	// Downloads may name each other without end.
	deepestMount = 10
	mostMounts   = 5000
)

// Mount is a download, with the line that names it.
type Mount struct {
	Files fs.FS
	// Sum stands for the files, and Title is what reports call them.
	Sum, Title string
	NamedAt    ident.Location
}

// mounts is a file system with mounts in it.
type mounts struct {
	own fs.FS
	mu  sync.RWMutex
	at  map[string]Mount
}

// Mounting is the same tree, able to take mounts. What is read from it must pass through Pointing.
func (t Tree) Mounting() Tree {
	show := t.Show
	t.mounts = &mounts{own: t.FS, at: map[string]Mount{}}
	t.FS = t.mounts
	t.Git = mountedGit{t.Git}
	t.Show = func(name string) string {
		if MountOf(name) != "" {
			return name
		}
		return show(name)
	}
	return t
}

// MountOf is the folder of the mount that a path lies in, or "". It takes a path as Show gives it too.
func MountOf(name string) string {
	if !strings.HasPrefix(name, mountPrefix) || len(name) < len(mountPrefix)+idLength {
		return ""
	}
	return name[:len(mountPrefix)+idLength]
}

// HasRoom reports whether the tree can take a download that a line names.
func (t Tree) HasRoom(namedAt ident.Location) bool {
	if t.mounts == nil {
		return true // Such a tree comes with no fetcher, which says so itself.
	}
	_, depth := t.mounts.origin(namedAt)
	return depth < deepestMount && t.mounts.count() < mostMounts
}

// Mount adds a download to a tree that has room, and gives its folder.
func (t Tree) Mount(m Mount) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %d", m.Sum, m.Title, m.NamedAt.File, m.NamedAt.Line))
	dir := fmt.Sprintf("%s%x", mountPrefix, sum[:idLength/2])
	t.mounts.mu.Lock()
	defer t.mounts.mu.Unlock()
	t.mounts.at[dir] = m
	return dir
}

func (m *mounts) count() int {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return len(m.at)
}

func (m *mounts) find(name string) (Mount, bool) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	mount, found := m.at[MountOf(name)]
	return mount, found
}

// origin follows a place back to the repository's own line, through as many mounts as depth says.
func (m *mounts) origin(at ident.Location) (own ident.Location, depth int) {
	for mount, found := m.find(at.File); found; mount, found = m.find(at.File) {
		at = mount.NamedAt
		depth++
	}
	return at, depth
}

func (m *mounts) route(name string) (fs.FS, string) {
	if mount, found := m.find(name); found {
		return mount.Files, path.Clean("./" + name[len(MountOf(name)):])
	}
	return m.own, name
}

// Open implements fs.FS.
func (m *mounts) Open(name string) (fs.File, error) {
	files, name := m.route(name)
	return files.Open(name)
}

// Stat implements fs.StatFS.
func (m *mounts) Stat(name string) (fs.FileInfo, error) { return fs.Stat(m.route(name)) }

// ReadDir implements fs.ReadDirFS.
func (m *mounts) ReadDir(name string) ([]fs.DirEntry, error) { return fs.ReadDir(m.route(name)) }

// Lstat implements fs.ReadLinkFS.
func (m *mounts) Lstat(name string) (fs.FileInfo, error) { return fs.Lstat(m.route(name)) }

// ReadLink implements fs.ReadLinkFS.
func (m *mounts) ReadLink(name string) (string, error) { return fs.ReadLink(m.route(name)) }

// mountedGit takes the files of a mount for committed ones.
type mountedGit struct{ Git }

func (g mountedGit) Tracks(name string) bool  { return MountOf(name) != "" || g.Git.Tracks(name) }
func (g mountedGit) Ignores(name string) bool { return MountOf(name) == "" && g.Git.Ignores(name) }
