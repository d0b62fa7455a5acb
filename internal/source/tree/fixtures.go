package tree

import (
	"context"
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/source"
)

// By Go's custom, such a folder holds the inputs of tests, which are often broken on purpose.
const fixtureFolder = "testdata"

// fixtures reads what is left of the walk's testdata folders. Whatever deploys or includes a part of them has read it by now, with its gaps.
func (r *Reader) fixtures(ctx context.Context, outer *walk, tops []string) {
	if len(outer.fixtures) == 0 {
		return
	}
	included := map[string]bool{}
	for _, top := range tops {
		for _, l := range r.layers.Stack(top) {
			included[l.Dir] = true
		}
	}
	for _, dir := range outer.fixtures {
		lenient := r.into(gapless{Sink: r.Sink, folder: r.Tree.Show(dir.path)})
		found := &walk{Reader: lenient, visited: outer.visited, inFixtures: true}
		found.all(ctx, dir)
		left := slices.DeleteFunc(found.kustomized, func(dir string) bool { return included[dir] })
		for _, top := range lenient.tops(left) {
			lenient.Kustomization(ctx, top)
		}
		lenient.outsideCharts(ctx, found)
		lenient.chartsAndRest(ctx, found)
	}
}

// gapless makes one note of a folder's gaps.
type gapless struct {
	source.Sink
	folder string
}

func (s gapless) Object(o source.Object) {
	o.Origin.Fixture = true
	s.Sink.Object(o)
}

func (s gapless) Gap(api.Gap) {
	s.Note("Parts of " + s.folder + " could not be read. They are taken for the inputs of tests, and are no gap.")
}
