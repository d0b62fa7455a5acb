package admission

import (
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/util/lists"
)

// Overlays for several clusters may be read as one input, and a policy of staging must not close a route of production.
// Such an input defines the same workloads and roles' bindings once for each cluster. So a policy's binding holds in a
// namespace only if the input defines it at least as often as anything there.

// Definitions has, for each namespace in which the input repeats an object, how often it does so at most.
func Definitions(inv *inventory.Inventory) map[string]int {
	most := map[string]int{}
	countRuns(most, inv.Workloads, func(w *inventory.Workload) *inventory.Entry { return &w.Entry })
	countRuns(most, inv.Bindings, func(b *inventory.Binding) *inventory.Entry { return &b.Entry })
	return most
}

func countRuns[T any](most map[string]int, sorted []T, entryOf func(*T) *inventory.Entry) {
	run := 0
	for i := range sorted {
		id := entryOf(&sorted[i]).ID
		if i == 0 || entryOf(&sorted[i-1]).ID != id {
			run = 0
		}
		if run++; run > 1 && id.Namespace != "" {
			most[id.Namespace] = max(most[id.Namespace], run)
		}
	}
}

// Outnumbered lists, in order, the policies that would hold in some namespace if each cluster of the input had them.
func (p *Policies) Outnumbered() []string {
	var names []string
	for namespace, definitions := range p.definitions {
		for _, b := range p.bindings {
			if b.definitions < definitions && b.holdsIn(p.inv, namespace) {
				names = append(names, b.Policy())
			}
		}
	}
	return lists.SortedSet(names)
}
