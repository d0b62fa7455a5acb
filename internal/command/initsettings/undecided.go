package initsettings

import (
	"slices"

	"secret-audit/internal/allowlist"
	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
	"secret-audit/internal/settings"
	"secret-audit/internal/util/lists"
)

// undecided has an item for each subject that a scan with the draft still reports, or for the subjects that one setting lets in.
// The findings are that scan's, worst first.
func undecided(g *graph.Graph, owners settings.Owners, meant *allowlist.Access, findings []*api.Finding) []api.Undecided {
	// Two subjects may each need what an add-on's setting opens. With more, the setting is the mistake, and is one item.
	const sharedFrom = 3
	c := &cluster{graph: g, inv: g.Inventory(), owners: owners}
	worst, sharing := worstOfEach(findings), map[string]int{}
	for _, f := range worst {
		if api.OpenSetting(f.Path) != nil && !f.Subject.IsEveryone() {
			sharing[f.Cause]++
		}
	}
	var items []api.Undecided
	bySetting, bySubject := map[string]int{}, map[ident.Subject]int{}
	for _, f := range worst {
		if i, known := bySetting[f.Cause]; known && !f.Subject.IsEveryone() {
			items[i].Subjects = append(items[i].Subjects, f.Subject.String())
			continue
		}
		if i, known := bySubject[lastActor(f)]; known && items[i].Finding.Cause == f.Cause && !f.Subject.IsEveryone() {
			items[i].Followers = append(items[i].Followers, f.Subject.String())
			continue
		}
		own := meant.Accepted(f.Subject)
		rest := g.ReachByOwnBindings(f.Subject, api.Indirect).Minus(g.GroupReach(f.Subject, api.Indirect)).Minus(own)
		item := api.Undecided{Why: c.surprise(f, own, rest), Subjects: []string{f.Subject.String()}, Secrets: patternsFor(rest), Finding: *f}
		if sharing[f.Cause] >= sharedFrom && !f.Subject.IsEveryone() {
			item.Why = api.SurpriseSetting
			bySetting[f.Cause] = len(items)
		}
		bySubject[f.Subject] = len(items)
		items = append(items, item)
	}
	slices.SortStableFunc(items, func(a, b api.Undecided) int {
		return slices.Index(api.Surprises, a.Why) - slices.Index(api.Surprises, b.Why)
	})
	return items
}

// worstOfEach gives one finding for each subject that matters. Short chains come first, so that a subject comes before
// those that reach their Secrets by becoming it.
func worstOfEach(findings []*api.Finding) []*api.Finding {
	grave := lists.Filter(findings, func(f *api.Finding) bool { return f.IsAccess() && f.Severity.AtLeast(api.Medium) && len(f.Path) > 0 })
	worst := lists.DistinctBy(grave, func(f *api.Finding) ident.Subject { return f.Subject })
	slices.SortStableFunc(worst, func(a, b *api.Finding) int { return len(a.Path) - len(b.Path) })
	return worst
}

func lastActor(f *api.Finding) ident.Subject { return f.Path[len(f.Path)-1].Actor }

// surprise says why a finding is not accepted. own is what its subject is expected to reach, and rest what else it reaches.
func (c *cluster) surprise(f *api.Finding, own, rest graph.Set) api.Surprise {
	home := c.ownerOf(f.Subject.Namespace)
	for scope := range own.Scopes(ident.Everything) {
		home = c.ownerOf(scope.Namespace)
	}
	switch target := c.ownerOf(f.Secrets.Namespace); {
	case f.Subject.IsEveryone():
		return api.SurpriseEveryone
	case rest.Has(ident.EveryIn(systemNamespace)):
		return api.SurpriseClusterWide
	case home != "" && target != "" && home != target:
		return api.SurpriseOtherOwner
	}
	return api.SurpriseUnusual
}

// patternsFor names a set's Secrets or, where those are many, their namespaces.
func patternsFor(set graph.Set) []string {
	const mostNamed = 4
	scopes := slices.Collect(set.Scopes(ident.Everything))
	var patterns []string
	for _, scope := range scopes {
		if len(scopes) > mostNamed && scope.Namespace != ident.Any {
			scope.Name = ident.Any
		}
		patterns = append(patterns, scope.Pattern())
	}
	return slices.Compact(patterns)
}
