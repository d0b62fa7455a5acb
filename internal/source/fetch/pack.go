package fetch

import (
	"bytes"
	"encoding/binary"
	"io"
	"sync"

	"github.com/go-git/go-billy/v5"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/format/idxfile"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
)

// unpackedBytes bounds the git objects that stay unpacked, for all the commits of a run together.
const unpackedBytes = 32 * cache.MiByte

// pack holds git objects, and unpacks one only when it is read. It is safe for concurrent use.
type pack struct {
	mu      sync.Mutex
	file    *packFile
	objects *packfile.Packfile
}

// packFile gives go-git the two methods of a file that it needs to read objects into memory.
type packFile struct {
	billy.File
	content *io.SectionReader
}

func (f *packFile) Read(into []byte) (int, error) { return f.content.Read(into) }

func (f *packFile) Seek(offset int64, whence int) (int64, error) {
	return f.content.Seek(offset, whence)
}

// openPack finds each object's place, by the hash of its content.
func openPack(content []byte, unpacked cache.Object) (*pack, error) {
	count, err := checkSize(content)
	if err != nil {
		return nil, err
	}
	var indexer idxfile.Writer
	parser, err := packfile.NewParser(packfile.NewScanner(bytes.NewReader(content)), &indexer)
	if err != nil {
		return nil, err
	}
	if _, err := parser.Parse(); err != nil {
		return nil, err
	}
	index, err := indexer.Index()
	if err != nil {
		return nil, err
	}
	// An object that stands twice could be a delta of itself, and reading it would never end.
	if distinct, err := index.Count(); err != nil || distinct != int64(count) {
		return nil, errNoGit
	}
	file := &packFile{content: io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content)))}
	return &pack{file: file, objects: packfile.NewPackfileWithCache(index, nil, file, unpacked, 0)}, nil
}

// readFrom lets go of the pack's bytes, and reads them from a copy that starts at an offset.
func (p *pack) readFrom(copied io.ReaderAt, offset int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.file.content = io.NewSectionReader(copied, int64(offset), p.file.content.Size())
}

// size is that of an object once it is unpacked.
func (p *pack) size(id plumbing.Hash) (int64, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	offset, err := p.objects.FindOffset(id)
	if err != nil {
		return 0, errDigest
	}
	return p.objects.GetSizeByOffset(offset)
}

// read checks the object's hash again, since the pack may lie in a folder that others write to.
func (p *pack) read(kind plumbing.ObjectType, id plumbing.Hash) ([]byte, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	object, err := p.objects.Get(id)
	if err != nil || object.Type() != kind || object.Hash() != id {
		return nil, errDigest
	}
	content, err := object.Reader()
	if err != nil {
		return nil, err
	}
	data := make([]byte, object.Size())
	_, err = io.ReadFull(content, data)
	return data, err
}

// checkSize adds up what a pack would unpack to, before any of that is kept. It gives the number of objects.
func checkSize(pack []byte) (uint32, error) {
	scanner := packfile.NewScanner(bytes.NewReader(pack))
	_, count, err := scanner.Header()
	if err != nil {
		return 0, err
	}
	var size uint64
	for i := range count {
		header, err := scanner.NextObjectHeader()
		if err != nil {
			return 0, err
		}
		size += min(uint64(header.Length), largestCommit+1) //nolint:gosec // A negative length becomes one that is too large.
		if header.Type.IsDelta() && size <= largestCommit {
			var delta bytes.Buffer
			if _, _, err := scanner.NextObject(&delta); err != nil {
				return 0, err
			}
			// A delta starts with the sizes of its base and of its result.
			_, _ = binary.ReadUvarint(&delta)
			result, err := binary.ReadUvarint(&delta)
			if err != nil {
				return 0, err
			}
			size += min(result, largestCommit+1)
		}
		if size > largestCommit || i >= mostGitObjects {
			return 0, errLargeCommit
		}
	}
	return count, nil
}
