package analysis

import (
	"slices"

	"secret-audit/internal/allowlist"
	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
)

func (c *cluster) namespaces() []string {
	return slices.DeleteFunc(c.Head.Inventory.NamespaceNames(), func(name string) bool { return !c.Within(name) })
}

// count adds the cluster to the report's summary.
func (c *cluster) count(g *graph.Graph, allowed *allowlist.Access) {
	inv, summary := c.Head.Inventory, &c.report.Summary
	summary.Objects += inv.Objects
	summary.Namespaces += len(c.namespaces())
	for i := range inv.Secrets {
		if id := inv.Secrets[i].ID; c.Within(id.Namespace) && (i == 0 || inv.Secrets[i-1].ID != id) {
			summary.Secrets++
		}
	}
	asked := g.Set(c.Asked())
	for _, subject := range g.Subjects() {
		reach := g.ReachByOwnBindings(subject, api.Indirect)
		if !reach.Intersect(asked).Empty() {
			summary.Readers++
			if reach.Intersect(asked).Minus(allowed.Accepted(subject)).Empty() {
				summary.ExpectedReaders++
			}
		}
		if reach.Has(ident.Everything) {
			summary.ClusterWideReaders++
		}
		if !g.ConditionalReach(subject).Intersect(asked).Empty() {
			summary.ConditionalReaders++
		}
	}
}
