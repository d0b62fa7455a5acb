package graph

import (
	"cmp"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
)

// The first step of a chain of `impact` starts from the pod, workload, node or Secret that was taken over, and needs no right.
var compromise = &Route{
	Name:           api.Compromise,
	Level:          direct,
	Phrases:        enteringPod("runs code in {pod}"),
	NeedsNoRequest: true,
	KeepsNoToken:   true,
	EdgesLast:      addIntruder,
}

// These forms are not in the list of routes, since addIntruder adds their edges too.
var (
	hasSecret       = &Route{Name: api.Compromise, Phrases: Phrases{Reads: "reads"}}
	hasControlPlane = &Route{Name: api.Compromise, Phrases: Phrases{Action: "is root beside etcd or the API server", Reads: "reads"}}
)

// addIntruder adds a vertex for whoever has taken over an object.
func addIntruder(b *builder, route *Route) {
	id := b.opts.Compromised
	if id == (ident.Object{}) {
		return
	}
	v := b.newVertex()
	b.intruder = v
	switch id.Kind {
	case kinds.Secret:
		v.edges = append(v.edges, edge{to: b.secrets(id.Namespace, id.Name), use: &use{route: hasSecret}})
	case kinds.Node:
		v.edges = append(v.edges, edge{to: b.principalOf(ident.Node(id.Name)).vertex, member: true})
		if b.workloads.controlPlane[id.Name] {
			v.edges = append(v.edges, edge{to: b.secrets("", ""), use: &use{route: hasControlPlane}})
		}
	default:
		for _, w := range b.inv.PodsOf(id) {
			b.intrude(&use{route: route}, w, entering(id))
		}
	}
}

// intrude gives more than an exec does. It is not known which container was taken, so those that have ended count too.
func (b *builder) intrude(inside *use, w *inventory.Workload, d *detail) {
	set := &podSet{Workload: w, detail: d, accountForms: inventory.Find(b.inv.Accounts, w.Account().Object())}
	if len(w.Pods) == 0 {
		set.nodes = nodesOf(w)
	}
	for _, pod := range w.Pods {
		if d.object.Kind != kinds.Pod || d.object.Name == pod.Name {
			set.nodes = append(set.nodes, cmp.Or(pod.Node, ident.AnyNode.Name))
		}
	}
	targets := []*vertex{b.enter(set, asProcess)}
	for _, u := range w.Spec.Uses {
		if u.Kind == kinds.Secret && u.Name != ident.Any && u.InContainer() {
			targets = append(targets, b.secrets(w.ID.Namespace, u.Name))
		}
	}
	for _, to := range targets {
		b.intruder.edges = append(b.intruder.edges, edge{to: to, use: inside, detail: d})
	}
}
