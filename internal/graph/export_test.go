package graph

import "secret-audit/internal/model/inventory"

// BuildUnpacked is Build without its packer.
func BuildUnpacked(inv *inventory.Inventory, opts Options) *Graph {
	b := newBuilder(inv, opts)
	b.pack = nil
	b.addEdges()
	return b.finish()
}
