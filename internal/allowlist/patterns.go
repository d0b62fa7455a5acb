package allowlist

import (
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/settings"
	"secret-audit/internal/util/cache"
)

// subjectPattern is one of an entry's subjects, with its placeholders filled in.
type subjectPattern struct {
	entry *entry
	// template is the pattern as the settings write it, and text is the pattern once it is filled in.
	template, text string
	filling        filling
	// namespaces are those for which the pattern holds. With none, it only claims its subjects: see claims.
	namespaces graph.Set
}

// filling is what stands for a template's placeholders. A field is empty where the template lacks its placeholder.
type filling struct{ owner, namespace string }

// claims reports whether a pattern takes the subjects that both fit away from another of the same template.
// The template {owner}-* fits data-science-devs for the owners data and data-science, and the longer name wins.
func (p *subjectPattern) claims(other *subjectPattern) bool {
	if p.entry != other.entry || p.template != other.template || p.text == other.text {
		return false
	}
	return strings.Contains(p.filling.owner, other.filling.owner) && strings.Contains(p.filling.namespace, other.filling.namespace)
}

// subjectIndex holds the patterns of all entries. There are thousands in a large cluster, so they are kept under the
// text before their first *, and a subject is tried only against those that begin as its name does.
type subjectIndex map[string][]*subjectPattern

func (index subjectIndex) add(p *subjectPattern) {
	start, _, _ := strings.Cut(p.text, ident.Any)
	index[start] = append(index[start], p)
}

// match lists the patterns that are for a subject.
func (index subjectIndex) match(s ident.Subject) []*subjectPattern {
	name := s.String()
	var fitting []*subjectPattern
	for length := 0; length <= len(name) && len(index) > 0; length++ {
		for _, p := range index[name[:length]] {
			if fitsSubject(p.text, name, s.IsEveryone()) {
				fitting = append(fitting, p)
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(fitting), func(p *subjectPattern) bool {
		isFilled := p.filling != filling{}
		return isFilled && slices.ContainsFunc(fitting, func(rival *subjectPattern) bool { return rival.claims(p) })
	})
}

// fitsSubject never lets a wildcard stand for a group that everyone is in.
func fitsSubject(pattern, name string, isEveryone bool) bool {
	return pattern == name || !isEveryone && ident.Glob(pattern, name)
}

// namespaces fills in the entries' selectors and placeholders.
type namespaces struct {
	Options
	graph *graph.Graph
	names func() []string
	// selections caches selectedBy under the selector's text.
	selections cache.Map[string, graph.Set]
	// labelled lists the namespaces that have each label. It is nil until a selector asks for one.
	labelled map[label][]string
}

type label struct{ key, value string }

func newNamespaces(g *graph.Graph, options Options) *namespaces {
	return &namespaces{Options: options, graph: g, names: sync.OnceValue(g.Inventory().NamespaceNames)}
}

func (n *namespaces) selects(selector labels.Selector, name string) bool {
	return n.graph.Inventory().Selects(selector, name) && (!n.existed(name) || n.Before.Selects(selector, name))
}

// selectedBy is the Secrets of the namespaces that a selector takes.
func (n *namespaces) selectedBy(selector labels.Selector) graph.Set {
	// An empty selector also matches namespaces that are created later, and only the wildcard set includes those.
	if selector.Empty() {
		return n.graph.Set(ident.Everything)
	}
	return n.selections.Of(selector.String(), func() graph.Set {
		selected := n.graph.None()
		for _, name := range n.candidates(selector) {
			if n.selects(selector, name) {
				selected = selected.Union(n.graph.Set(ident.EveryIn(name)))
			}
		}
		return selected
	})
}

// candidates lists the namespaces that a selector may take, so that thousands of selectors are not each tried on all.
func (n *namespaces) candidates(selector labels.Selector) []string {
	requirements, _ := selector.Requirements()
	i := slices.IndexFunc(requirements, func(r labels.Requirement) bool {
		return slices.Contains([]selection.Operator{selection.Equals, selection.DoubleEquals, selection.In}, r.Operator())
	})
	if i < 0 {
		return n.names()
	}
	if n.labelled == nil {
		n.labelled = map[label][]string{}
		for _, name := range n.names() {
			all := labels.Merge(n.graph.Inventory().NamespaceLabels(name), labels.Set{inventory.NameLabel: name})
			for key, value := range all {
				n.labelled[label{key, value}] = append(n.labelled[label{key, value}], name)
			}
		}
	}
	var names []string
	for _, value := range requirements[i].ValuesUnsorted() {
		names = append(names, n.labelled[label{requirements[i].Key(), value}]...)
	}
	return names
}

// fill gives a pattern for each way in which the namespaces fill in a template.
func (n *namespaces) fill(e *entry, template string) []*subjectPattern {
	usesOwner := strings.Contains(template, settings.OwnerPlaceholder)
	usesNamespace := strings.Contains(template, settings.NamespacePlaceholder)
	if !usesOwner && !usesNamespace {
		return []*subjectPattern{{entry: e, template: template, text: template, namespaces: e.selected}}
	}
	var patterns []*subjectPattern
	byFilling := map[filling]*subjectPattern{}
	for _, name := range n.names() {
		var with filling
		if usesNamespace {
			with.namespace = name
		}
		if usesOwner {
			with.owner = n.Settings.Owners.Of(n.graph.Inventory(), name)
			if with.owner == "" || strings.Contains(with.owner, ident.Any) {
				continue
			}
		}
		p := byFilling[with]
		if p == nil {
			text := strings.ReplaceAll(template, settings.NamespacePlaceholder, with.namespace)
			text = strings.ReplaceAll(text, settings.OwnerPlaceholder, with.owner)
			p = &subjectPattern{entry: e, template: template, text: text, filling: with, namespaces: n.graph.None()}
			byFilling[with] = p
			patterns = append(patterns, p)
		}
		changedHands := usesOwner && n.existed(name) && n.Settings.Owners.Of(n.Before, name) != with.owner
		if !changedHands && n.selects(e.Selector, name) {
			p.namespaces = p.namespaces.Union(n.graph.Set(ident.EveryIn(name)))
		}
	}
	return patterns
}

func (n *namespaces) existed(name string) bool {
	return n.Before != nil && n.Before.Namespace(name) != nil
}
