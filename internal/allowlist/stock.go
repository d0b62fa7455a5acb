package allowlist

import (
	"cmp"
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
	"secret-audit/internal/util/cache"
)

// Stock tells add-ons' own identities at their stock reach, and lists those add-ons in a document's header.
type Stock struct {
	graph  *graph.Graph
	header *api.Header
	known  cache.Map[ident.Subject, string]
}

// NewStock answers for one graph.
func NewStock(g *graph.Graph, header *api.Header) *Stock {
	return &Stock{graph: g, header: header}
}

// AddonOf names the add-on whose stock identity a subject is. It is empty for any other subject.
func (s *Stock) AddonOf(subject ident.Subject) string {
	return s.known.Of(subject, func() string {
		addon, ok := s.graph.Stock(subject)
		if ok && !slices.Contains(s.header.Addons, addon) {
			s.header.Addons = append(s.header.Addons, addon)
			slices.SortFunc(s.header.Addons, func(a, b api.Addon) int { return cmp.Compare(a.Name, b.Name) })
		}
		return addon.Name
	})
}

// isOf reports whether a subject is a stock identity of an add-on whose name fits a pattern.
func (s *Stock) isOf(subject ident.Subject, pattern string) bool {
	name := s.AddonOf(subject)
	return name != "" && ident.Glob(pattern, name)
}

// MarkEntries gives each entry its subject's add-on, unless Kubernetes itself gives that access.
func (s *Stock) MarkEntries(entries []api.Access) {
	for i := range entries {
		if !entries[i].Builtin {
			entries[i].Addon = s.AddonOf(entries[i].Subject)
		}
	}
}
