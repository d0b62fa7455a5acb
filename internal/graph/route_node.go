package graph

import (
	"slices"

	"secret-audit/internal/ident"
	"secret-audit/internal/result"
)

var (
	nodeRoute = &route{name: result.Node, level: indirect}
)

// addNodes follows the node authorizer: a node may fetch what its pods name until they
// are deleted, finished or not. It gets nothing for a mirror pod, which it writes itself.
func (b *builder) addNodes() {
	hosting := &use{route: nodeRoute}
	for _, node := range b.identities {
		if node.Kind != ident.KindNode {
			continue
		}
		h := b.principals[node]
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
