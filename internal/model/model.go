// Package model holds one cluster without its values. It is what a snapshot saves, and all that the audit judges.
package model

import (
	"cmp"
	"slices"
	"time"

	"secret-audit/internal/api"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/source"
)

// Model is all that is kept of what was read. It holds no value, and is what a snapshot saves.
type Model struct {
	// Source names it: a kubeconfig context, or paths.
	Source    string               `json:"source,omitempty"`
	Inventory *inventory.Inventory `json:"inventory"`
	// Findings are those of the content rules, before any settings apply.
	Findings []api.Finding `json:"findings,omitempty"`
	Gaps     []source.Gap  `json:"gaps,omitempty"`
	Notes    []string      `json:"notes,omitempty"`
	// Time is when its snapshot was taken. It is zero for what was just read.
	Time time.Time `json:"-"`
	// Compared is set when Secrets' values were at hand to look for copies.
	Compared bool `json:"compared,omitzero"`
	// Encryption is the provider that writes Secrets to etcd, or empty where nothing shows the control plane.
	Encryption string `json:"encryption,omitempty"`
}

// UnknownProvider is the Encryption of a server whose encryption configuration is not in the input.
const UnknownProvider = "unknown"

// SortGaps orders gaps, and makes one of those that differ only in their inputs.
func SortGaps(gaps []source.Gap) []source.Gap {
	order := func(a, b source.Gap) int {
		return cmp.Or(cmp.Compare(a.What, b.What), a.Location.Compare(b.Location), cmp.Compare(a.Why, b.Why))
	}
	slices.SortFunc(gaps, order)
	var distinct []source.Gap
	for _, gap := range gaps {
		if last := len(distinct) - 1; last >= 0 && order(distinct[last], gap) == 0 {
			distinct[last].Inputs = slices.Concat(distinct[last].Inputs, gap.Inputs)
		} else {
			distinct = append(distinct, gap)
		}
	}
	return distinct
}
