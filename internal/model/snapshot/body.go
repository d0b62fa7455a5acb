package snapshot

import (
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/model"
	"secret-audit/internal/model/addons"
	"secret-audit/internal/model/inventory"
)

// body is what follows the header.
type body struct {
	model.Model `json:",embed"`
	// Keys has each finding's key, which is no part of a report. The finding's fingerprint rests on it.
	Keys []string `json:"keys,omitempty"`
	// Inexact has the indexes of the findings that came from a file of version 1, and are matched by looser rules.
	Inexact []int `json:"inexact,omitempty"`
	// AddonSources says where the settings of each add-on in the inventory were sought.
	AddonSources map[string]addons.Sources `json:"addonSources,omitempty"`
}

// bodyOf leaves out the workloads, which storeWorkloads takes.
func bodyOf(m *model.Model) *body {
	b := &body{Model: *m, AddonSources: sourcesOf(m.Inventory)}
	for i, f := range m.Findings {
		b.Keys = append(b.Keys, f.Key)
		if f.Inexact {
			b.Inexact = append(b.Inexact, i)
		}
	}
	inv := *m.Inventory
	inv.Workloads = nil
	b.Inventory = &inv
	return b
}

func (b *body) sound() bool {
	return b.Inventory != nil && len(b.Keys) == len(b.Findings) &&
		!slices.ContainsFunc(b.Inexact, func(i int) bool { return i < 0 || i >= len(b.Findings) }) &&
		!slices.ContainsFunc(b.Inventory.Workloads, func(w inventory.Workload) bool { return w.Spec == nil }) &&
		!slices.ContainsFunc(b.Gaps, func(g api.Gap) bool { return g.Status != "" || g.Exception != nil }) &&
		!slices.ContainsFunc(b.Findings, func(f *model.Finding) bool { return f == nil || f.Severity.Rank() < 0 || f.Status != api.New })
}

// model gives the findings back their keys. Call it only for a body that is sound.
func (b *body) model() *model.Model {
	for i, key := range b.Keys {
		b.Findings[i].Key = key
	}
	for _, i := range b.Inexact {
		b.Findings[i].Inexact = true
	}
	m := b.Model
	return &m
}
