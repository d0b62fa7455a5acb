package tree

import (
	"context"
	"path"
	"slices"

	"secret-audit/internal/source"
	"secret-audit/internal/source/helm"
	"secret-audit/internal/source/kustomize"
	"secret-audit/internal/source/named"
)

// renderer implements gitops.Renderer. Unlike a Reader, it renders a part as often as it is asked to.
type renderer struct {
	*Reader
	rendered source.Batches
	files    *named.Finder
}

func (d *renderer) Finder() *named.Finder {
	if d.files == nil {
		d.files = d.finder()
	}
	return d.files
}

func (d *renderer) once(key any, sink source.Sink, render func(*Reader)) {
	d.rendered.Once(key, func(batch source.Sink) { render(d.into(batch)) }).To(sink)
}

func (d *renderer) Chart(ctx context.Context, dir string, release helm.Release, sink source.Sink) {
	d.once([]any{dir, release}, sink, func(r *Reader) {
		r.mark(read, path.Join(dir, "Chart.yaml"))
		r.render(ctx, dir, release)
		// The deployer's own values are searched where it holds them.
		r.chartValues(dir, slices.DeleteFunc(slices.Clone(release.Values), func(f helm.ValuesFile) bool { return f.Inline }))
	})
}

func (d *renderer) Kustomization(ctx context.Context, dir string, changes kustomize.Changes, sink source.Sink) {
	d.once([]any{dir, changes}, sink, func(r *Reader) {
		top := r.layers.Changed(dir, changes)
		stack := r.layers.StackOf(top)
		for _, l := range stack {
			r.claim(l)
			r.layerValues(l)
			r.mark(read, append([]string{l.File}, l.Resources...)...)
		}
		if r.build(ctx, top) {
			return
		}
		for _, l := range r.layers.StackOf(top) { // The build has added what it fetched.
			r.layers.Unbuilt(ctx, l, r.Sink)
			d.Files(ctx, l.Resources, r.Sink)
		}
	})
}

func (d *renderer) Patched(ctx context.Context, objects []source.Object, changes kustomize.Changes, sink source.Sink) bool {
	return d.kustomizations().Patched(ctx, objects, changes, sink)
}

func (d *renderer) Files(ctx context.Context, names []string, sink source.Sink) {
	r := d.into(sink)
	for _, name := range names {
		r.mark(read, name)
		r.file(ctx, file{name: name})
	}
}
