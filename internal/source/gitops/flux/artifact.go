package flux

import (
	"bytes"
	"cmp"
	"context"
	"io/fs"
	"path"
	"slices"
	"strings"

	"secret-audit/internal/source"
	"secret-audit/internal/source/gitops"
	"secret-audit/internal/source/helm"
	"secret-audit/internal/source/kustomize"
	"secret-audit/internal/source/repo"
)

// An ArtifactGenerator's artifact is never built. A path in it is followed back to the folder that was copied there,
// so that findings point at the files to edit. Whatever else the generator does to that folder is a gap.

// artifactFolder is a folder of an artifact.
type artifactFolder struct {
	// Folder is the one that was last copied there as a whole.
	gitops.Folder
	generator generator
	// path is its path in the artifact, and others is all else that is copied into it.
	path   string
	others []copied
	// isPartial is set where files are excluded from it, or come from a source that cannot be read.
	isPartial bool
	// beside is what is copied to the rest of the artifact, and hasUnreadBeside is set where some of that cannot be read.
	beside          []copied
	hasUnreadBeside bool
}

// findInArtifact follows a path of an artifact back. With no path, it takes the first folder that is copied as a whole.
func findInArtifact(ctx context.Context, o *gitops.Object, ref gitops.Reference, written string) (*artifactFolder, *gitops.Failure) {
	maker := generatorOf(o, ref)
	if maker == nil {
		return nil, errNoCopy
	}
	a := &artifactFolder{generator: readGenerator(maker), path: written}
	var unread *gitops.Failure
	for _, operation := range a.generator.operations(ctx, ref.Name) {
		copies, failure := a.generator.copies(ctx, operation)
		if a.path != "" && !repo.Under(a.path, operation.destination()) && !repo.Under(operation.destination(), a.path) {
			a.beside = append(a.beside, copies...)
			a.hasUnreadBeside = a.hasUnreadBeside || failure != nil
			continue
		}
		unread = cmp.Or(unread, failure)
		for _, c := range copies {
			a.add(c)
		}
	}
	if a.Dir == "" && len(a.others) == 1 && a.others[0].isWholeFolder() {
		// The path holds nothing but one folder. Flux finds no kustomization at the path, and so builds that folder.
		only := a.others[0]
		a.path, a.others = only.to, nil
		a.add(only)
	}
	if a.Dir == "" {
		return nil, cmp.Or(unread, errNoCopy)
	}
	a.isPartial = a.isPartial || unread != nil
	return a, nil
}

func (a *artifactFolder) add(c copied) {
	if a.path == "" && c.source.Tree.IsDir(c.source.Dir) {
		a.path = c.to
	}
	switch {
	case c.Strategy == "Extract":
		a.others = append(a.others, c)
	case repo.Under(c.to, a.path):
		original := c.at(a.path)
		if !original.Tree.IsDir(original.Dir) {
			return
		}
		if a.Dir != "" {
			a.others = append(a.others, copied{source: a.Folder, to: a.path})
		}
		a.Folder = original
		a.isPartial = a.isPartial || c.excludesManifest(original)
	case a.path == "" || repo.Under(a.path, c.to):
		a.others = append(a.others, c)
	default:
		a.beside = append(a.beside, c)
	}
}

// reachesOut reports whether a kustomization of the folder may name a path outside it.
func (a *artifactFolder) reachesOut() (found bool) {
	a.Tree.Walk(a.Dir, func(name string, _ fs.DirEntry) bool {
		found = found || kustomize.IsFile(name) && bytes.Contains(a.Tree.Text(name), []byte(".."))
		return !found
	})
	return found
}

// isMoved reports whether the way from the folder to a copy beside it differs from the way to that copy's original.
func (a *artifactFolder) isMoved(c copied) bool {
	top := strings.Repeat("../", strings.Count(a.path, "/")+1)
	return path.Join(a.Dir, top, c.to) != c.source.Dir
}

// reportRest makes a gap of the ways in which the artifact's folder differs from the one that is read in its place.
func (a *artifactFolder) reportRest(o *gitops.Object) {
	if len(a.others) == 0 && !a.isPartial {
		return
	}
	named := []*gitops.Object{a.generator.Object}
	for _, from := range a.generator.spec.Sources {
		named = append(named, a.generator.Find(from.Reference))
	}
	in := o.Inputs(named...)
	for _, other := range a.others {
		addFiles(in, other.source.Tree, other.source.Dir)
	}
	const why = "its source is an artifact that mixes or filters folders, and one of them was read as it is"
	o.Gap(&gitops.Failure{Why: why}, in)
}

// addFiles adds a file, or all those below a folder.
func addFiles(in *source.Inputs, tree repo.Tree, name string) {
	in.Of(tree.Show(name)).Text(tree.Text(name))
	tree.Walk(name, func(file string, entry fs.DirEntry) bool {
		if !entry.IsDir() {
			in.Of(tree.Show(file)).Text(tree.Text(file))
		}
		return true
	})
}

// folderInArtifact finds the folder that a Kustomization deploys from an artifact.
func folderInArtifact(ctx context.Context, o *gitops.Object, ref gitops.Reference, written string) (gitops.Folder, *gitops.Failure) {
	a, failure := findInArtifact(ctx, o, ref, path.Join(".", path.Clean("/"+written)))
	if failure != nil {
		return gitops.Folder{}, failure
	}
	moved := slices.DeleteFunc(a.beside, func(c copied) bool { return !a.isMoved(c) })
	if (len(moved) > 0 || a.hasUnreadBeside) && a.reachesOut() {
		a.others = append(a.others, moved...)
		a.isPartial = true
	}
	a.reportRest(o)
	return a.Folder, nil
}

// chartInArtifact finds the chart of an artifact, and adds to a release the files that are copied over its values.yaml.
func chartInArtifact(ctx context.Context, o *gitops.Object, ref gitops.Reference, release *helm.Release) (gitops.Folder, *gitops.Failure) {
	a, failure := findInArtifact(ctx, o, ref, "")
	if failure != nil {
		return gitops.Folder{}, failure
	}
	var rest []copied
	for _, c := range a.others {
		if c.to != path.Join(a.path, "values.yaml") {
			rest = append(rest, c)
			continue
		}
		if c.Strategy != "Merge" {
			release.Values = nil
			release.WithoutDefaults = true
		}
		if failure := (gitops.ValuesFile{Folder: c.source, Written: "."}).AddTo(release, false); failure != nil {
			return gitops.Folder{}, failure
		}
	}
	a.others = rest
	a.reportRest(o)
	return a.Folder, nil
}
