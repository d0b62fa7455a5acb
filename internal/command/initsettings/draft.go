// Package initsettings works out a cluster's first settings: who owns its namespaces, and which access is plainly meant.
//
// It accepts the add-ons, and each team in its own namespaces, as far as they have that access today.
// No entry for a team names a Secret elsewhere, so what a team reaches beyond those is still reported.
package initsettings

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/settings"
)

// cluster is what a draft is made from.
type cluster struct {
	graph  *graph.Graph
	inv    *inventory.Inventory
	owners settings.Owners
	// rights are those of the subjects that are no add-on's.
	rights []namespaceRights
	// addonHomes holds the namespaces in which an add-on runs.
	addonHomes map[string]bool
}

// namespaceRights is the rights to Secrets that RoleBindings give a subject in one namespace.
type namespaceRights struct {
	subject   ident.Subject
	namespace string
	// manages is set where it is bound with edit or admin.
	manages bool
	// names lists, in order, the Secrets that it reaches. It is nil where that is all of them.
	names []string
}

// covers reports whether the rights reach some Secrets of their namespace, where nil stands for all.
func (r namespaceRights) covers(names []string) bool {
	if r.names == nil || names == nil {
		return r.names == nil
	}
	return !slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(r.names, name) })
}

// patterns are the Secrets that the rights reach, as an entry writes them.
func (r namespaceRights) patterns() []string {
	if r.names == nil {
		return []string{r.namespace + "/" + ident.Any}
	}
	return secretsNamed(r.namespace, r.names)
}

func secretsNamed(namespace string, names []string) []string {
	var patterns []string
	for _, name := range names {
		patterns = append(patterns, namespace+"/"+name)
	}
	return patterns
}

// draftSettings gives the owners and the entries of expected for the cluster of a graph.
func draftSettings(g *graph.Graph) (settings.Owners, []settings.Expectation) {
	c := &cluster{graph: g, inv: g.Inventory(), addonHomes: map[string]bool{}}
	addons := c.survey()
	c.owners = c.findOwners()
	var entries []settings.Expectation
	for _, e := range slices.Concat(addons, c.teams()) {
		selector, _ := labels.Parse(e.Namespaces) // selectorFor has checked it.
		entries = append(entries, settings.Expectation{Expectation: e, Selector: selector})
	}
	return c.owners, entries
}

// survey gives an entry for each add-on in each namespace where it runs, and gathers the rights of everyone else.
func (c *cluster) survey() []api.Expectation {
	type install struct{ addon, namespace string }
	titles, placed := map[install]string{}, map[string]bool{}
	subjects := map[install][]ident.Subject{}
	for _, subject := range c.graph.Subjects() {
		addon, isStock := c.graph.Stock(subject)
		switch {
		case !isStock:
			c.rights = append(c.rights, c.rightsOf(subject)...)
		case !c.graph.ReachByOwnBindings(subject, api.Conditional).Empty():
			i := install{addon.Name, subject.Namespace}
			titles[i] = addon.Title
			subjects[i] = append(subjects[i], subject)
			c.addonHomes[subject.Namespace] = true
			placed[addon.Name] = placed[addon.Name] || subject.Namespace != ""
		}
	}
	var entries []api.Expectation
	order := func(a, b install) int {
		return cmp.Or(cmp.Compare(a.addon, b.addon), cmp.Compare(a.namespace, b.namespace))
	}
	for _, i := range slices.SortedFunc(maps.Keys(titles), order) {
		// An entry with a namespace covers the add-on's users and groups too.
		if i.namespace != "" || !placed[i.addon] {
			secrets := c.reachOf(slices.Concat(subjects[i], subjects[install{addon: i.addon}]))
			entries = append(entries, api.Expectation{Addon: i.addon, Namespace: i.namespace, Secrets: secrets, Reason: "stock install of " + titles[i]})
		}
	}
	return entries
}

// reachOf gives the patterns of what some subjects reach, or nil where that is every Secret.
// So an add-on that is installed for a few namespaces is reported once it is given the whole cluster.
func (c *cluster) reachOf(subjects []ident.Subject) []string {
	reach := c.graph.None()
	for _, subject := range subjects {
		reach = reach.Union(c.graph.ReachByOwnBindings(subject, api.Conditional))
	}
	if reach.Has(ident.Everything) {
		return nil
	}
	var patterns []string
	for scope := range reach.Scopes(ident.Everything) {
		patterns = append(patterns, scope.Pattern())
	}
	return slices.Compact(patterns)
}

// namesReached lists the Secrets of a namespace that a subject reaches. It gives nil and true where that is all of them.
func (c *cluster) namesReached(subject ident.Subject, namespace string) (names []string, reachesAny bool) {
	for scope := range c.graph.ReachByOwnBindings(subject, api.Indirect).Scopes(ident.EveryIn(namespace)) {
		if scope.Name == ident.Any {
			return nil, true
		}
		names = append(names, ident.StableName(scope.Name))
	}
	return names, len(names) > 0
}

func (c *cluster) rightsOf(subject ident.Subject) []namespaceRights {
	if !mayBeTeam(subject) {
		return nil
	}
	in, whole := map[string]namespaceRights{}, map[string]bool{}
	for _, first := range c.graph.FirstSteps(subject) {
		namespace := first.Binding.Namespace
		if namespace == "" || first.Group != "" || isSystem(namespace) || first.Level == api.Conditional {
			continue
		}
		r := in[namespace]
		r.manages = r.manages || first.Role.Namespace == "" && (first.Role.Name == "edit" || first.Role.Name == "admin")
		r.names = append(r.names, first.Name)
		whole[namespace] = whole[namespace] || first.Name == "" || first.Resource != "secrets"
		in[namespace] = r
	}
	var all []namespaceRights
	for _, namespace := range slices.Sorted(maps.Keys(in)) {
		r := in[namespace]
		r.subject = subject
		r.namespace = namespace
		// A right such as pods/exec names no Secret, and yet leads only to those that the pods have.
		reachesAny := true
		if whole[namespace] {
			r.names, reachesAny = c.namesReached(subject, namespace)
		}
		slices.Sort(r.names)
		r.names = slices.Compact(r.names)
		if reachesAny {
			all = append(all, r)
		}
	}
	return all
}

// mayBeTeam is false for those whose access is a finding wherever it is, and for a name that a pattern cannot spell.
func mayBeTeam(s ident.Subject) bool {
	everyPod := s.Kind == ident.KindAccount && s.Name == "default"
	return !everyPod && s.Kind != ident.KindNode && !strings.HasPrefix(s.Name, "system:") && !strings.ContainsAny(s.Name, "*{")
}

func isSystem(namespace string) bool { return strings.HasPrefix(namespace, "kube-") }

func (c *cluster) ownerOf(namespace string) string { return c.owners.Of(c.inv, namespace) }
