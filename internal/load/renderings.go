package load

import (
	"context"
	"path/filepath"
	"slices"

	"secret-audit/internal/source"
	"secret-audit/internal/source/repo"
	"secret-audit/internal/source/sandbox"
)

// openRenderings gives a base that is a commit what earlier runs have left in --cache. Without that flag nothing is kept.
// The cache changes no answer, so a run goes on without it.
func (l *loader) openRenderings(ctx context.Context, base *Revision) {
	if l.Cache == "" || base.commit == nil {
		return
	}
	if leadsThrough(l.Dir, l.Cache, base.root) {
		l.Progress.Say("No rendering is kept in " + l.Cache + ": it lies in the repository, where a change could plant one.")
		return
	}
	var err error
	base.renderingsOf = base.root
	base.renderings, err = sandbox.OpenStore(filepath.Join(l.Dir.Abs(l.Cache), "renderings"), base.commit.RootTrees(ctx))
	if err != nil {
		l.Progress.Say("No rendering is kept in " + l.Cache + ": " + source.Cause(err) + ".")
	}
}

// leadsThrough reports whether any step of a path is taken within a folder. A change can make a link of any such step.
func leadsThrough(dir repo.WorkDir, name, folder string) bool {
	for at := filepath.Clean(dir.Abs(name)); at != filepath.Dir(at); at = filepath.Dir(at) {
		if _, isWithin := repo.Within(folder, dir.Resolve(at)); isWithin {
			return true
		}
	}
	return false
}

// comeFromOneRepository reports whether all that is rendered comes from the repository whose renderings are kept. A value
// from elsewhere may be a password that the readers of that repository must not be able to guess at.
func (f *Files) comeFromOneRepository(revision *Revision) bool {
	isElsewhere := func(name string) bool {
		root, _ := repo.GitRoot(revision.dir.Resolve(name))
		return root != revision.renderingsOf
	}
	return len(f.Release.Set) == 0 && !slices.ContainsFunc(slices.Concat(f.Names(), f.Values), isElsewhere)
}
