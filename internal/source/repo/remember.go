package repo

import (
	"io/fs"
	"path"
	"slices"
	"sync"
	"sync/atomic"

	"secret-audit/internal/util/cache"
)

const (
	largestRemembered = 64 << 10
	rememberedBytes   = 16 << 20
)

// Remembering is the same tree, which asks its file system once for what a path is, what a folder holds and what a small
// file says. On disk, each such question opens every folder on the way, and each render asks again for all its parts.
func (t Tree) Remembering() Tree {
	t.FS = &remembering{FS: t.FS}
	return t
}

type remembering struct {
	fs.FS
	stats, links, listings cache.Shared
	// contents holds the bytes of small files by their paths, and held counts those bytes.
	contents sync.Map
	held     atomic.Int64
}

// Open implements fs.FS.
func (r *remembering) Open(name string) (fs.File, error) {
	small := Info{Base: path.Base(name)}
	if content, known := r.contents.Load(name); known {
		return small.Open(content.([]byte)), nil //nolint:forcetypeassert // It holds nothing else.
	}
	info, err := r.Stat(name)
	if err != nil || !info.Mode().IsRegular() || info.Size() > largestRemembered || r.held.Load() > rememberedBytes {
		return r.FS.Open(name)
	}
	content, err := fs.ReadFile(r.FS, name)
	if err != nil {
		return nil, err
	}
	// A commit tells a file's size only now.
	if len(content) <= largestRemembered {
		r.contents.Store(name, content)
		r.held.Add(int64(cap(content)))
	}
	return small.Open(content), nil
}

func remember[Result any](known *cache.Shared, ask func(fs.FS, string) (Result, error), files fs.FS, name string) (Result, error) {
	type outcome struct {
		result Result
		err    error
	}
	got := cache.Once(known, name, func() outcome {
		result, err := ask(files, name)
		return outcome{result, err}
	})
	return got.result, got.err
}

// Stat implements fs.StatFS.
func (r *remembering) Stat(name string) (fs.FileInfo, error) {
	return remember(&r.stats, fs.Stat, r.FS, name)
}

// ReadDir implements fs.ReadDirFS. The caller may change the list.
func (r *remembering) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := remember(&r.listings, fs.ReadDir, r.FS, name)
	return slices.Clone(entries), err
}

// ReadLink implements fs.ReadLinkFS.
func (r *remembering) ReadLink(name string) (string, error) {
	return remember(&r.links, fs.ReadLink, r.FS, name)
}

// Lstat implements fs.ReadLinkFS.
func (r *remembering) Lstat(name string) (fs.FileInfo, error) { return fs.Lstat(r.FS, name) }
