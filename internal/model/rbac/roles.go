package rbac

import (
	"slices"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/inventory"
)

// Role is a Role or ClusterRole with the rules that it has in effect.
type Role struct {
	ID    ident.Object
	Rules []*Rule
	// Aggregated is set for a ClusterRole that takes its rules from others.
	Aggregated bool

	originals []*Role
}

// Rule travels with the role that it is written in.
type Rule struct {
	*inventory.Rule
	From ident.Object
}

// Allows reports whether one of the role's rules covers a request.
func (r *Role) Allows(request Request) bool {
	return slices.ContainsFunc(r.Rules, func(rule *Rule) bool { return Matches(&rule.PolicyRule, request) })
}

// AllowsEverything reports whether the role is as good as cluster-admin.
func (r *Role) AllowsEverything() bool {
	return r.Allows(Request{Verb: "*", Group: "*", Resource: "*"})
}

// Roles holds the roles of a cluster. One that the input defines twice has the rules of both forms.
type Roles map[ident.Object]*Role

func (roles Roles) add(id ident.Object, rules []*Rule) *Role {
	if roles[id] == nil {
		roles[id] = &Role{ID: id}
	}
	roles[id].Rules = append(roles[id].Rules, rules...)
	return roles[id]
}

func ownRules(r *inventory.Role) []*Rule {
	rules := make([]*Rule, len(r.Rules))
	for i := range r.Rules {
		rules[i] = &Rule{Rule: &r.Rules[i], From: r.ID}
	}
	return rules
}

// Resolve works out the roles of an inventory, over the bootstrap roles that it cannot show.
// reaggregate ignores the rules that a server has written into aggregated roles. It is for a cluster that was edited.
func Resolve(inv *inventory.Inventory, reaggregate bool) Roles {
	var all []*inventory.Role
	for i := range inv.Roles {
		all = append(all, &inv.Roles[i])
	}
	aggregator := newAggregator(all, reaggregate)
	for _, r := range inventory.Assumed(inv, inv.Roles, bootstrap().Default.Roles) {
		all = append(all, r)
		aggregator.add(r)
	}
	roles, minor := make(Roles, len(all)), inv.Minor("")
	for _, r := range all {
		resolved := roles.add(r.ID, aggregator.effective(r))
		resolved.originals = originals(r.ID, minor)
		resolved.Aggregated = resolved.Aggregated || len(r.Selectors) > 0
	}
	return roles
}

// AggregatedInto lists for each ClusterRole, in order, the other roles that its rules reach.
func (roles Roles) AggregatedInto() map[ident.Object][]ident.Object {
	into := map[ident.Object][]ident.Object{}
	for id, r := range roles {
		for _, rule := range r.Rules {
			if rule.From != id && !slices.Contains(into[rule.From], id) {
				into[rule.From] = append(into[rule.From], id)
			}
		}
	}
	for _, ids := range into {
		slices.SortFunc(ids, ident.Object.Compare)
	}
	return into
}

// UnknownRoleBindings lists the bindings in files whose roles the input neither holds nor rules out.
func UnknownRoleBindings(inv *inventory.Inventory, roles Roles) []*inventory.Binding {
	var unknown []*inventory.Binding
	for i := range inv.Bindings {
		if b := &inv.Bindings[i]; !b.Observed && roles[b.Role] == nil && !inv.Listed(b.Role.Kind, b.Role.Namespace) {
			unknown = append(unknown, b)
		}
	}
	return unknown
}

// Rules lists the rules that a role has in effect. It is empty for an unknown role.
func (roles Roles) Rules(id ident.Object) []*Rule {
	if r := roles[id]; r != nil {
		return r.Rules
	}
	return nil
}
