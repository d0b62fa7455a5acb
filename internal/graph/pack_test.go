package graph_test

import (
	"slices"
	"testing"

	"secret-audit/internal/graph"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/testutil/synth"
	"secret-audit/internal/testutil/testenv"
)

func BenchmarkPack(b *testing.B) {
	inv := build(b, slices.Collect(synth.Dumped(synth.Cluster(1000)))).Inventory()
	by := func(build func(*inventory.Inventory, graph.Options) *graph.Graph) func(*testing.B) {
		return testenv.Holding(func() any { return build(inv, graph.Options{}) })
	}
	b.Run("packed", by(graph.Build))
	b.Run("unpacked", by(graph.BuildUnpacked))
}
