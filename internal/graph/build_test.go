package graph_test

import (
	"slices"
	"testing"

	"secret-audit/internal/graph"
	"secret-audit/internal/testutil/synth"
	"secret-audit/internal/testutil/testenv"
)

func BenchmarkBuild(b *testing.B) {
	inv := build(b, slices.Collect(synth.Dumped(synth.Cluster(1000)))).Inventory()
	testenv.Holding(func() any { return graph.Build(inv, graph.Options{}) })(b)
}
