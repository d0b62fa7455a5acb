package allowlist

import (
	"cmp"
	"slices"
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
	"secret-audit/internal/settings"
)

// entry is an entry of expected that is in force.
type entry struct {
	*settings.Expectation
	// index is its place in the settings.
	index int
	// selected is the namespaces that its selector takes.
	selected graph.Set
}

func (a *Access) indexEntries() {
	a.bySubject = subjectIndex{}
	namespaces := newNamespaces(a.graph, a.options)
	for i := range a.options.Settings.Expected {
		e := &entry{Expectation: &a.options.Settings.Expected[i], index: i}
		if !inForce(e.Expires, a.options.Today) {
			continue
		}
		e.selected = namespaces.selectedBy(e.Selector)
		if e.Addon != "" {
			a.byAddon = append(a.byAddon, e)
		}
		for _, pattern := range e.Subjects {
			for _, filled := range namespaces.fill(e, pattern) {
				a.bySubject.add(filled)
			}
		}
	}
}

func secretsOfPattern(g *graph.Graph, pattern string) graph.Set {
	// Most patterns are one whole namespace, which needs no look at each Secret of the cluster.
	namespace, name, _ := strings.Cut(pattern, "/")
	isOneNamespace := !strings.Contains(namespace, ident.Any)
	if name == ident.Any && (namespace == ident.Any || isOneNamespace) {
		return g.Set(ident.Scope{Namespace: namespace, Name: name})
	}
	return g.Select(func(scope ident.Scope) bool {
		return (!isOneNamespace || scope.Namespace == namespace) && ident.Patterns{pattern}.Cover(scope)
	})
}

// Part is what one entry expects of a subject. Parts are equal where subjects share one, and cost nothing until Secrets is called.
type Part struct {
	access *Access
	entry  *entry
	// namespaces are those in which the entry is for the subject.
	namespaces graph.Set
}

// Reason is that of the entry.
func (p Part) Reason() string { return p.entry.Reason }

// Secrets is what is expected.
func (p Part) Secrets() graph.Set {
	if p.entry.Secrets == nil {
		return p.namespaces
	}
	return p.namespaces.Intersect(p.access.Secrets(p.entry.Secrets))
}

// Parts lists what makes up Expected, in the order of the settings.
func (a *Access) Parts(s ident.Subject) []Part {
	var matched []Part
	for _, name := range a.namesOf(s) {
		for _, pattern := range a.bySubject.match(name) {
			matched = append(matched, Part{access: a, entry: pattern.entry, namespaces: pattern.namespaces})
		}
	}
	for _, e := range a.byAddon {
		runsThere := e.Namespace == "" || s.Kind != ident.KindAccount || s.Namespace == e.Namespace
		if runsThere && a.stock.isOf(s, e.Addon) {
			matched = append(matched, Part{access: a, entry: e, namespaces: e.selected})
		}
	}
	slices.SortStableFunc(matched, func(p, q Part) int { return cmp.Compare(p.entry.index, q.entry.index) })
	var parts []Part
	for _, part := range matched {
		switch last := len(parts) - 1; {
		case part.namespaces.Empty():
		case last >= 0 && parts[last].entry == part.entry:
			parts[last].namespaces = parts[last].namespaces.Union(part.namespaces)
		default:
			parts = append(parts, part)
		}
	}
	return parts
}

// Expected is the Secrets that the entries of expected give a subject, before protect has its say.
// To learn whether access is fine, ask Accepted.
func (a *Access) Expected(s ident.Subject) graph.Set {
	all := a.graph.None()
	for _, part := range a.Parts(s) {
		all = all.Union(part.Secrets())
	}
	return all
}

// expecting is Covering without protect.
func (a *Access) expecting(s ident.Subject, scope ident.Scope) *api.Expectation {
	var first *api.Expectation
	rest := a.graph.Set(scope)
	for _, part := range a.Parts(s) {
		e := part.entry
		// A Secret that the input does not name has no Set, so the entry's own patterns are tried first.
		hasNamespace := part.namespaces.Has(ident.EveryIn(scope.Namespace))
		if hasNamespace && (e.Secrets == nil || ident.Patterns(e.Secrets).Cover(scope)) {
			return &e.Expectation.Expectation
		}
		covered := rest.Intersect(part.Secrets())
		if first == nil && !covered.Empty() {
			first = &e.Expectation.Expectation
		}
		rest = rest.Minus(covered)
	}
	if !rest.Empty() {
		return nil
	}
	return first
}
