package load

import (
	"bufio"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"secret-audit/internal/model"
	"secret-audit/internal/model/snapshot"
	"secret-audit/internal/source/repo"
)

// LastSnapshot is the name of the latest snapshot in the folder of nightly.
const LastSnapshot = "last" + snapshot.Extension

// snapshotPaths has the path of each cluster's snapshot, by the cluster's name.
type snapshotPaths map[string]string

// SnapshotFile is the name under which a cluster is saved. A context's name may hold anything, as an ARN holds / and :.
func SnapshotFile(cluster string) string {
	return strings.ReplaceAll(url.PathEscape(cluster), ":", "%3A") + snapshot.Extension
}

var snapshotExtensions = []string{snapshot.Extension, ".snap", ".gz"}

// clusterOf undoes SnapshotFile. The folder of nightly names the cluster whose last snapshot it holds.
func clusterOf(path string) string {
	name := filepath.Base(path)
	if name == LastSnapshot {
		return filepath.Base(filepath.Dir(path))
	}
	name = strings.TrimSuffix(name, ".gz")
	if ext := filepath.Ext(name); ext == ".json" || slices.Contains(snapshotExtensions, ext) {
		name = strings.TrimSuffix(name, ext)
	}
	if plain, err := url.PathUnescape(name); err == nil {
		return plain
	}
	return name
}

// findSnapshots takes each file that is named, even one that is not there, and the snapshots below each folder.
// others lists the files that it passed over.
func findSnapshots(dir repo.WorkDir, paths []string) (found snapshotPaths, others []string, err error) {
	found = snapshotPaths{}
	add := func(path string) error {
		name := clusterOf(dir.Abs(path))
		if earlier, taken := found[name]; taken && dir.Resolve(earlier) != dir.Resolve(path) {
			return fmt.Errorf("%s and %s are both named for the cluster %s: rename one of them", earlier, path, name)
		}
		found[name] = path
		return nil
	}
	for _, path := range paths {
		files := []string{path}
		if dir.IsDir(path) {
			var passed []string
			if files, passed, err = snapshotsBelow(os.DirFS(dir.Abs(path)), path); err != nil {
				return nil, nil, err
			}
			others = append(others, passed...)
		}
		for _, file := range files {
			if err := add(file); err != nil {
				return nil, nil, err
			}
		}
	}
	return found, others, nil
}

func snapshotsBelow(folder fs.FS, name string) (files, others []string, err error) {
	err = fs.WalkDir(folder, ".", func(below string, entry fs.DirEntry, err error) error {
		path := filepath.Join(name, below)
		switch {
		case err != nil:
			return FileError{Name: path, Err: err}
		case entry.IsDir():
			// The rest of such a folder is reports, and the snapshots of earlier nights.
			if _, err := fs.Stat(folder, filepath.ToSlash(filepath.Join(below, LastSnapshot))); err == nil {
				files = append(files, filepath.Join(path, LastSnapshot))
				return fs.SkipDir
			}
		case slices.Contains(snapshotExtensions, filepath.Ext(below)):
			files = append(files, path)
		default:
			others = append(others, path)
		}
		return nil
	})
	return files, others, err
}

func readSnapshot(name string, r io.Reader) (*model.Model, error) {
	in, header, err := snapshot.Read(r)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	// A snapshot that was saved again says so already.
	taken := " (snapshot of " + header.Time.UTC().Format(time.DateTime) + " UTC)"
	in.Source = strings.TrimSuffix(in.Source, taken) + taken
	return in, nil
}

func openSnapshot(dir repo.WorkDir, name string) (*model.Model, error) {
	file, err := os.Open(dir.Abs(name))
	if err != nil {
		return nil, FileError{Name: name, Err: err}
	}
	defer file.Close()
	return readSnapshot(name, file)
}

func isSnapshotFile(name string) bool {
	file, err := os.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	return snapshot.Is(bufio.NewReader(file))
}
