package analysis

import (
	"cmp"
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
)

// Stock tells add-ons' own identities at their stock reach, and lists those add-ons in a document's header.
type Stock struct {
	graph  *graph.Graph
	header *api.Header
	known  map[ident.Subject]string
}

func NewStock(g *graph.Graph, header *api.Header) *Stock {
	return &Stock{graph: g, header: header, known: map[ident.Subject]string{}}
}

func (s *Stock) AddonOf(subject ident.Subject) string {
	if name, ok := s.known[subject]; ok {
		return name
	}
	addon, ok := s.graph.Stock(subject)
	s.known[subject] = addon.Name
	if ok && !slices.Contains(s.header.Addons, addon) {
		s.header.Addons = append(s.header.Addons, addon)
		slices.SortFunc(s.header.Addons, func(a, b api.Addon) int { return cmp.Compare(a.Name, b.Name) })
	}
	return addon.Name
}

func (s *Stock) MarkEntries(entries []api.Access) {
	for i := range entries {
		if !entries[i].Builtin {
			entries[i].Addon = s.AddonOf(entries[i].Subject)
		}
	}
}

func (s *Stock) markFindings(findings []api.Finding) {
	for i := range findings {
		findings[i].Addon = s.AddonOf(findings[i].Subject)
	}
}
