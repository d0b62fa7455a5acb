package model

import (
	"cmp"
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/inventory"
)

// Under is the input after top has been applied to it, and the objects of removed that top lacks deleted. removed may be nil.
func (in *Model) Under(top, removed *Model) *Model {
	gone := &inventory.Inventory{}
	if removed != nil {
		gone = removed.Inventory
	}
	replaced := map[ident.Object]bool{}
	for _, side := range []*inventory.Inventory{top.Inventory, gone} {
		for e := range side.Entries() {
			replaced[e.ID] = true
		}
	}
	kept := slices.DeleteFunc(slices.Clone(in.Findings), func(f api.Finding) bool { return replaced[f.Object] })
	return &Model{
		Source: top.Source, Inventory: in.Inventory.Overlay(top.Inventory, gone), Findings: slices.Concat(kept, top.Findings),
		Gaps: SortGaps(slices.Concat(in.Gaps, top.Gaps)), Notes: slices.Concat(in.Notes, top.Notes),
		Compared: top.Compared, Encryption: cmp.Or(top.Encryption, in.Encryption),
	}
}

// Header opens a document about the whole input. It has every gap that is known without a graph.
func (in *Model) Header(kind string) api.Header {
	header := api.NewHeader(kind, slices.Concat(in.Gaps, in.CloudGaps()))
	header.Source, header.Notes = in.Source, api.Remarks(in.Notes)
	if cloud := in.Inventory.Cloud; cloud != nil {
		header.Notes = append(header.Notes, api.Remarks(cloud.Notes)...)
	}
	return header
}
