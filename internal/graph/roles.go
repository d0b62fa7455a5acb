package graph

import (
	"reflect"
	"slices"
	"sync"

	"secret-audit/internal/ident"
	"secret-audit/internal/inventory"
	"secret-audit/internal/kinds"
)

// role is a Role or ClusterRole with the rules that it has in effect.
type role struct {
	id         ident.Object
	rules      []*rule
	aggregated bool
	// matched remembers a ClusterRole's matches, since thousands of bindings may name it.
	matched map[*want][]match
}

// rule travels with the role that it is written in.
type rule struct {
	*inventory.Rule
	from ident.Object
}

func (r *role) matches(w *want) []match {
	found, ok := r.matched[w]
	if !ok {
		found = w.matchesIn(r.rules)
		if r.matched != nil {
			r.matched[w] = found
		}
	}
	return found
}

func (r *role) allows(request Request) bool {
	return slices.ContainsFunc(r.rules, func(x *rule) bool { return Matches(&x.PolicyRule, request) })
}

func (r *role) allPowerful() bool { return r.allows(Request{Verb: "*", Group: "*", Resource: "*"}) }

// almighty is a role after its holder has rewritten it.
func almighty(id ident.Object) *role {
	everything := &inventory.Rule{PolicyRule: inventory.PolicyRule{Verbs: []string{"*"}, APIGroups: []string{"*"}, Resources: []string{"*"}}}
	return &role{id: id, rules: []*rule{{Rule: everything, from: id}}}
}

// stock is the bootstrap policy, indexed.
type stock struct {
	roles  map[ident.Object]*role
	grants map[stockGrant]bool
}

type stockGrant struct {
	binding, role ident.Object
	subject       ident.Subject
}

var bootstrap = sync.OnceValue(func() stock {
	s := stock{roles: map[ident.Object]*role{}, grants: map[stockGrant]bool{}}
	policy := inventory.Bootstrap()
	for _, inv := range []*inventory.Inventory{&policy.Default, &policy.Gated} {
		for i := range inv.Roles {
			addRules(s.roles, inv.Roles[i].ID, ownRules(&inv.Roles[i]))
		}
		for _, b := range inv.Bindings {
			for _, subject := range b.Subjects {
				identity, _ := b.Identity(subject)
				s.grants[stockGrant{b.ID, b.Role, identity}] = true
			}
		}
	}
	return s
})

// Builtin reports whether the bootstrap policy has a role of that name.
func Builtin(role ident.Object) bool { return bootstrap().roles[role] != nil }

// BuiltinGrant reports whether the bootstrap policy gives the subject that binding.
func BuiltinGrant(b *inventory.Binding, subject ident.Subject) bool {
	return bootstrap().grants[stockGrant{b.ID, b.Role, subject}]
}

func ownRules(r *inventory.Role) []*rule {
	rules := make([]*rule, len(r.Rules))
	for i := range r.Rules {
		rules[i] = &rule{Rule: &r.Rules[i], from: r.ID}
	}
	return rules
}

func addRules(roles map[ident.Object]*role, id ident.Object, rules []*rule) *role {
	if roles[id] == nil {
		roles[id] = &role{id: id}
	}
	roles[id].rules = append(roles[id].rules, rules...)
	return roles[id]
}

// assumed reports whether a bootstrap object fills in for one that the input cannot show.
func assumed(inv *inventory.Inventory, id ident.Object, held bool) bool {
	return !held && !inv.Listed(id.Kind, id.Namespace)
}

type aggregator struct {
	clusterRoles []*inventory.Role
	// fresh holds the roles that the input defines and that no server has seen yet.
	fresh       map[*inventory.Role]bool
	reaggregate bool
}

