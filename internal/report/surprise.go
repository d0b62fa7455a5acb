package report

import (
	"cmp"
	"slices"

	"secret-audit/internal/ident"
	"secret-audit/internal/result"
)

// audience is whom a finding lets in, from the most surprising.
type audience int

const (
	everyone audience = iota
	people
	// accounts are those that no add-on accounts for: CI, and the cluster's own workloads.
	accounts
	// unnamed is for a finding about an object, or about a node.
	unnamed
	addons
)

func audienceOf(f *result.Finding) audience {
	switch s := f.Subject; {
	case f.Addon != "":
		return addons
	case s == ident.Anonymous, s == ident.Unauthenticated, s == ident.Authenticated, s == ident.AllAccounts:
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
	audience audience
	crosses  bool
	// A right given to one person by name is more often a forgotten one than a group's.
	named bool
	// Among accounts, cluster-admin comes before a role that was written for the job.
	almighty bool
	size     int
}

func surpriseOf(e entry) surprise {
	s := surprise{audience: addons, size: len(e)}
	for _, f := range e {
		s.audience = min(s.audience, audienceOf(f))
		s.crosses = s.crosses || crossesNamespaces(f)
		s.named = s.named || f.Subject.Kind == ident.KindUser
		s.almighty = s.almighty || endsInWildcard(f.Path)
	}
	return s
}

func (a surprise) compare(b surprise) int {
	return cmp.Or(int(a.audience-b.audience), trueFirst(a.crosses, b.crosses), trueFirst(a.named, b.named), trueFirst(a.almighty, b.almighty), b.size-a.size)
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

func bySurprise(entries []entry) []entry {
	surprises := make(map[*result.Finding]surprise, len(entries))
	for _, e := range entries {
		surprises[e.lead()] = surpriseOf(e)
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return surprises[a.lead()].compare(surprises[b.lead()]) })
	return entries
}

// crossesNamespaces reports whether a chain starts in one namespace, and leads to Secrets or an account outside it.
func crossesNamespaces(f *result.Finding) bool {
	if len(f.Path) == 0 {
		return false
	}
	start := cmp.Or(f.Subject.Namespace, f.Path[0].Namespace)
	leaves := func(step result.Step) bool { return cmp.Or(step.Becomes.Namespace, start) != start }
	return start != "" && (f.Secrets.Namespace != start || slices.ContainsFunc(f.Path, leaves))
}

func endsInWildcard(path []result.Step) bool {
	if len(path) == 0 {
		return false
	}
	rule := path[len(path)-1].Rule
	return rule != nil && slices.Contains(rule.Verbs, "*") && slices.Contains(rule.Resources, "*")
}
