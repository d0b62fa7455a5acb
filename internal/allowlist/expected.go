// Package allowlist lays the settings' expected over one cluster: which Secrets each subject is meant to reach.
package allowlist

import (
	"iter"
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/settings"
)

// Options are what expected access depends on beside the graph.
type Options struct {
	Settings *settings.Settings
	// Today is the date by which entries expire, as YYYY-MM-DD.
	Today string
	// Before is the inventory that the graph's is compared with, or nil. A namespace's labels say who is expected in it,
	// so a change could approve itself by editing them. Access to a namespace of both must be expected by both.
	Before *inventory.Inventory
}

// Access answers for one graph. Its Sets are that graph's, and so is its lack of safety for concurrent use.
type Access struct {
	graph   *graph.Graph
	entries []*entry
	stock   map[ident.Subject]string
}

// entry is one of the settings' that is in force.
type entry struct {
	*settings.Expectation
	// index is its place in the settings.
	index   int
	secrets graph.Set
	// subjects gives the namespaces for each pattern of subjects, and selected those for an add-on.
	subjects patterns
	selected graph.Set
}

// In lays the settings over a graph. Where graphs are compared, call it after graph.Compare.
func In(g *graph.Graph, options Options) *Access {
	a := &Access{graph: g, stock: map[ident.Subject]string{}}
	namespaces := newNamespaces(g, options)
	for i := range options.Settings.Expected {
		e := &entry{Expectation: &options.Settings.Expected[i], index: i, secrets: g.Set(ident.Everything)}
		if !e.InForce(options.Today) {
			continue
		}
		if e.Secrets != nil {
			e.secrets = g.Select(ident.Patterns(e.Secrets).Cover)
		}
		e.selected, e.subjects = namespaces.of(e.Expectation)
		a.entries = append(a.entries, e)
	}
	return a
}

// matches yields each entry that is for a subject, with the namespaces in which it is.
func (a *Access) matches(s ident.Subject) iter.Seq2[*entry, graph.Set] {
	return func(yield func(*entry, graph.Set) bool) {
		name := s.String()
		for _, e := range a.entries {
			// A wildcard is not meant to let in the groups that everyone is in.
			namespaces := e.subjects.match(a.graph.None(), name, !s.IsEveryone())
			runsThere := e.Namespace == "" || s.Kind != ident.KindAccount || s.Namespace == e.Namespace
			if e.Addon != "" && runsThere && a.isOf(s, e.Addon) {
				namespaces = e.selected
			}
			if !namespaces.Empty() && !yield(e, namespaces) {
				return
			}
		}
	}
}

// isOf reports whether a subject is the own identity, at its stock reach, of an add-on that fits a pattern.
func (a *Access) isOf(s ident.Subject, pattern string) bool {
	name, known := a.stock[s]
	if !known {
		addon, _ := a.graph.Stock(s)
		name = addon.Name
		a.stock[s] = name
	}
	return name != "" && ident.Glob(pattern, name)
}

// Of is the Secrets that a subject is expected to reach, whether or not it does.
func (a *Access) Of(s ident.Subject) graph.Set {
	all := a.graph.None()
	for e, namespaces := range a.matches(s) {
		all = all.Union(namespaces.Intersect(e.secrets))
	}
	return all
}

// Part is what one entry expects of a subject. Parts are equal where subjects share one, and cost nothing until Secrets is called.
type Part struct {
	entry      *entry
	namespaces graph.Set
}

// Reason is that of the entry.
func (p Part) Reason() string { return p.entry.Reason }

// Secrets is what is expected.
func (p Part) Secrets() graph.Set { return p.namespaces.Intersect(p.entry.secrets) }

// Parts yields what makes up Of.
func (a *Access) Parts(s ident.Subject) iter.Seq[Part] {
	return func(yield func(Part) bool) {
		for e, namespaces := range a.matches(s) {
			if !yield(Part{e, namespaces}) {
				return
			}
		}
	}
}

// Allowed is the Secrets that an entry of protect lets a subject reach.
func (a *Access) Allowed(p settings.Protection, s ident.Subject) graph.Set {
	switch {
	case p.Allows(s), slices.ContainsFunc(p.AllowAddons, func(pattern string) bool { return a.isOf(s, pattern) }):
		return a.graph.Set(ident.Everything)
	case p.AllowExpected:
		return a.Of(s)
	}
	return a.graph.None()
}

// Covering is the entry by which a subject is expected to reach all of a scope or, where that takes several, the first.
// It is nil where some of the scope is not expected.
func (a *Access) Covering(s ident.Subject, scope ident.Scope) *api.Expectation {
	var first *api.Expectation
	rest := a.graph.Set(scope)
	for e, namespaces := range a.matches(s) {
		// This needs no Set of the scope, which a Secret that the input does not name lacks.
		if namespaces.Has(ident.Scope{Namespace: scope.Namespace, Name: ident.Any}) && (e.Secrets == nil || ident.Patterns(e.Secrets).Cover(scope)) {
			return &e.Expectation.Expectation
		}
		part := rest.Intersect(namespaces).Intersect(e.secrets)
		if first == nil && !part.Empty() {
			first = &e.Expectation.Expectation
		}
		rest = rest.Minus(part)
	}
	if !rest.Empty() {
		return nil
	}
	return first
}

// Mark says of each entry whether the part of it that was asked about is expected: of its subject, or of the group by
// which the subject has it.
func (a *Access) Mark(entries []api.Access, asked ident.Scope) {
	for i := range entries {
		entry := &entries[i]
		scope := entry.Secrets.Within(asked)
		by := a.Covering(entry.Subject, scope)
		if by == nil && len(entry.Path) > 0 && entry.Path[0].Group != "" {
			by = a.Covering(ident.Group(entry.Path[0].Group), scope)
		}
		if by != nil {
			entry.Expected = true
			entry.Reason = by.Reason
		}
	}
}

// Used yields the place in the settings of each entry that covers some of what a subject reaches. It may repeat one.
func (a *Access) Used() iter.Seq[int] {
	return func(yield func(int) bool) {
		for _, s := range a.graph.Subjects() {
			for e, namespaces := range a.matches(s) {
				reached := a.graph.BoundReach(s, api.Conditional).Intersect(namespaces).Intersect(e.secrets)
				if !reached.Empty() && !yield(e.index) {
					return
				}
			}
		}
	}
}
