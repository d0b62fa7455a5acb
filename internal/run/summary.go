package run

import (
	"slices"

	"secret-audit/internal/expected"
	"secret-audit/internal/graph"
	"secret-audit/internal/ident"
	"secret-audit/internal/result"
)

func (c *cluster) namespaces() []string {
	return slices.DeleteFunc(c.Head.Inventory.NamespaceNames(), func(name string) bool { return !c.within(name) })
}

// count adds the cluster to the report's summary.
func (c *cluster) count(g *graph.Graph, meant *expected.Access) {
	inv, summary := c.Head.Inventory, &c.report.Summary
	summary.Objects += inv.Objects
	summary.Namespaces += len(c.namespaces())
	for i := range inv.Secrets {
		if id := inv.Secrets[i].ID; c.within(id.Namespace) && (i == 0 || inv.Secrets[i-1].ID != id) {
			summary.Secrets++
		}
	}
	asked := g.Set(c.Asked())
	for _, subject := range g.Subjects() {
		reach := g.BoundReach(subject, result.Indirect)
		if !reach.Intersect(asked).Empty() {
			summary.Readers++
			if reach.Intersect(asked).Minus(meant.Of(subject)).Empty() {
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
