package kustomize

import (
	"cmp"
	"context"
	"path"
	"slices"

	"sigs.k8s.io/kustomize/api/types"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/source"
	"secret-audit/internal/source/fetch"
	"secret-audit/internal/source/manifest"
	"secret-audit/internal/source/repo"
)

// remotePart is an entry that is a gap until it is fetched, which is not before its layer is built.
type remotePart struct {
	// gap is its index among the layer's gaps, and line the one that picks its version.
	gap, line int
	// name tells the part from the layer's others, in the same way on both sides of a gate.
	name     string
	readings []fetch.Item
	// add puts the download into the layer, or says why it cannot.
	add func(f *filter, download fetch.Mounted) *fetch.Failure
}

func (l *Layer) resources() *[]string  { return &l.spec.Resources }
func (l *Layer) components() *[]string { return &l.spec.Components }

// parts keeps the entries of a field that can be had now, and awaits the remote ones.
func (f *filter) parts(entries []string, field func(*Layer) *[]string) []string {
	var kept []string
	for _, entry := range entries {
		switch {
		case f.resource(&entry):
			kept = append(kept, entry)
		case f.isRemote(entry):
			f.awaitBase(entry, field, len(kept))
		}
	}
	return kept
}

func (f *filter) awaitBase(address string, field func(*Layer) *[]string, position int) {
	readings, within := fetch.ParseResource(address)
	f.awaited = append(f.awaited, remotePart{
		gap: len(f.gaps) - 1, line: lineOf(f.root, address), readings: readings,
		add: func(f *filter, download fetch.Mounted) *fetch.Failure {
			dir := download.Root
			if download.IsCommit() {
				dir = f.tree.Real(path.Join(dir, within))
			}
			if f.repository.Layer(dir) == nil {
				return &fetch.Failure{Why: "its repository has no kustomization at that path", Hint: "correct the entry"}
			}
			list := field(f.Layer)
			*list = slices.Insert(slices.Clone(*list), position, f.relative(dir))
			f.Layers = append(slices.Clip(f.Layers), dir)
			return nil
		},
	})
}

func (f *filter) awaitChart(index int, chart types.HelmChart) {
	line := lineOf(f.root, chart.Name)
	if entries := f.entries("helmCharts"); index < len(entries) {
		line = cmp.Or(manifest.Field(entries[index], "version"), entries[index]).Line
	}
	f.awaited = append(f.awaited, remotePart{
		gap: len(f.gaps) - 1, line: line, name: " " + chart.Name,
		readings: []fetch.Item{fetch.Chart{Repository: chart.Repo, Name: chart.Name, Version: chart.Version}},
		add: func(f *filter, download fetch.Mounted) *fetch.Failure {
			f.charts = append(slices.Clip(f.charts), vendoredChart{HelmChart: chart, dir: download.Root})
			return nil
		},
	})
}

// fetchParts asks for the remote parts of a layer and of all that it includes, and then for theirs.
func (r *Repository) fetchParts(ctx context.Context, top *Layer, sink source.Sink) {
	for more := r.Fetcher != nil; more; {
		more = false
		for _, l := range r.StackOf(top) {
			// The last goes first, so that the indexes of the others hold.
			for _, part := range slices.Backward(l.awaited) {
				more = true
				l.settle(part.gap, r.fetchPart(ctx, l, part, sink))
			}
			l.awaited = nil
		}
	}
}

func (r *Repository) fetchPart(ctx context.Context, l *Layer, part remotePart, sink source.Sink) *fetch.Failure {
	at := ident.Location{File: r.tree.Show(l.File), Line: part.line}
	client := fetch.Client{Name: r.tree.Plain(at.File) + part.name, Sink: sink}
	download, failure := r.Fetcher.Secondhand(repo.MountOf(l.Dir) != "").Mount(ctx, client, r.tree, at, part.readings...)
	if failure != nil {
		return failure
	}
	return part.add(&filter{Layer: l, repository: r}, download)
}

// settle drops the gap of a part that was fetched, or has it say why the part was not.
func (l *Layer) settle(index int, failure *fetch.Failure) {
	switch gap := &l.gaps[index]; failure {
	case nil:
		l.gaps = slices.Delete(l.gaps, index, index+1)
	case fetch.NotFetched:
		gap.Hint = "pass --fetch, or " + gap.Hint
	default:
		gap.Why = failure.Why
		gap.Hint = failure.Hint
	}
}
