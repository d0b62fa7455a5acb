// Package initsettings works out a cluster's first settings: who owns its namespaces, and which access is plainly meant.
//
// It accepts the add-ons, and each team in its own namespaces. No entry for a team names a Secret elsewhere, so what
// a team reaches beyond those is still reported.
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
	// holdings are those of the subjects that are no add-on's.
	holdings []holding
	// addonHomes holds the namespaces in which an add-on runs.
	addonHomes map[string]bool
}

// holding is the rights to Secrets that RoleBindings give a subject in one namespace.
type holding struct {
	subject   ident.Subject
	namespace string
	// manages is set where it is bound with edit or admin.
	manages bool
	// names is nil unless it has rights to those Secrets alone.
	names []string
}

// Settings gives the owners and the entries of expected for the cluster of a graph.
func Settings(g *graph.Graph) (settings.Owners, []settings.Expectation) {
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

// survey gives an entry for each add-on in each namespace where it runs, and gathers the holdings of everyone else.
func (c *cluster) survey() []api.Expectation {
	type install struct{ addon, namespace string }
	titles, placed := map[install]string{}, map[string]bool{}
	for _, subject := range c.graph.Subjects() {
		addon, isStock := c.graph.Stock(subject)
		switch {
		case !isStock:
			c.holdings = append(c.holdings, c.holdingsOf(subject)...)
		case !c.graph.BoundReach(subject, api.Conditional).Empty():
			titles[install{addon.Name, subject.Namespace}] = cmp.Or(addon.Title, addon.Name)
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
			entries = append(entries, api.Expectation{Addon: i.addon, Namespace: i.namespace, Reason: "stock install of " + titles[i]})
		}
	}
	return entries
}

func (c *cluster) holdingsOf(subject ident.Subject) []holding {
	if !mayBeTeam(subject) {
		return nil
	}
	in, whole := map[string]holding{}, map[string]bool{}
	for _, o := range c.graph.Openings(subject) {
		namespace := o.Binding.Namespace
		if namespace == "" || o.Group != "" || isSystem(namespace) || o.Level == api.Conditional {
			continue
		}
		h := in[namespace]
		h.manages = h.manages || o.Role.Namespace == "" && (o.Role.Name == "edit" || o.Role.Name == "admin")
		h.names = append(h.names, o.Name)
		whole[namespace] = whole[namespace] || o.Name == "" || o.Resource != "secrets"
		in[namespace] = h
	}
	var all []holding
	for _, namespace := range slices.Sorted(maps.Keys(in)) {
		h := in[namespace]
		h.subject = subject
		h.namespace = namespace
		if whole[namespace] {
			h.names = nil
		}
		all = append(all, h)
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
