package initsettings

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/settings"
)

const teamReason = "teams run their own namespaces"

// teams gives the entries for the bindings that teams' namespaces have in common, and then those for the teams that
// follow no such convention.
func (c *cluster) teams() []api.Expectation {
	var entries []api.Expectation
	var rest []namespaceRights
	// staffed holds the namespaces in which a convention has found a group, and placed the subjects that one has found.
	staffed, placed := map[string]bool{}, map[ident.Subject]bool{}
	conventions := c.conventions()
	for _, pattern := range slices.Sorted(maps.Keys(conventions)) {
		rights := conventions[pattern]
		common, isCommon := c.entriesFor(pattern, rights)
		if !isCommon {
			rest = append(rest, rights...)
			continue
		}
		for _, entry := range common {
			entries = merged(entries, entry)
		}
		for _, r := range rights {
			staffed[r.namespace] = staffed[r.namespace] || r.subject.Kind == ident.KindGroup
			placed[r.subject] = true
		}
	}
	slices.SortStableFunc(entries, func(a, b api.Expectation) int { return len(b.Subjects) - len(a.Subjects) })
	rest = slices.DeleteFunc(rest, func(r namespaceRights) bool { return r.subject.Kind != ident.KindGroup || placed[r.subject] })
	return append(entries, c.loneTeams(rest, staffed)...)
}

// patternsOf are the ways to write the subject of some rights with a placeholder. It has none for one that is named for neither.
func (c *cluster) patternsOf(r namespaceRights) []string {
	kind, name, _ := strings.Cut(r.subject.String(), ":")
	byNamespace := replaceWord(name, r.namespace, settings.NamespacePlaceholder)
	byOwner := replaceWord(name, c.ownerOf(r.namespace), settings.OwnerPlaceholder)
	var patterns []string
	for _, pattern := range []string{byNamespace, byOwner} {
		if pattern != name {
			patterns = append(patterns, kind+":"+pattern)
		}
	}
	return patterns
}

// conventions puts each subject's rights in a namespace under the pattern that they share with the most others, or under "" if there is none.
func (c *cluster) conventions() map[string][]namespaceRights {
	support := map[string]int{}
	for _, r := range c.rights {
		for _, pattern := range c.patternsOf(r) {
			support[pattern]++
		}
	}
	conventions := map[string][]namespaceRights{}
	for _, r := range c.rights {
		best := ""
		for _, pattern := range c.patternsOf(r) {
			if support[pattern] > support[best] {
				best = pattern
			}
		}
		conventions[best] = append(conventions[best], r)
	}
	return conventions
}

// entriesFor is false for a pattern that too few teams share. Two are enough for a group that is named for its team. A user
// or a ServiceAccount must be there for half of them, or the same mistake made twice would pass for a convention.
//
// The pattern is for the Secrets that most of the namespaces give. A namespace that differs gets an entry of its own.
func (c *cluster) entriesFor(pattern string, rights []namespaceRights) (entries []api.Expectation, isCommon bool) {
	teamOf := func(namespace string) string { return namespace }
	if strings.Contains(pattern, settings.OwnerPlaceholder) {
		teamOf = c.ownerOf
	}
	held, teams := map[string]bool{}, map[string]bool{}
	for _, r := range rights {
		held[r.namespace] = true
		teams[teamOf(r.namespace)] = true
	}
	if pattern == "" || len(teams) < 2 {
		return nil, false
	}
	selector, selected := c.selectorFor(held, teamOf)
	all := map[string]bool{}
	for _, namespace := range selected {
		all[teamOf(namespace)] = true
	}
	if rights[0].subject.Kind != ident.KindGroup && 2*len(teams) < len(all) {
		return nil, false
	}
	reason := teamReason
	if strings.HasPrefix(pattern, "sa:"+settings.NamespacePlaceholder+"/") {
		reason = "workloads read the Secrets of their own namespace"
	}
	names, isShared := usualNames(rights)
	covered := map[string]bool{}
	for _, r := range rights {
		if isShared && r.covers(names) {
			covered[r.namespace] = true
		}
		if !isShared || !slices.Equal(r.names, names) {
			entries = append(entries, api.Expectation{Subjects: []string{r.subject.String()}, Secrets: r.patterns(), Reason: reason})
		}
	}
	if !isShared {
		return entries, true
	}
	shared := api.Expectation{
		Subjects:   []string{pattern},
		Secrets:    secretsNamed(ident.Any, names),
		Namespaces: c.onlyHeld(selector, covered, teamOf),
		Reason:     reason,
	}
	return append([]api.Expectation{shared}, entries...), true
}

// usualNames gives the names that the most rights have, where nil stands for all. It is false where no two are alike.
func usualNames(rights []namespaceRights) (names []string, isShared bool) {
	counts, most := map[string]int{}, 1
	for _, r := range rights {
		key := strings.Join(r.names, "/")
		counts[key]++
		if counts[key] > most {
			names, most = r.names, counts[key]
		}
	}
	return names, most > 1
}

// merged adds an entry's subjects to one that differs in nothing else, if there is one.
func merged(entries []api.Expectation, e api.Expectation) []api.Expectation {
	i := slices.IndexFunc(entries, func(other api.Expectation) bool {
		return other.Namespaces == e.Namespaces && other.Reason == e.Reason && slices.Equal(other.Secrets, e.Secrets)
	})
	if i < 0 {
		return append(entries, e)
	}
	entries[i].Subjects = append(entries[i].Subjects, e.Subjects...)
	return entries
}

// loneTeams accepts groups by name, in the namespaces that are plainly theirs: those that they are named for and, for
// a group that is named for none, those that no other group manages.
func (c *cluster) loneTeams(rights []namespaceRights, staffed map[string]bool) []api.Expectation {
	named, managers := map[ident.Subject]bool{}, map[string]int{}
	for _, r := range rights {
		if len(c.patternsOf(r)) > 0 {
			named[r.subject] = true
			staffed[r.namespace] = true
		}
		if r.manages {
			managers[r.namespace]++
		}
	}
	own := map[ident.Subject][]namespaceRights{}
	for _, r := range rights {
		alone := r.manages && managers[r.namespace] == 1 && !staffed[r.namespace] && !c.addonHomes[r.namespace]
		if len(c.patternsOf(r)) > 0 || alone && !named[r.subject] {
			own[r.subject] = append(own[r.subject], r)
		}
	}
	var entries []api.Expectation
	for _, subject := range slices.SortedFunc(maps.Keys(own), ident.Subject.Compare) {
		held := own[subject]
		slices.SortFunc(held, func(a, b namespaceRights) int { return cmp.Compare(a.namespace, b.namespace) })
		// Which of two owners it belongs to is for a person to say.
		if slices.ContainsFunc(held, func(r namespaceRights) bool { return c.ownerOf(r.namespace) != c.ownerOf(held[0].namespace) }) {
			continue
		}
		entry := api.Expectation{Subjects: []string{subject.String()}, Reason: "the team of these namespaces"}
		for _, r := range held {
			entry.Secrets = append(entry.Secrets, r.patterns()...)
		}
		entries = append(entries, entry)
	}
	slices.SortStableFunc(entries, func(a, b api.Expectation) int { return cmp.Compare(a.Secrets[0], b.Secrets[0]) })
	var joined []api.Expectation
	for _, entry := range entries {
		joined = merged(joined, entry)
	}
	return joined
}
