package snapshot

import (
	"slices"

	"secret-audit/internal/model/inventory"
)

// storedWorkloads is the inventory's workloads, which are half of a large snapshot. From version 4 they stand apart from
// the body, so that the two can be unpacked at once.
type storedWorkloads struct {
	// Workloads have no Spec. Specs has each distinct one once, and SpecOf has the index of each workload's.
	Workloads []inventory.Workload `json:"workloads,omitempty"`
	Specs     []*inventory.Spec    `json:"specs,omitempty"`
	SpecOf    []int                `json:"specOf,omitempty"`
}

func storeWorkloads(workloads []inventory.Workload) *storedWorkloads {
	stored := &storedWorkloads{Workloads: slices.Clone(workloads)}
	shareSpecs(stored.Workloads)
	indexOf := map[*inventory.Spec]int{}
	for i := range stored.Workloads {
		w := &stored.Workloads[i]
		if _, isKept := indexOf[w.Spec]; !isKept {
			indexOf[w.Spec] = len(stored.Specs)
			stored.Specs = append(stored.Specs, w.Spec)
		}
		stored.SpecOf = append(stored.SpecOf, indexOf[w.Spec])
		w.Spec = nil
	}
	return stored
}

// restore undoes storeWorkloads. A workload whose spec is missing is left without one.
func (s *storedWorkloads) restore() []inventory.Workload {
	for i, spec := range s.SpecOf {
		if i < len(s.Workloads) && 0 <= spec && spec < len(s.Specs) {
			s.Workloads[i].Spec = s.Specs[spec]
		}
	}
	return s.Workloads
}

func shareSpecs(workloads []inventory.Workload) {
	distinct := inventory.Specs{}
	for i := range workloads {
		workloads[i].Spec = distinct.Shared(workloads[i].Spec)
	}
}
