package graph

import (
	"slices"

	"secret-audit/internal/ident"
)

var (
	nodeRoute = &route{name: "node", level: indirect, action: entering("hosts"), reads: "fetches", becomes: "requests the token of"}
	// anyNode is the node of the pods that have none yet.
	anyNode = ident.Node(ident.Any)
)

// addNodes follows the node authorizer: a node may fetch what its pods name until they
// are deleted, finished or not. It gets nothing for a mirror pod, which it writes itself.
func (b *builder) addNodes() {
	hosting := &use{route: nodeRoute}
	for _, node := range b.identities {
		if node.Kind != ident.KindNode {
			continue
		}
		h := b.holders[node]
		h.edges = slices.Grow(h.edges, len(b.workloads.onNode[node.Name]))
		for _, set := range b.workloads.onNode[node.Name] {
			if !set.Mirror {
				h.link(b.enter(set, asKubelet), set.detail)
				e := &h.edges[len(h.edges)-1]
				e.use = hosting
				e.builtin = true
				e.level = max(e.level, indirect)
			}
		}
	}
}
