package analysis

import (
	"cmp"
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
)

// sortChanges puts the gains or losses that matter most first, since reports show only the first of a long list.
// A subject's entries stay together, and are placed by the worst of them.
func sortChanges(entries []api.Access) {
	graph.SortAccess(entries)
	worst, count := map[ident.Subject]int{}, map[ident.Subject]int{}
	for i := range entries {
		a := &entries[i]
		worst[a.Subject] = max(worst[a.Subject], gravity(a))
		count[a.Subject]++
	}
	slices.SortStableFunc(entries, func(a, b api.Access) int {
		return cmp.Or(worst[b.Subject]-worst[a.Subject], count[b.Subject]-count[a.Subject], a.Subject.Compare(b.Subject))
	})
}

func gravity(a *api.Access) int {
	switch {
	case a.Expected:
		return 0
	case a.Level == api.Conditional:
		return 1
	case a.Subject.IsEveryone():
		return 6
	case a.Secrets == ident.Everything:
		return 5
	case a.Secrets == ident.Scope{Namespace: "kube-system", Name: ident.Any}:
		return 4
	case !a.Secrets.IsOne():
		return 3
	}
	return 2
}
