package gitops

import (
	"io/fs"
	"path"
	"slices"
	"strings"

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

// AddValues adds to a release's values the files that a name or a pattern matches.
func (f Folder) AddValues(release *helm.Release, written string, ignoreMissing bool) *Failure {
	matches, _ := fs.Glob(f.Tree.FS, f.File(written)) // A broken pattern matches nothing.
	if strings.Contains(written, "://") || len(matches) == 0 && !ignoreMissing {
		return &Failure{Why: "its values file " + redact.Path(written) + " is not in this repository"}
	}
	for _, name := range matches {
		text, err := source.ReadText(f.Tree.FS, name)
		if err != nil {
			return &Failure{Why: "its values file " + redact.Path(written) + " cannot be read"}
		}
		release.Values = append(slices.Clip(release.Values), helm.ValuesFile{Name: f.Tree.Show(name), Text: text})
	}
	return nil
}
