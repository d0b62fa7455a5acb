package repo

import (
	"crypto/sha256"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"secret-audit/internal/source"
	"secret-audit/internal/util/cache"
)

// mostLinks is the number of links that one path may lead through, as on Linux.
const mostLinks = 40

// The ways in which a link leads nowhere.
var (
	// ErrEscapes has the words of os.Root, which does not export its error.
	ErrEscapes = errors.New("path escapes from parent")
	ErrLoop    = errors.New("too many levels of symbolic links")
)

// Escapes reports whether an error says that a path leads out of the tree.
func Escapes(err error) bool { return err != nil && source.Cause(err) == ErrEscapes.Error() }

// Real is a path with its links followed, which is the one name that a file or folder has however it is reached.
// A path that leads out of the tree, or round in a loop, is returned as it is.
func (t Tree) Real(name string) string {
	at, rest := ".", strings.Split(name, "/")
	for links := 0; len(rest) > 0; {
		next := path.Join(at, rest[0])
		rest = rest[1:]
		target, err := fs.ReadLink(t.FS, next)
		switch {
		case !fs.ValidPath(next) || filepath.IsAbs(target) || links > mostLinks:
			return name
		case err != nil:
			at = next
		default:
			rest = append(strings.Split(filepath.ToSlash(target), "/"), rest...)
			links++
		}
	}
	return at
}

// AddTo adds to a gap's inputs a file's text, or the names and texts of all but the prose in a folder.
func (t Tree) AddTo(in *source.Inputs, name string) {
	_ = fs.WalkDir(t.FS, name, func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			in.Exact(source.Cause(err))
		case entry.Name() == ".git" && entry.IsDir():
			return fs.SkipDir
		case t.IsFile(file) && (file == name || !IsProse(file)):
			in.Of(t.Show(file)).Exact(strings.TrimPrefix(file, name)).Content(t.Content(file)).Of("")
		}
		return nil
	})
}

// Content is what counts of a file among a gap's inputs.
func (t Tree) Content(name string) source.Content {
	type key struct {
		ending string
		text   source.Digest
	}
	text := t.Text(name)
	return cache.Once(t.Parsed, key{path.Ext(name), sha256.Sum256(text)}, func() source.Content { return source.ContentOf(name, text) })
}

// LinkInputs stands for a path that cannot be read: where it leads, if it is a link.
func (t Tree) LinkInputs(name string) *source.Inputs {
	target, _ := fs.ReadLink(t.FS, name)
	return new(source.Inputs).Exact(target)
}

// IsProse reports whether a file is written for people, such as a README. In a chart's templates, no file is.
func IsProse(name string) bool {
	name = strings.ToLower(name)
	return !strings.Contains(name, "templates/") && (path.Ext(name) == ".md" || strings.HasSuffix(name, ".md.gotmpl"))
}
