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
	// Specs has each distinct spec once, and SpecOf has the index of each workload's. Before version 4, the workloads held them.
	Specs  []*inventory.Spec `json:"specs,omitempty"`
	SpecOf []int             `json:"specOf,omitempty"`
}

func bodyOf(m *model.Model) *body {
	b := &body{Model: *m, AddonSources: sourcesOf(m.Inventory)}
	for i, f := range m.Findings {
		b.Keys = append(b.Keys, f.Key)
		if f.Inexact {
			b.Inexact = append(b.Inexact, i)
		}
	}
	inv := *m.Inventory
	inv.Workloads = slices.Clone(inv.Workloads)
	b.Inventory = &inv
	b.takeOutSpecs()
	return b
}

// takeOutSpecs moves the workloads' specs into Specs.
func (b *body) takeOutSpecs() {
	if b.Inventory == nil {
		return
	}
	distinct, indexOf := inventory.Specs{}, map[*inventory.Spec]int{}
	for i := range b.Inventory.Workloads {
		w := &b.Inventory.Workloads[i]
		if w.Spec == nil {
			continue // The body is then not sound.
		}
		spec := distinct.Shared(w.Spec)
		if _, isKept := indexOf[spec]; !isKept {
			indexOf[spec] = len(b.Specs)
			b.Specs = append(b.Specs, spec)
		}
		b.SpecOf = append(b.SpecOf, indexOf[spec])
		w.Spec = nil
	}
}

func (b *body) sound() bool {
	return b.Inventory != nil && len(b.Keys) == len(b.Findings) && len(b.SpecOf) == len(b.Inventory.Workloads) &&
		areIndexes(b.Inexact, len(b.Findings)) && areIndexes(b.SpecOf, len(b.Specs)) && !slices.Contains(b.Specs, nil) &&
		!slices.ContainsFunc(b.Gaps, func(g api.Gap) bool { return g.Status != "" || g.Exception != nil }) &&
		!slices.ContainsFunc(b.Findings, func(f *model.Finding) bool { return f == nil || f.Severity.Rank() < 0 || f.Status != api.New })
}

func areIndexes(indexes []int, length int) bool {
	return !slices.ContainsFunc(indexes, func(i int) bool { return i < 0 || i >= length })
}

// model undoes bodyOf for a body that is sound.
func (b *body) model() *model.Model {
	for i, key := range b.Keys {
		b.Findings[i].Key = key
	}
	for _, i := range b.Inexact {
		b.Findings[i].Inexact = true
	}
	for i, spec := range b.SpecOf {
		b.Inventory.Workloads[i].Spec = b.Specs[spec]
	}
	m := b.Model
	return &m
}
