package load

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"secret-audit/internal/model"
	"secret-audit/internal/model/iam"
	"secret-audit/internal/source"
	"secret-audit/internal/source/repo"
)

// identities is what --identities says. A nil one changes no model.
type identities struct {
	files   []iam.File
	exports *iam.Exports
}

// readIdentities reads the files of --identities. A folder stands for the files in it, and - for standard input.
func (r *Request) readIdentities() (*identities, error) {
	if len(r.Identities) == 0 {
		return nil, nil
	}
	var files []iam.File
	for _, name := range r.Identities {
		inner, err := filesIn(r.Dir, name)
		if err != nil {
			return nil, err
		}
		for _, name := range inner {
			text, err := readIdentityFile(r.Dir, name, r.Files.Stdin)
			if err != nil {
				return nil, FileError{Name: name, Err: err}
			}
			files = append(files, iam.File{Name: name, Text: text})
		}
	}
	exports, err := iam.Read(files)
	return &identities{files: files, exports: exports}, err
}

func filesIn(dir repo.WorkDir, name string) ([]string, error) {
	if name == stdinName || !dir.IsDir(name) {
		return []string{name}, nil
	}
	var names []string
	err := fs.WalkDir(os.DirFS(dir.Abs(name)), ".", func(inner string, entry fs.DirEntry, err error) error {
		switch hidden := err == nil && inner != "." && strings.HasPrefix(entry.Name(), "."); {
		case hidden && entry.IsDir():
			return fs.SkipDir
		case err == nil && !hidden && !entry.IsDir():
			names = append(names, filepath.ToSlash(filepath.Join(name, inner)))
		}
		return err
	})
	if err == nil && len(names) == 0 {
		err = errors.New("the folder is empty")
	}
	if err != nil {
		return nil, FileError{Name: name, Err: err}
	}
	return names, nil
}

func readIdentityFile(dir repo.WorkDir, name string, from io.Reader) ([]byte, error) {
	if name != stdinName {
		file, err := os.Open(dir.Abs(name))
		if err != nil {
			return nil, err
		}
		defer file.Close()
		from = file
	}
	return io.ReadAll(io.LimitReader(source.Text(from), iam.MaxSize+1))
}

func (ids *identities) apply(m *model.Model) (*model.Model, error) {
	if ids == nil {
		return m, nil
	}
	return ids.exports.Apply(m)
}

// ofOneCluster reports whether the identities hold a cloud's grants, which cannot be true of several clusters.
func (ids *identities) ofOneCluster() bool { return ids != nil && ids.exports.OfOneCluster() }

// applyToAll adds the identities to both sides of each cluster. base is the side that they were compared with, or nil.
func (ids *identities) applyToAll(comparisons []model.Comparison, base *Revision) (err error) {
	if ids == nil {
		return nil
	}
	clusters := slices.DeleteFunc(slices.Clone(comparisons), func(p model.Comparison) bool { return p.Role == model.OtherValues })
	if len(clusters) > 1 && ids.ofOneCluster() {
		return errors.New("an export of a cloud's grants is of one cluster, and the files hold several: choose its cluster with --target")
	}
	before, err := iam.Read(base.identityFiles(ids.files))
	if err != nil {
		before = ids.exports // The change mends the file.
	}
	for i := range comparisons {
		comparison := &comparisons[i]
		if comparison.Head, err = ids.apply(comparison.Head); err != nil {
			return err
		}
		for j := range comparison.Overlays {
			overlay := &comparison.Overlays[j]
			if overlay.Head, err = ids.apply(overlay.Head); err != nil {
				return err
			}
			if overlay.Base, err = before.Apply(overlay.Base); err != nil {
				return err
			}
		}
		// A snapshot that has the grants of its day keeps them.
		if comparison.Base == nil || base.isSnapshot() && comparison.Base.Inventory.Cloud != nil {
			continue
		}
		if comparison.Base, err = before.Apply(comparison.Base); err != nil {
			return err
		}
	}
	return nil
}

// identityFiles gives the files as a base has them, if there is one. A file that the base lacks is taken to be
// an export made for the run, which holds for both sides.
func (s *Revision) identityFiles(files []iam.File) []iam.File {
	if s == nil || s.isSnapshot() {
		return files
	}
	files = slices.Clone(files)
	for i, f := range files {
		if f.Name == stdinName {
			continue
		}
		if text, err := s.ReadFile(f.Name); err == nil {
			files[i].Text = text
		}
	}
	return files
}
