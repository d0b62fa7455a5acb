package graph

import (
	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/kinds"
)

var proxyNodes = permissionTo("get create", "", "nodes/proxy").onCluster()

// A node's proxy gives an exec into every pod of that node. The kubelet authorizes a WebSocket exec as a get, in every version.
//
// To close it, give monitoring `nodes/metrics`, `nodes/stats` or `nodes/pods`.
var nodeProxy = &Route{
	Name:        api.NodeProxy,
	Level:       indirect,
	Permissions: []*permission{proxyNodes},
	Phrases:     enteringPod("has a kubelet run commands in {pod}"),
	Log:         &LogAction{Name: "node-proxy", Requests: []*permission{proxyNodes.withVerbs("*")}, Gives: GivesNode},
	LeadsTo: func(b *builder, r right) *vertex {
		if r.name == "" {
			return b.pods("", "", asProcess)
		}
		return b.podsOn(r.name)
	},
}

func (b *builder) podsOn(node string) *vertex {
	return b.hub(hubKey{"pods on", "", node}, func(v *vertex) {
		for _, set := range b.workloads.onNode[node] {
			if !set.Finished {
				v.link(b.enter(set, asProcess), set.detail)
			}
		}
		if node != ident.AnyNode.Name {
			v.link(b.podsOn(ident.AnyNode.Name), whenAbout("the pod is placed on node {name}", ident.Object{Kind: kinds.Node, Name: node}))
		}
	})
}