func resolveRoles(inv *inventory.Inventory, reaggregate bool) map[ident.Object]*role {
	a := aggregator{fresh: map[*inventory.Role]bool{}, reaggregate: reaggregate}
	var all []*inventory.Role
	for i := range inv.Roles {
		r := &inv.Roles[i]
		all = append(all, r)
		if !r.Observed && r.ID.Kind == kinds.ClusterRole {
			a.fresh[r] = true
		}
	}
	defaults := inventory.Bootstrap().Default.Roles
	for i := range defaults {
		if r := &defaults[i]; assumed(inv, r.ID, len(inventory.Find(inv.Roles, r.ID)) > 0) {
			all = append(all, r)
		}
	}
	for _, r := range all {
		if r.ID.Kind == kinds.ClusterRole {
			a.clusterRoles = append(a.clusterRoles, r)
		}
	}
	roles := make(map[ident.Object]*role, len(all))
	for _, r := range all {
		resolved := addRules(roles, r.ID, a.effective(r))
		resolved.aggregated = resolved.aggregated || len(r.Selectors) > 0
		if r.ID.Kind == kinds.ClusterRole {
			resolved.matched = map[*want][]match{}
		}
	}
	return roles
}

// effective is a role's rules after aggregation, each with the role that it comes from.
func (a *aggregator) effective(r *inventory.Role) []*rule {
	if len(r.Selectors) == 0 {
		return ownRules(r)
	}
	var gathered, unseen []*rule
	sources := a.sources(r, map[*inventory.Role]bool{r: true})
	for _, from := range sources {
		gathered = append(gathered, ownRules(from)...)
		if a.fresh[from] {
			unseen = append(unseen, ownRules(from)...)
		}
	}
	if !r.Observed || a.reaggregate {
		if len(a.selected(r)) == 0 {
			return ownRules(r)
		}
		return gathered
	}
	// The server decides by the rules that are stored, whether or not its controller is up to date.
	var stored []*rule
	for _, own := range ownRules(r) {
		before := len(stored)
		for _, from := range gathered {
			if reflect.DeepEqual(from.PolicyRule, own.PolicyRule) && !slices.Contains(unseen, from) {
				stored = append(stored, from)
			}
		}
		if len(stored) == before {
			stored = append(stored, own)
		}
	}
	return append(stored, unseen...)
}

// sources lists the roles whose own rules reach r, through any number of aggregated roles.
func (a *aggregator) sources(r *inventory.Role, seen map[*inventory.Role]bool) []*inventory.Role {
	var found []*inventory.Role
	for _, from := range a.selected(r) {
		if seen[from] {
			continue
		}
		seen[from] = true
		if len(a.selected(from)) == 0 {
			found = append(found, from)
		} else {
			found = append(found, a.sources(from, seen)...)
		}
	}
	return found
}

func (a *aggregator) selected(r *inventory.Role) []*inventory.Role {
	if len(r.Selectors) == 0 {
		return nil
	}
	var found []*inventory.Role
	for _, other := range a.clusterRoles {
		if other.ID != r.ID && slices.ContainsFunc(r.Selectors, func(s inventory.Selector) bool { return selects(s, other.Labels) }) {
			found = append(found, other)
		}
	}
	return found
}

func selects(s inventory.Selector, labels map[string]string) bool {
	for key, wanted := range s.MatchLabels {
		if value, ok := labels[key]; !ok || value != wanted {
			return false
		}
	}
	for _, e := range s.MatchExpressions {
		value, exists := labels[e.Key]
		in := exists && slices.Contains(e.Values, value)
		holds := e.Operator == "In" && in || e.Operator == "NotIn" && !in || e.Operator == "Exists" && exists || e.Operator == "DoesNotExist" && !exists
		if !holds {
			return false
		}
	}
	return true
}

// Including lists a role, and the aggregated roles that its rules reach.
func (g *Graph) Including(id ident.Object) []ident.Object {
	ids := []ident.Object{id}
	if id.Kind != kinds.ClusterRole {
		return ids
	}
	for other, r := range g.roles {
		if r.aggregated && other != id && slices.ContainsFunc(r.rules, func(x *rule) bool { return x.from == id }) {
			ids = append(ids, other)
		}
	}
	return ids
}

// Rules lists the rules that a role has in effect.
func (g *Graph) Rules(id ident.Object) []*inventory.Rule {
	var rules []*inventory.Rule
	if r := g.roles[id]; r != nil {
		for _, x := range r.rules {
			rules = append(rules, x.Rule)
		}
	}
	return rules
}
