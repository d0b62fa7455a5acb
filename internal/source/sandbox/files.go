package sandbox

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strconv"

	"secret-audit/internal/source"
	"secret-audit/internal/source/repo"
	"secret-audit/internal/util/lists"
)

type operation int

const (
	opStat operation = iota + 1
	opReadDir
	opReadFile
	opReadLink
)

type question struct {
	Operation operation
	Name      string
}

type answer struct {
	Failure string
	Absent  bool
	Data    []byte
	// Entries has one for opStat.
	Entries []repo.Info
}

// extend is the digest of some answers and then of this one.
func (a answer) extend(earlier source.Digest) source.Digest {
	data := sha256.Sum256(a.Data)
	text := strconv.AppendQuote(strconv.AppendBool(append(earlier[:], data[:]...), a.Absent), a.Failure)
	for _, e := range a.Entries {
		text = binary.BigEndian.AppendUint32(strconv.AppendQuote(text, e.Base), uint32(e.Type))
	}
	return sha256.Sum256(text)
}

// The parent holds a file whole while it sends it, so a file has a limit of its own.
const largestFile = 128 << 20

// answerFrom is the parent's end.
func answerFrom(files fs.FS, q question) answer {
	a, err := look(files, q)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return answer{Absent: true} // A folder and a commit have different words for it.
	case err != nil:
		return answer{Failure: source.Cause(err)}
	}
	return a
}

func look(files fs.FS, q question) (answer, error) {
	switch q.Operation {
	case opReadLink:
		target, err := fs.ReadLink(files, q.Name)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			err = fs.ErrInvalid // Each file system says in its own way that this is no link.
		}
		return answer{Data: []byte(target)}, err
	case opReadDir:
		var a answer
		entries, err := fs.ReadDir(files, q.Name)
		for _, e := range entries {
			a.Entries = append(a.Entries, repo.Info{Base: e.Name(), Type: e.Type()})
		}
		return a, err
	}
	info, err := fs.Stat(files, q.Name)
	switch {
	case err != nil:
		return answer{}, err
	case q.Operation == opStat:
		return answer{Entries: []repo.Info{{Base: path.Base(q.Name), Type: info.Mode().Type()}}}, nil
	case !info.Mode().IsRegular():
		return answer{}, errors.New("it is not a regular file") // Opening a pipe would block.
	}
	data, err := readFile(files, q.Name)
	return answer{Data: data}, err
}

func readFile(files fs.FS, name string) ([]byte, error) {
	file, err := files.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, largestFile+1))
	if len(data) > largestFile {
		return nil, fmt.Errorf("it is larger than the limit of %d MiB", largestFile>>20)
	}
	return data, err
}

// remoteFiles is the child's end, for one job. It asks each question once, so reading a file again buys no time.
type remoteFiles struct {
	to    *gob.Encoder
	from  *gob.Decoder
	known map[question]*answer
	read  volume
}

func (r *remoteFiles) ask(op operation, name string) (*answer, error) {
	q := question{Operation: op, Name: name}
	if r.known[q] == nil {
		if err := r.to.Encode(message{Question: &q}); err != nil {
			return nil, err
		}
		var a answer
		if err := r.from.Decode(&a); err != nil {
			return nil, err
		}
		r.known[q] = &a
		r.read.add(a.Data)
	}
	a := r.known[q]
	switch {
	case a.Absent:
		return nil, &fs.PathError{Op: "read", Path: name, Err: fs.ErrNotExist}
	case a.Failure != "":
		return nil, &fs.PathError{Op: "read", Path: name, Err: errors.New(a.Failure)}
	}
	return a, nil
}

// Open implements fs.FS, for regular files.
func (r *remoteFiles) Open(name string) (fs.File, error) {
	a, err := r.ask(opReadFile, name)
	if err != nil {
		return nil, err
	}
	return repo.Info{Base: path.Base(name)}.Open(a.Data), nil
}

// Stat implements fs.StatFS.
func (r *remoteFiles) Stat(name string) (fs.FileInfo, error) {
	a, err := r.ask(opStat, name)
	if err != nil {
		return nil, err
	}
	return a.Entries[0], nil
}

// ReadDir implements fs.ReadDirFS.
func (r *remoteFiles) ReadDir(name string) ([]fs.DirEntry, error) {
	a, err := r.ask(opReadDir, name)
	if err != nil {
		return nil, err
	}
	return lists.Map(a.Entries, func(e repo.Info) fs.DirEntry { return fs.FileInfoToDirEntry(e) }), nil
}

// ReadLink implements fs.ReadLinkFS.
func (r *remoteFiles) ReadLink(name string) (string, error) {
	a, err := r.ask(opReadLink, name)
	if err != nil {
		return "", err
	}
	return string(a.Data), nil
}

// Lstat is a part of fs.ReadLinkFS that no job needs.
func (*remoteFiles) Lstat(string) (fs.FileInfo, error) { return nil, errors.ErrUnsupported }
