package analysis

import (
	"cmp"
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/inventory"
)

// consumers lists what uses or produces a Secret. A workload stands for its pods.
func consumers(inv *inventory.Inventory, secret ident.Scope) []api.Consumer {
	found := []api.Consumer{}
	for used, c := range inv.Consumers() {
		if used.Name == secret.Name && used.Covers(secret) {
			found = append(found, api.Consumer{Object: c.Object, How: c.How, Container: c.Container, Location: c.Location})
		}
	}
	order := func(a, b api.Consumer) int {
		return cmp.Or(a.Object.Compare(b.Object), cmp.Compare(a.Container, b.Container), cmp.Compare(a.How, b.How))
	}
	slices.SortStableFunc(found, order)
	return slices.CompactFunc(found, func(a, b api.Consumer) bool { return order(a, b) == 0 })
}
