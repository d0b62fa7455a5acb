package model

import (
	"cmp"
	"slices"

	"secret-audit/internal/model/inventory"
)

// Under is the model after top is applied to it. The objects that removed has and top lacks are deleted. removed may be nil.
func (m *Model) Under(top, removed *Model) *Model {
	gone := &inventory.Inventory{}
	if removed != nil {
		gone = removed.Inventory
	}
	replaced := inventory.ObjectsOf(top.Inventory, gone)
	kept := slices.DeleteFunc(slices.Clone(m.Findings), func(f *Finding) bool { return replaced[f.Object] })
	return &Model{
		Source: top.Source, Inventory: m.Inventory.Overlay(top.Inventory, gone), Findings: slices.Concat(kept, top.Findings),
		Gaps: SortGaps(slices.Concat(m.Gaps, top.Gaps)), Notes: slices.Concat(m.Notes, top.Notes),
		Compared: top.Compared, Encryption: cmp.Or(top.Encryption, m.Encryption),
	}
}
