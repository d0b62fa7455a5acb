package facts

import (
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/util/lists"
)

// daemonSets lists the DaemonSets of each account. A pod stands for a DaemonSet that the input does not hold.
func (c Cluster) daemonSets() map[ident.Subject][]ident.Object {
	all := map[ident.Subject][]ident.Object{}
	for i := range c.Inventory.Workloads {
		w := &c.Inventory.Workloads[i]
		for _, id := range []ident.Object{w.ID, w.Owner} {
			if id.Kind == kinds.DaemonSet && !w.Finished {
				all[w.Account()] = lists.AppendNew(all[w.Account()], id)
			}
		}
	}
	return all
}
