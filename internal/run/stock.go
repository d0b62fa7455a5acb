package run

import (
	"cmp"
	"slices"

	"secret-audit/internal/graph"
	"secret-audit/internal/ident"
	"secret-audit/internal/result"
)

// stock tells add-ons' own identities at their stock reach, and lists those add-ons in a document's header.
type stock struct {
	graph  *graph.Graph
	header *result.Header
	known  map[ident.Subject]string
}

func newStock(g *graph.Graph, header *result.Header) *stock {
	return &stock{graph: g, header: header, known: map[ident.Subject]string{}}
}

func (s *stock) addonOf(subject ident.Subject) string {
	if name, ok := s.known[subject]; ok {
		return name
	}
	addon, ok := s.graph.Stock(subject)
	s.known[subject] = addon.Name
	if ok && !slices.Contains(s.header.Addons, addon) {
		s.header.Addons = append(s.header.Addons, addon)
		slices.SortFunc(s.header.Addons, func(a, b result.Addon) int { return cmp.Compare(a.Name, b.Name) })
	}
	return addon.Name
}

func (s *stock) markEntries(entries []result.Access) {
	for i := range entries {
		if !entries[i].Builtin {
			entries[i].Addon = s.addonOf(entries[i].Subject)
		}
	}
}

func (s *stock) markFindings(findings []result.Finding) {
	for i := range findings {
		findings[i].Addon = s.addonOf(findings[i].Subject)
	}
}
