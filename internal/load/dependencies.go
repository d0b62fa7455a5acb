package load

import (
	"context"
	"io/fs"
	"os"
	"path"
	"slices"

	"secret-audit/internal/source/helm"
	"secret-audit/internal/source/repo"
)

// shareDependencies evens out what `helm dependency build` has left in the work tree. Git ignores it, so
// no commit has it, and all that it grants would seem new. Either both sides get it or neither does.
func shareDependencies(ctx context.Context, head, base *Revision) {
	if base == nil || base.commit == nil || head.commit != nil {
		return
	}
	disk := repo.Tree{FS: os.DirFS(base.root), Git: head.tracker.In(ctx, base.root)}
	for _, file := range base.commit.Named("Chart.yaml") {
		shareOfChart(head, base, disk, path.Dir(file))
	}
}

func shareOfChart(head, base *Revision, disk repo.Tree, dir string) {
	commit := repo.Tree{FS: base.commit}
	entries, _ := fs.ReadDir(disk.FS, path.Join(dir, "charts")) // Most charts have none.
	for _, entry := range entries {
		name, dependency := path.Join(dir, "charts", entry.Name()), helm.DependencyName(entry.Name())
		if !disk.Git.Ignores(name) || holdsDependency(commit, dir, dependency) {
			continue
		}
		now := helm.Pins(disk, dir)[dependency]
		was, declared := helm.Pins(commit, dir)[dependency]
		switch {
		case now.Local && was.Local:
			// Both sides render it from its source, which the change may edit.
			head.hideDependency(base.root, name)
		case now == was:
			base.commit.Borrow(name)
		case declared:
			head.hideDependency(base.root, name)
			head.notes = append(head.notes, "Git ignores "+name+", and the base asks for another version, so neither side was rendered with it.")
		}
	}
}

// holdsDependency reports whether a commit has a dependency in any version.
func holdsDependency(commit repo.Tree, dir, dependency string) bool {
	entries, _ := fs.ReadDir(commit.FS, path.Join(dir, "charts")) // It may have none.
	return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return helm.DependencyName(e.Name()) == dependency })
}

func (s *Revision) hideDependency(root, name string) {
	s.root = root
	s.hiddenDependencies = append(s.hiddenDependencies, name)
}

// filteredFS is a tree on disk whose folders do not list some paths.
type filteredFS struct {
	fs.FS
	names []string
}

// ReadDir implements fs.ReadDirFS.
func (w filteredFS) ReadDir(dir string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(w.FS, dir)
	return slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return slices.Contains(w.names, path.Join(dir, e.Name())) }), err
}

// Stat implements fs.StatFS. Without it, a pipe would be opened.
func (w filteredFS) Stat(name string) (fs.FileInfo, error) { return fs.Stat(w.FS, name) }

// Lstat implements fs.ReadLinkFS.
func (w filteredFS) Lstat(name string) (fs.FileInfo, error) { return fs.Lstat(w.FS, name) }

// ReadLink implements fs.ReadLinkFS.
func (w filteredFS) ReadLink(name string) (string, error) { return fs.ReadLink(w.FS, name) }
