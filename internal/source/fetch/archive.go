package fetch

import (
	"bytes"
	"compress/gzip"
	"io"
	"io/fs"
	"path"
	"testing/fstest"

	"helm.sh/helm/v4/pkg/chart/loader/archive"

	"secret-audit/internal/api"
)

// Folder is where the chart lies among the files of an Archive.
const Folder = "chart"

const (
	largestUnpacked = 100 << 20
	mostFiles       = 10_000
)

// Files is a file system in memory.
type Files = fstest.MapFS

// Archive is a download: a packed chart, a commit or a file. It is only ever unpacked into memory.
type Archive struct {
	packed []byte
	// tree holds the files of all but a chart, and commit is set for a repository's.
	tree   fs.FS
	commit string
	// Title is its host and path, without what may be a credential.
	Title string
	// Submodules are the folders of a commit that belong to other repositories, which are not fetched.
	Submodules []string
	// MayBeStale is set where a cache has answered for a range or a moving tag.
	MayBeStale bool
}

// StaleGap is the gap of an input that holds an Archive with MayBeStale set.
func StaleGap() api.Gap {
	return api.Gap{
		What:      "newer versions of cached downloads",
		Reason:    api.Stale,
		Why:       "a range of versions, a branch or a moving tag was taken from a cache, and its source may have a newer one",
		Hint:      "pass --fetch where the source can be reached, or pin the version",
		Tolerated: true,
	}
}

// Packed is the archive itself, which must not be changed.
func (a *Archive) Packed() []byte { return a.packed }

// Sum stands for the archive's content.
func (a *Archive) Sum() string {
	if a.commit != "" {
		return a.commit
	}
	return sumOf(a.packed)
}

// Tree is the files of a commit, a file with a kustomization that lists it, or a chart's folder.
func (a *Archive) Tree() fs.FS {
	if a.tree != nil {
		return a.tree
	}
	files, _ := a.unpack()            // It was unpacked when it was fetched.
	chart, _ := fs.Sub(files, Folder) // That is a valid path.
	return chart
}

// Files unpacks the chart into Folder.
func (a *Archive) Files() (Files, *Failure) {
	files, err := a.unpack()
	if err != nil {
		return nil, &Failure{Why: "its chart cannot be unpacked: " + string(faultOf(err)), Hint: "delete it from the cache"}
	}
	return files, nil
}

func (a *Archive) unpack() (Files, error) {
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
	files := Files{}
	for _, file := range loaded {
		// Helm heeds this file when it packs a chart, and not when it loads a packed one. Here it could hide a template.
		if file.Name != ".helmignore" {
			files[path.Join(Folder, file.Name)] = &fstest.MapFile{Data: file.Data}
		}
	}
	if files[path.Join(Folder, "Chart.yaml")] == nil {
		return nil, errNoChart
	}
	return files, nil
}
