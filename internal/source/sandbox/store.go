package sandbox

import (
	"bytes"
	"context"
	"encoding/gob"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"secret-audit/internal/source"
	"secret-audit/internal/util/sealed"
)

// Store keeps the jobs of a gate's base for later runs. Each commit has a shelf, with two records for each job:
//
//	secret                                                record
//	program, commit, request                              the job's questions
//	program, commit, request, answers to the questions    its reply
//
// So a reply opens only for someone who could render it anew. The commit's part keeps a record from serving as a hash,
// against which guesses of a weak password could be tried. The zero value finds and keeps nothing.
type Store struct {
	// shelves has that of the base, and that of the nearest commit before it which has one.
	shelves []shelf
	// keeps is set for the side whose jobs go onto the first shelf.
	keeps bool
}

type shelf struct {
	sealed.Folder
	secret sealed.Secret
}

// OpenStore opens a folder for a base. commits has, for the base and then for each commit before it, a text that only
// the readers of that commit can know. Even with an error, the store has what the folder holds.
func OpenStore(dir string, commits [][]byte) (Store, error) {
	program, err := programDigest()
	if err != nil || len(commits) == 0 {
		return Store{}, err
	}
	shelfOf := func(commit []byte) shelf {
		secret := program.With(commit)
		return shelf{Folder: sealed.Folder(filepath.Join(dir, secret.Name())), secret: secret}
	}
	store := Store{shelves: []shelf{shelfOf(commits[0])}}
	for _, commit := range commits[1:] {
		earlier := shelfOf(commit)
		if _, err := os.Stat(string(earlier.Folder)); err == nil {
			store.shelves = append(store.shelves, earlier)
			break
		}
	}
	own := string(store.shelves[0].Folder)
	if err := os.MkdirAll(own, 0o700); err != nil {
		return store, err
	}
	store.keeps = true
	for _, used := range store.shelves {
		_ = os.Chtimes(string(used.Folder), time.Time{}, time.Now()) // A shelf that cannot be changed cannot be pruned either.
	}
	prune(dir)
	return store, nil
}

// programDigest tells this build of Helm, Kustomize and the jobs from another. Nobody forges a build, so a checksum will do.
func programDigest() (sealed.Secret, error) {
	name, err := os.Executable()
	if err != nil {
		return sealed.Secret{}, err
	}
	program, err := os.Open(name)
	if err != nil {
		return sealed.Secret{}, err
	}
	defer program.Close()
	sum := crc32.NewIEEE()
	size, err := io.Copy(sum, program)
	return sealed.Secret{}.With(fmt.Append(nil, size, sum.Sum32())), err
}

// MostShelves is for how many commits a folder keeps renderings.
const MostShelves = 16

var shelfName = regexp.MustCompile(`^[0-9a-f]{64}$`)

// prune removes the shelves that were used longest ago. What it cannot remove is only in the way.
func prune(dir string) {
	entries, _ := os.ReadDir(dir)
	var shelves []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.IsDir() && shelfName.MatchString(info.Name()) {
			shelves = append(shelves, info)
		}
	}
	slices.SortFunc(shelves, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, old := range shelves[min(len(shelves), MostShelves):] {
		_ = os.RemoveAll(filepath.Join(dir, old.Name()))
	}
}

// ReadOnly is the store for the side of the change. Nobody has reviewed that, and no commit need hold its files.
func (s Store) ReadOnly() Store { return Store{shelves: s.shelves} }

// once calls run, unless a shelf has a job with that key which got the answers that these files give.
func (s Store) once(ctx context.Context, key source.Digest, files fs.FS, run func() (transcript, error)) (transcript, error) {
	for i, shelf := range s.shelves {
		if t, found := shelf.get(key, files); found {
			if i > 0 {
				s.keep(ctx, key, t)
			}
			return t, nil
		}
	}
	t, err := run()
	if err == nil {
		s.keep(ctx, key, t)
	}
	return t, err
}

func (s shelf) get(key source.Digest, files fs.FS) (t transcript, found bool) {
	ofRequest := s.secret.With(key[:])
	var questions []question
	if record, found := s.Get(ofRequest); !found || gob.NewDecoder(bytes.NewReader(record)).Decode(&questions) != nil {
		return transcript{}, false
	}
	t = askAgain(files, questions)
	t.reply, found = s.Get(ofRequest.With(t.answers[:]))
	return t, found
}

// keep gives no error: a job that a full or read-only folder lacks is done again.
func (s Store) keep(ctx context.Context, key source.Digest, t transcript) {
	if !s.keeps {
		return
	}
	own := s.shelves[0]
	ofRequest := own.secret.With(key[:])
	questions, err := encode(t.questions)
	if err == nil && own.Put(ctx, ofRequest.With(t.answers[:]), t.reply) == nil {
		_ = own.Put(ctx, ofRequest, questions)
	}
}
