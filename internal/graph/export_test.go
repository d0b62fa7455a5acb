package graph

import "secret-audit/internal/inventory"

// BuildUnpacked is Build without pack.
func BuildUnpacked(inv *inventory.Inventory, opts Options) *Graph {
	b := newBuilder(inv, opts)
	b.addEdges(opts)
	return b.finish(opts)
}
