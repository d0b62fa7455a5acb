package report

import (
	"cmp"
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/util/lists"
)

// audience is whom a finding lets in, from the most surprising.
type audience int

const (
	everyone audience = iota
	people
	// accounts are those that belong to no add-on: CI, and the cluster's own workloads.
	accounts
	// unnamed is for a finding about an object, or about a node.
	unnamed
	operators
	addons
)

func audienceOf(f *api.Finding) audience {
	switch s := f.Subject; {
	case f.Addon != "":
		return addons
	case f.Operator != "":
		return operators
	case s.IsEveryone():
		return everyone
	case s.Kind == ident.KindUser, s.Kind == ident.KindGroup:
		return people
	case s.Kind == ident.KindAccount:
		return accounts
	}
	return unnamed
}

// surprise is what orders the entries of one severity. Its fields are compared in turn.
type surprise struct {
	// tier has people and accounts as one: a CI account is as much the owner's doing as a team's access.
	tier audience
	// teams counts the people and groups, where there are several. One edit then clears the most.
	teams int
	// personal is set for a right given to one person by name, or everything given to one account. Those get forgotten.
	personal bool
	crosses  bool
	audience audience
	size     int
}

func surpriseOf(e entry) surprise {
	s := surprise{audience: addons, size: len(e)}
	for _, f := range e.distinct() {
		s.audience = min(s.audience, audienceOf(f))
		s.crosses = s.crosses || crossesNamespaces(f)
		s.personal = s.personal || f.Subject.Kind == ident.KindUser || f.Subject.Kind == ident.KindAccount && holdsWildcard(f.Path)
		if audienceOf(f) == people {
			s.teams++
		}
	}
	if s.teams == 1 {
		s.teams = 0
	}
	s.tier = s.audience
	if s.tier == accounts {
		s.tier = people
	}
	return s
}

func (a surprise) compare(b surprise) int {
	return cmp.Or(
		cmp.Compare(a.tier, b.tier),
		cmp.Compare(b.teams, a.teams),
		lists.TrueFirst(a.personal, b.personal),
		lists.TrueFirst(a.crosses, b.crosses),
		cmp.Compare(a.audience, b.audience),
		cmp.Compare(b.size, a.size),
	)
}

func bySurprise(entries []entry) []entry {
	surprises := make(map[*api.Finding]surprise, len(entries))
	for _, e := range entries {
		surprises[e.lead()] = surpriseOf(e)
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return surprises[a.lead()].compare(surprises[b.lead()]) })
	return entries
}

// crossesNamespaces reports whether a chain leaves a namespace: that of its first right, or of its account.
// A right in the whole cluster crosses nothing, since it says what it is.
func crossesNamespaces(f *api.Finding) bool {
	if len(f.Path) == 0 || f.Path[0].Namespace == "" {
		return false
	}
	start := cmp.Or(f.Subject.Namespace, f.Path[0].Namespace)
	leaves := func(step api.Step) bool { return cmp.Or(step.Becomes.Namespace, start) != start }
	return f.Secrets.Namespace != start || slices.ContainsFunc(f.Path, leaves)
}

// holdsWildcard reports whether a chain starts with a rule such as cluster-admin's.
func holdsWildcard(path []api.Step) bool {
	if len(path) == 0 {
		return false
	}
	rule := path[0].Rule
	return rule != nil && slices.Contains(rule.Verbs, "*") && slices.Contains(rule.Resources, "*") && slices.Contains(rule.APIGroups, "*")
}
