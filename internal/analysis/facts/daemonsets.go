package facts

import (
	"slices"

	"secret-audit/internal/api/ident"
)

// daemonSets lists the DaemonSets of each account. A pod stands for a DaemonSet that the input does not hold.
func (c Cluster) daemonSets() map[ident.Subject][]ident.Object {
	all := map[ident.Subject][]ident.Object{}
	for i := range c.Inventory.Workloads {
		w := &c.Inventory.Workloads[i]
		for _, id := range []ident.Object{w.ID, w.Owner} {
			if id.Kind != "DaemonSet" || w.Finished {
				continue
			}
			if account := ident.Account(w.ID.Namespace, w.Spec.Account); !slices.Contains(all[account], id) {
				all[account] = append(all[account], id)
			}
		}
	}
	return all
}
