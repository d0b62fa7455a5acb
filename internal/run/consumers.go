package run

import (
	"cmp"
	"slices"

	"secret-audit/internal/ident"
	"secret-audit/internal/inventory"
	"secret-audit/internal/kinds"
	"secret-audit/internal/result"
)

// consumers lists what uses or produces a Secret. A workload stands for its pods.
func consumers(inv *inventory.Inventory, secret ident.Scope) []result.Consumer {
	found, owners := []result.Consumer{}, inv.Owners()
	for i := range inv.Workloads {
		w := &inv.Workloads[i]
		for _, use := range w.Spec.Uses {
			if w.ID.Namespace == secret.Namespace && use.Kind == kinds.Secret && use.Name == secret.Name && !w.Finished {
				found = append(found, result.Consumer{Object: owners.Editable(w.ID, w.Owner), How: use.How, Container: use.Container, Location: use.Location})
			}
		}
	}
	for _, link := range inv.Links {
		if link.Secret.Name == secret.Name && link.Secret.Covers(secret) {
			found = append(found, result.Consumer{Object: link.ID, How: link.How, Location: link.Location})
		}
	}
	order := func(a, b result.Consumer) int {
		return cmp.Or(a.Object.Compare(b.Object), cmp.Compare(a.Container, b.Container), cmp.Compare(a.How, b.How))
	}
	slices.SortStableFunc(found, order)
	return slices.CompactFunc(found, func(a, b result.Consumer) bool { return order(a, b) == 0 })
}
