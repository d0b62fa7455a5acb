package fetch

import (
	"bytes"
	"compress/gzip"
	"io"
	"io/fs"
	"path"
	"testing/fstest"

	"helm.sh/helm/v4/pkg/chart/loader/archive"
)

// ChartFolder is where the chart lies among the files of an Archive.
const ChartFolder = "chart"

const (
	largestUnpacked = 100 << 20
	mostFiles       = 10_000
)

// Archive is a download: a packed chart, a commit or a file. It is only ever unpacked into memory.
type Archive struct {
	packed []byte
	// tree holds the files of all but a chart, and commit is set for a repository's.
	tree   fs.FS
	commit string
	// pack holds the objects of a commit.
	pack *pack
	// title is its host and path, without what may be a credential.
	title string
	// Submodules are the folders of a commit that belong to other repositories, which are not fetched.
	Submodules []string
	// mayBeStale is set where a cache has answered for a range or a moving tag.
	mayBeStale bool
}

// Packed is the archive itself, which must not be changed.
func (a *Archive) Packed() []byte { return a.packed }

// Sum stands for the archive's content.
func (a *Archive) Sum() string {
	if a.IsCommit() {
		return a.commit
	}
	return sumOf(a.packed)
}

// IsCommit reports whether the download is a commit of a repository.
func (a *Archive) IsCommit() bool { return a.commit != "" }

// content is the files of a commit, a file with a kustomization that lists it, or a chart's folder.
func (a *Archive) content() fs.FS {
	if a.tree != nil {
		return a.tree
	}
	chart, _ := fs.Sub(a.Files(), ChartFolder) // That is a valid path.
	return chart
}

// Files unpacks a chart into ChartFolder.
func (a *Archive) Files() fs.FS {
	files, _ := a.unpack() // It was unpacked without a fault when it was fetched.
	return files
}

func (a *Archive) unpack() (fstest.MapFS, error) {
	unzipped, err := gzip.NewReader(bytes.NewReader(a.packed))
	if err != nil {
		return nil, errNoChart
	}
	// Helm counts the content of files, and so would take any number of empty ones.
	size, _ := io.CopyN(io.Discard, unzipped, largestUnpacked+1) // Helm reports an archive that is broken.
	if size > largestUnpacked {
		return nil, errUnpacked
	}
	loaded, err := archive.LoadArchiveFiles(bytes.NewReader(a.packed))
	if err != nil {
		return nil, errNoChart
	}
	if len(loaded) > mostFiles {
		return nil, errUnpacked
	}
	files := fstest.MapFS{}
	for _, file := range loaded {
		// Helm heeds this file when it packs a chart, and not when it loads a packed one. Here it could hide a template.
		if file.Name != ".helmignore" {
			files[path.Join(ChartFolder, file.Name)] = &fstest.MapFile{Data: file.Data}
		}
	}
	if files[path.Join(ChartFolder, "Chart.yaml")] == nil {
		return nil, errNoChart
	}
	return files, nil
}
