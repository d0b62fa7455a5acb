package graph_test

import (
	"slices"
	"testing"

	"secret-audit/internal/graph"
	"secret-audit/internal/testutil/synth"
	"secret-audit/internal/testutil/testenv"
)

// BenchmarkHeld reports the memory that a finished graph holds on to.
func BenchmarkHeld(b *testing.B) {
	inv := build(b, slices.Collect(synth.Dumped(synth.Cluster(1000)))).Inventory()
	testenv.Holding(func() any { return graph.Build(inv, graph.Options{}) })(b)
}
