// Package allowlist decides what the settings accept. Every command asks it, and none decides for itself.
//
//	expected.go    which Secrets the entries of expected give a subject, by way of the index in patterns.go
//	protect.go     which Secrets protect forbids it, whatever is expected
//	fix.go         what fix leaves alone, and assume.go what it takes as meant where nothing is expected
//	stock.go       which subjects are add-ons' own identities with the rights of a stock install
//	exceptions.go  which findings the exceptions accept, and gaps.go which gaps
//	states.go      whether each entry and exception is applied, expired, unused or unchecked
package allowlist

import (
	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/settings"
	"secret-audit/internal/util/cache"
)

// Options are what accepted access depends on beside the graph.
type Options struct {
	Settings *settings.Settings
	// Today is the date by which entries and exceptions expire, as YYYY-MM-DD.
	Today string
	// Before is the inventory that the graph's is compared with, or nil. A namespace's labels say who is expected in it,
	// so a change could approve itself by editing them. Access to a namespace of both must be expected by both.
	Before *inventory.Inventory
	// TrustsMembers accepts of whoever joins a group what is accepted of the group. A gate does not, or a change could
	// approve its author by adding a member.
	TrustsMembers bool
}

// Access answers for one graph. Its Sets are that graph's, and so is its lack of safety for concurrent use.
type Access struct {
	graph   *graph.Graph
	options Options
	// bySubject indexes the entries of expected that have subjects, and byAddon lists the others.
	bySubject   subjectIndex
	byAddon     []*entry
	protections []protection
	exceptions  exceptionIndex
	stock       *Stock
	// patternSets caches the Secrets of each pattern.
	patternSets cache.Map[string, graph.Set]
}

// In lays the settings over a graph. Where graphs are compared, call it after graph.Compare.
func In(g *graph.Graph, options Options) *Access {
	a := &Access{
		graph:      g,
		options:    options,
		exceptions: indexExceptions(options.Settings.Exceptions),
		stock:      NewStock(g, &api.Header{}),
	}
	a.indexEntries()
	for _, p := range options.Settings.Protect {
		a.protections = append(a.protections, protection{Protection: p, secrets: protectedSecrets(g, p)})
	}
	return a
}

// namesOf lists the subjects by whose entries of expected and protect a subject is judged.
func (a *Access) namesOf(s ident.Subject) []ident.Subject {
	if !a.options.TrustsMembers {
		return []ident.Subject{s}
	}
	return append(a.graph.Lenders(s), s)
}

// Accepted is the Secrets that a subject is expected to reach and that protect does not forbid it, whether or not it
// reaches them. The set may have a namespace's wildcard and lack one of its Secrets, so ask Covering about a whole scope.
func (a *Access) Accepted(s ident.Subject) graph.Set {
	expected := a.Expected(s)
	if expected.Empty() {
		return expected
	}
	forbidden, _ := a.Forbidden(s, expected)
	return expected.Minus(forbidden)
}

// Covering is the entry by which a subject's access to all of a scope is accepted or, where that takes several, the
// first. It is nil where some of the scope is not expected, or is forbidden.
func (a *Access) Covering(s ident.Subject, scope ident.Scope) *api.Expectation {
	if a.overruling(s, scope) != nil {
		return nil
	}
	return a.expecting(s, scope)
}

// Mark says of each entry whether the part of it that was asked about is accepted, and why. The subject may be expected
// or allowed by its own name, or by that of the group through which it has the access.
func (a *Access) Mark(entries []api.Access, asked ident.Scope) {
	for i := range entries {
		entry := &entries[i]
		scope := entry.Secrets.Within(asked)
		holder := entry.Subject
		if len(entry.Path) > 0 {
			holder = entry.Path[0].Grantee(holder)
		}
		by := a.expecting(entry.Subject, scope)
		if by == nil && holder != entry.Subject {
			by = a.expecting(holder, scope)
		}
		if by == nil {
			continue
		}
		entry.Expected, entry.Reason = true, by.Reason
		if p := a.overruling(holder, scope); p != nil && a.overruling(entry.Subject, scope) != nil {
			entry.Expected, entry.Reason = false, "protect does not allow it to reach "+p.Secrets.String()
		}
	}
}

// Secrets is the Secrets that fit any of some patterns of the form NAMESPACE/NAME.
func (a *Access) Secrets(patterns []string) graph.Set {
	all := a.graph.None()
	for _, pattern := range patterns {
		all = all.Union(a.patternSets.Of(pattern, func() graph.Set { return secretsOfPattern(a.graph, pattern) }))
	}
	return all
}
