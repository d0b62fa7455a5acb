package graph

import (
	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/kinds"
)

var (
	nodeProxyRoute = &route{name: api.NodeProxy, level: indirect}
	// The kubelet authorizes a WebSocket exec as a get, in every version.
	proxyNodes = permissionTo("get create", "", "nodes/proxy").onCluster()
)

func (b *builder) nodeProxy(who *principal) {
	for _, r := range who.own(proxyNodes) {
		if r.name == "" {
			who.add(nodeProxyRoute, r, b.pods("", "", asProcess), nil)
		} else {
			who.add(nodeProxyRoute, r, b.podsOn(r.name), nil)
		}
	}
}

func (b *builder) podsOn(node string) *vertex {
	return b.hub(hubKey{"pods on", "", node}, func(v *vertex) {
		for _, set := range b.workloads.onNode[node] {
			if !set.Finished {
				v.link(b.enter(set, asProcess), set.detail)
			}
		}
		if node != ident.AnyNode.Name {
			v.link(b.podsOn(ident.AnyNode.Name), whenAbout(api.PodPlacedOnNode, ident.Object{Kind: kinds.Node, Name: node}))
		}
	})
}
