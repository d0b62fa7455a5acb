package diff

import (
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
	"secret-audit/internal/model/addons/installed"
	"secret-audit/internal/model/inventory"
)

// UnknownReach gives a gap for each way to Secrets that a change opens without granting anything to a subject of the
// repository. No comparison of subjects' access can show these.
func UnknownReach(head, base *graph.Graph) []api.Gap {
	return slices.Concat(newHostAccess(head, base), newOpenStores(head, base))
}

// newHostAccess has the workloads that start to reach their nodes. One that only moves to another namespace is not among them.
func newHostAccess(head, base *graph.Graph) []api.Gap {
	workloads, earlier := head.Inventory().Workloads, base.Inventory().Workloads
	nameOf := func(id ident.Object) ident.Object { return ident.Object{Kind: id.Kind, Name: id.Name} }
	before := map[ident.Object]bool{}
	// gone counts, by kind and name, those that the head no longer has in their namespace. Each may have moved once.
	gone := map[ident.Object]int{}
	for i := range earlier {
		w := &earlier[i]
		if !mayTakeNode(base, w) || before[w.ID] {
			continue
		}
		before[w.ID] = true
		if len(inventory.Find(workloads, w.ID)) == 0 {
			gone[nameOf(w.ID)]++
		}
	}
	var gaps []api.Gap
	for i := range workloads {
		w := &workloads[i]
		if !mayTakeNode(head, w) || !w.Spec.HostBy.Surely() || before[w.ID] {
			continue
		}
		if hasMoved := gone[nameOf(w.ID)] > 0 && len(inventory.Find(earlier, w.ID)) == 0; hasMoved {
			gone[nameOf(w.ID)]--
			before[w.ID] = true
			continue
		}
		gaps = append(gaps, api.Gap{
			Digest:   DigestOf([]string{w.ID.String(), string(w.Spec.HostBy)}),
			Status:   api.New,
			What:     w.ID.String(),
			Reason:   api.UnknownReach,
			Why:      "its " + string(w.Spec.HostBy) + " gives it its node, and so the Secrets of whichever pods run there",
			Hint:     "take that from it, unless it is an agent that must reach its node",
			Location: w.Location,
		})
	}
	return gaps
}

// mayTakeNode also holds for a workload of an earlier snapshot, which says that it reaches its node and not by what.
func mayTakeNode(g *graph.Graph, w *inventory.Workload) bool {
	if w.Spec == nil || g.EnforcesPodSecurity(w.ID.Namespace) {
		return false
	}
	return w.Spec.HostBy.Surely() || w.Spec.Host && w.Spec.HostBy == ""
}

// newOpenStores has the stores that start to serve every namespace, or to serve other Secrets to all of them.
func newOpenStores(head, base *graph.Graph) []api.Gap {
	before := base.Addons().OpenStores()
	var gaps []api.Gap
	for _, store := range head.Addons().OpenStores() {
		isSame := func(old installed.OpenStore) bool {
			return old.ID == store.ID && slices.Equal(old.Serves, store.Serves)
		}
		if slices.ContainsFunc(before, isSame) {
			continue
		}
		gaps = append(gaps, api.Gap{
			Digest:   DigestOf(append([]string{store.ID.String()}, store.Serves...)),
			Status:   api.New,
			What:     store.ID.String(),
			Reason:   api.UnknownReach,
			Why:      "it now serves every namespace, or serves other Secrets to all of them, and the input may not show who can ask for those",
			Hint:     "give it conditions that list the namespaces which may use it",
			Location: store.Location,
		})
	}
	return gaps
}
