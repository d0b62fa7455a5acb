package allowlist

import (
	"strings"
	"sync"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/settings"
)

// patterns holds patterns of subjects, with their placeholders filled in, and the namespaces for which each holds.
//
// One pattern becomes thousands in a large cluster. They are kept under the text before their first *, so that a subject
// is tried only against those that begin as its name does.
type patterns map[string]map[string]graph.Set

func (p patterns) add(pattern string, namespaces graph.Set) {
	start, _, _ := strings.Cut(pattern, ident.Any)
	if p[start] == nil {
		p[start] = map[string]graph.Set{}
	}
	if earlier, known := p[start][pattern]; known {
		namespaces = namespaces.Union(earlier)
	}
	p[start][pattern] = namespaces
}

// match adds to a set the namespaces of each pattern that fits a name.
func (p patterns) match(set graph.Set, name string, wildcards bool) graph.Set {
	for length := 0; length <= len(name) && len(p) > 0; length++ {
		for pattern, namespaces := range p[name[:length]] {
			if pattern == name || wildcards && ident.Glob(pattern, name) {
				set = set.Union(namespaces)
			}
		}
	}
	return set
}

// namespaces fills in the entries' selectors and placeholders.
type namespaces struct {
	Options
	graph *graph.Graph
	names func() []string
}

func newNamespaces(g *graph.Graph, options Options) *namespaces {
	return &namespaces{Options: options, graph: g, names: sync.OnceValue(g.Inventory().NamespaceNames)}
}

// of gives the namespaces that an entry selects, and those of each of its subjects.
func (n *namespaces) of(e *settings.Expectation) (selected graph.Set, subjects patterns) {
	selected, subjects = n.graph.None(), patterns{}
	for _, name := range n.names() {
		if !n.graph.Inventory().Selects(e.Selector, name) || n.existed(name) && !n.Before.Selects(e.Selector, name) {
			continue
		}
		set := n.graph.Set(ident.Scope{Namespace: name, Name: ident.Any})
		selected = selected.Union(set)
		for _, pattern := range e.Subjects {
			if filled, ok := n.fill(pattern, name); ok && filled != pattern {
				subjects.add(filled, set)
			}
		}
	}
	// Only that has the namespaces which are yet to come.
	if e.Selector.Empty() {
		selected = n.graph.Set(ident.Everything)
	}
	for _, pattern := range e.Subjects {
		if !strings.Contains(pattern, settings.OwnerPlaceholder) && !strings.Contains(pattern, settings.NamespacePlaceholder) {
			subjects.add(pattern, selected)
		}
	}
	return selected, subjects
}

func (n *namespaces) existed(name string) bool {
	return n.Before != nil && n.Before.Namespace(name) != nil
}

// fill is false for a pattern with {owner} where the namespace has none, or has just changed hands.
func (n *namespaces) fill(pattern, namespace string) (filled string, ok bool) {
	filled = strings.ReplaceAll(pattern, settings.NamespacePlaceholder, namespace)
	if !strings.Contains(pattern, settings.OwnerPlaceholder) {
		return filled, true
	}
	owner := n.ownerIn(n.graph.Inventory(), namespace)
	changed := n.existed(namespace) && n.ownerIn(n.Before, namespace) != owner
	return strings.ReplaceAll(filled, settings.OwnerPlaceholder, owner), owner != "" && !changed && !strings.Contains(owner, ident.Any)
}

func (n *namespaces) ownerIn(inv *inventory.Inventory, namespace string) string {
	return n.Settings.Owners.Of(inv, namespace)
}
