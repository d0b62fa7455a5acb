package gitops

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"secret-audit/internal/source"
	"secret-audit/internal/source/helm"
	"secret-audit/internal/source/repo"
	"secret-audit/internal/util/redact"
)

// Folder is a folder that an object deploys.
type Folder struct {
	Tree repo.Tree
	// Root is the root of the repository or the chart that Dir lies in.
	Root, Dir string
	// chart is set for a remote chart, which has a Tree of its own.
	chart *remoteChart
}

// File is the path of a file that is named from the folder, or from the root if it starts with a slash. It cannot lead above the root.
func (f Folder) File(written string) string {
	within := strings.TrimPrefix(f.Dir, f.Root+"/")
	if f.Dir == f.Root || path.IsAbs(written) {
		within = ""
	}
	return path.Join(f.Root, path.Join("/", within, written))
}

// ValuesFile is a values file as a deployer names it.
type ValuesFile struct {
	Folder  Folder
	Written string
}

// Path is the file's path in its tree.
func (v ValuesFile) Path() string { return v.Folder.File(v.Written) }

// Missing is the failure of a file that is not there.
func (v ValuesFile) Missing() *Failure {
	return &Failure{Why: "its values file " + redact.Path(v.Written) + " is not in this repository"}
}

// AddTo adds the file to a release's values.
func (v ValuesFile) AddTo(release *helm.Release, ignoreMissing bool) *Failure {
	tree := v.Folder.Tree
	switch isMissing := !tree.Exists(v.Path()); {
	case strings.Contains(v.Written, "://"), isMissing && !ignoreMissing:
		return v.Missing()
	case isMissing:
		return nil
	}
	text, err := source.ReadText(tree.FS, v.Path())
	if err != nil {
		return &Failure{Why: "its values file " + redact.Path(v.Written) + " cannot be read"}
	}
	release.Values = append(slices.Clip(release.Values), helm.ValuesFile{Name: tree.Show(v.Path()), Text: text})
	return nil
}

// Glob lists what a doublestar pattern matches, in that library's order. The pattern is named as for File,
// and each match is named from the root.
func (f Folder) Glob(pattern string) ([]string, *Failure) {
	root, err := fs.Sub(f.Tree.FS, f.Root)
	var matches []string
	if err == nil {
		fromRoot := Folder{Root: ".", Dir: path.Join(".", strings.TrimPrefix(f.Dir+"/", f.Root+"/"))}.File(pattern)
		matches, err = doublestar.Glob(&boundedFS{FS: root}, fromRoot, doublestar.WithFailOnIOErrors())
	}
	if err != nil {
		return nil, &Failure{Why: "its pattern " + redact.Path(pattern) + " is not valid, or leads through folders that cannot be listed", Hint: "correct it"}
	}
	for i := range matches {
		matches[i] = "/" + matches[i]
	}
	return matches, nil
}

// boundedFS lists only so many folders, since ** follows links, which may form a loop.
type boundedFS struct {
	fs.FS
	listed int
}

// ReadDir implements fs.ReadDirFS.
func (b *boundedFS) ReadDir(name string) ([]fs.DirEntry, error) {
	const mostFolders = 100_000
	b.listed++
	if b.listed > mostFolders {
		return nil, fs.ErrInvalid
	}
	return fs.ReadDir(b.FS, name)
}

// Stat implements fs.StatFS. A link that leads nowhere, or out of the tree, matches nothing.
func (b *boundedFS) Stat(name string) (fs.FileInfo, error) {
	info, err := fs.Stat(b.FS, name)
	if err != nil {
		return nil, fs.ErrNotExist
	}
	return info, nil
}
