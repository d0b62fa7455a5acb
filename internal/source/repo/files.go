package repo

import (
	"bytes"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
	"time"
)

// Files is a file system in memory, for the files of a commit. It reads a file only when that is opened, and follows
// links while they stay inside it. Fill it before it is read.
type Files struct{ root *node }

type node struct {
	Info
	// read gives a file's content, or a link's target.
	read     func() ([]byte, error)
	parent   *node
	children map[string]*node
	// list, when set, fills children on its first call.
	list func() error
}

// Listing gives the entries of a folder.
type Listing func() ([]Entry, error)

// Entry is a file or a link with Read, or a folder with List. A folder without List is empty.
type Entry struct {
	Info
	Read func() ([]byte, error)
	List Listing
}

// ListedFiles makes a file system that lists each folder only when that is entered.
func ListedFiles(root Listing) *Files {
	return &Files{root: newNode(Entry{Info: Info{Base: ".", Type: fs.ModeDir}, List: root}, nil)}
}

func newNode(entry Entry, parent *node) *node {
	n := &node{Info: entry.Info, read: entry.Read, parent: parent}
	if entry.List == nil {
		return n
	}
	n.list = sync.OnceValue(func() error {
		entries, err := entry.List()
		n.children = make(map[string]*node, len(entries))
		for _, child := range entries {
			n.children[child.Base] = newNode(child, n)
		}
		return err
	})
	return n
}

// enter must be called before the children are read.
func (n *node) enter() error {
	if n.list == nil {
		return nil
	}
	return n.list()
}

// NewFiles makes an empty file system.
func NewFiles() *Files { return &Files{root: &node{Info: Info{Base: ".", Type: fs.ModeDir}}} }

// Add enters a file, link or folder at a valid path, with the folders above it. A path that is taken stays as it is.
func (f *Files) Add(name string, mode fs.FileMode, read func() ([]byte, error)) {
	at, added := f.root, false
	for base := range strings.SplitSeq(name, "/") {
		if at.children == nil {
			at.children = map[string]*node{}
		}
		added = at.children[base] == nil
		if added {
			at.children[base] = &node{Info: Info{Base: base, Type: fs.ModeDir}, parent: at}
		}
		at = at.children[base]
	}
	if added {
		at.Type = mode
		at.read = read
	}
}

// find follows the links on a path, and one at its end only with followLast.
func (f *Files) find(name string, followLast bool) (*node, error) {
	fail := func(err error) (*node, error) { return nil, &fs.PathError{Op: "open", Path: name, Err: err} }
	at, rest := f.root, strings.Split(name, "/")
	for links := 0; len(rest) > 0; {
		if err := at.enter(); err != nil {
			return fail(err)
		}
		base, next := rest[0], at.children[rest[0]]
		rest = rest[1:]
		switch {
		case base == "" || base == ".":
		case base == ".." && at == f.root:
			return fail(ErrEscapes)
		case base == "..":
			at = at.parent
		case links > mostLinks:
			return fail(ErrLoop)
		case next == nil:
			return fail(fs.ErrNotExist)
		case next.Type != fs.ModeSymlink || len(rest) == 0 && !followLast:
			at = next
		default:
			target, err := next.read()
			if err != nil {
				return fail(err)
			}
			if path.IsAbs(string(target)) {
				return fail(ErrEscapes)
			}
			rest = append(strings.Split(string(target), "/"), rest...)
			links++
		}
	}
	return at, nil
}

// Open implements fs.FS. A folder is listed by ReadDir alone.
func (f *Files) Open(name string) (fs.File, error) {
	var data []byte
	found, err := f.find(name, true)
	if err == nil && !found.IsDir() {
		data, err = found.read()
	}
	if err != nil {
		return nil, err
	}
	return found.Open(data), nil
}

// Stat implements fs.StatFS.
func (f *Files) Stat(name string) (fs.FileInfo, error) { return infoOf(f.find(name, true)) }

// Lstat implements fs.ReadLinkFS.
func (f *Files) Lstat(name string) (fs.FileInfo, error) { return infoOf(f.find(name, false)) }

func infoOf(found *node, err error) (fs.FileInfo, error) {
	if err != nil {
		return nil, err
	}
	return found.Info, nil
}

// ReadLink implements fs.ReadLinkFS.
func (f *Files) ReadLink(name string) (string, error) {
	found, err := f.find(name, false)
	if err != nil {
		return "", err
	}
	if found.Type != fs.ModeSymlink {
		return "", &fs.PathError{Op: "readlink", Path: name, Err: fs.ErrInvalid}
	}
	target, err := found.read()
	return string(target), err
}

// ReadDir implements fs.ReadDirFS.
func (f *Files) ReadDir(name string) ([]fs.DirEntry, error) {
	found, err := f.find(name, true)
	if err == nil {
		err = found.enter()
	}
	if err != nil {
		return nil, err
	}
	var entries []fs.DirEntry
	for _, base := range slices.Sorted(maps.Keys(found.children)) {
		entries = append(entries, fs.FileInfoToDirEntry(found.children[base].Info))
	}
	return entries, nil
}

// Info implements fs.FileInfo with only a name and a type.
type Info struct {
	Base string
	Type fs.FileMode
}

// Name implements fs.FileInfo.
func (i Info) Name() string { return i.Base }

// Mode implements fs.FileInfo.
func (i Info) Mode() fs.FileMode { return i.Type }

// IsDir implements fs.FileInfo.
func (i Info) IsDir() bool { return i.Type.IsDir() }

// Size implements fs.FileInfo. The size is not known.
func (Info) Size() int64 { return 0 }

// ModTime implements fs.FileInfo. The time is not known.
func (Info) ModTime() time.Time { return time.Time{} }

// Sys implements fs.FileInfo.
func (Info) Sys() any { return nil }

// Open is the file with some content.
func (i Info) Open(content []byte) fs.File {
	return openFile{ReadCloser: io.NopCloser(bytes.NewReader(content)), info: i}
}

type openFile struct {
	io.ReadCloser
	info Info
}

func (f openFile) Stat() (fs.FileInfo, error) { return f.info, nil }
