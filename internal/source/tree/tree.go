// Package tree reads a repository as its deployers would: it builds the
// kustomizations that no other includes, renders the charts, and reads the files that remain.
package tree

import (
	"context"
	"io"
	"path"
	"path/filepath"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"secret-audit/internal/ident"
	"secret-audit/internal/source"
	"secret-audit/internal/source/helm"
	"secret-audit/internal/source/kustomize"
	"secret-audit/internal/source/manifest"
	"secret-audit/internal/source/repo"
)

// Reader reads parts of one repository, each at most once.
type Reader struct {
	Tree repo.Tree
	Sink source.Sink
	// Release is how the charts that it finds by itself are rendered.
	Release helm.Release
	// Excluded reports whether a file or folder of a walk, given by the name that reports show, is left out.
	Excluded func(name string) bool

	// Authored takes every file for one that people write, whether or not git tracks it.
	Authored bool

	// Done holds the files, charts and kustomizations that have been read, by their paths on disk:
	// outside git, two trees with different roots may hold the same file. It must not be nil.
	Done map[string]bool

	layers *kustomize.Repository
}

func (r *Reader) kustomizations() *kustomize.Repository {
	if r.layers == nil {
		r.layers = kustomize.NewRepository(r.Tree)
	}
	return r.layers
}

// First reports whether a file, or a folder's rendering, has not been read yet, and marks it as read.
func (r *Reader) First(name string) bool {
	key := filepath.Join(r.Tree.Root, name)
	again := r.Done[key]
	r.Done[key] = true
	return !again
}

// Chart renders a chart.
func (r *Reader) Chart(ctx context.Context, dir string, release helm.Release) {
	if r.First(path.Join(dir, "Chart.yaml")) {
		helm.Render(ctx, r.Tree, dir, release, r.Sink)
	}
}

// Kustomization builds a folder's kustomization or, failing that, its parts.
func (r *Reader) Kustomization(ctx context.Context, dir string) {
	l := r.kustomizations().Layer(dir)
	if l == nil || !r.First(l.File) || !l.Component && r.layers.Build(ctx, dir, r.Sink) {
		return
	}
	for _, gap := range l.Gaps {
		r.Sink.Gap(gap)
	}
	for _, sub := range l.Layers {
		r.Kustomization(ctx, sub)
	}
	r.files(ctx, l.Resources)
}

// Folder reads all that lies under a folder.
func (r *Reader) Folder(ctx context.Context, dir string) {
	if owner, ok := r.chartAround(dir); ok {
		r.Chart(ctx, owner, r.Release)
		return
	}
	found := &walk{Reader: r, claimed: map[string]bool{}}
	found.folder(ctx, dir, 0)
	for _, chart := range found.charts {
		for _, dependency := range helm.LocalDependencies(r.Tree, chart) {
			found.claimed[path.Join(dependency, "Chart.yaml")] = true
		}
	}
	for _, chart := range found.charts {
		if !found.claimed[path.Join(chart, "Chart.yaml")] {
			r.Chart(ctx, chart, r.Release)
		}
	}
	for _, top := range found.tops() {
		r.Kustomization(ctx, top)
	}
	r.files(ctx, slices.DeleteFunc(found.files, func(name string) bool { return found.claimed[name] }))
}

// Part reads the chart or kustomization of which a file is a template, a patch or the like. It is false for any other file.
func (r *Reader) Part(ctx context.Context, name string) bool {
	if owner, ok := r.chartAround(name); ok {
		r.Chart(ctx, owner, r.Release)
		return true
	}
	for dir := name; dir != "."; {
		dir = path.Dir(dir)
		if l := r.kustomizations().Layer(dir); l != nil && (l.File == name || slices.Contains(l.Inputs, name)) {
			r.Kustomization(ctx, dir)
			return true
		}
	}
	return false
}

// chartAround finds the outermost chart that a path is a part of.
func (r *Reader) chartAround(name string) (owner string, found bool) {
	for dir, rest := name, ""; dir != "."; {
		dir, rest = path.Dir(dir), path.Join(path.Base(dir), rest)
		if helm.Owns(rest) && helm.IsChart(r.Tree, dir) {
			owner = dir
			found = true
		}
	}
	return owner, found
}

func (r *Reader) files(ctx context.Context, names []string) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, name := range names {
		if ctx.Err() != nil || !r.First(name) {
			continue
		}
		group.Go(func() error {
			file, err := r.Tree.FS.Open(name)
			if err != nil {
				r.unreadable(name, err)
				return nil
			}
			defer file.Close()
			for _, broken := range Stream(ctx, r.File(name), file, r.Sink) {
				r.Sink.Gap(source.Gap{What: broken.Location.File, Why: broken.Why, Location: broken.Location, Hint: mendHint})
			}
			return nil
		})
	}
	_ = group.Wait() // Every failure has become a gap.
}

const mendHint = "mend it, or list it under exclude in the settings"

func (r *Reader) unreadable(name string, err error) {
	why := source.Cause(err)
	if why == "path escapes from parent" {
		why = "the link leads out of the repository"
	}
	r.Sink.Gap(source.Gap{What: r.Tree.Show(name), Why: why, Location: ident.Location{File: r.Tree.Show(name)}, Hint: mendHint})
}

// File says what a stream is.
type File struct {
	// Name is the one that reports give it.
	Name string
	// Named and Authored are those of source.Origin.
	Named, Authored bool
}

// File describes a file of the tree.
func (r *Reader) File(name string) File {
	return File{Name: r.Tree.Show(name), Authored: r.Authored || r.Tree.Git.Tracks(name)}
}

// Stream hands on the objects of one file, and returns what is wrong with it.
func Stream(ctx context.Context, file File, in io.Reader, sink source.Sink) []*manifest.Error {
	reader := manifest.Reader{File: file.Name, Authored: file.Authored, Warn: sink.Note, Object: func(o source.Object) {
		o.Origin.Named = file.Named
		sink.Object(o)
	}}
	return reader.Read(ctx, in)
}
