package rbac

import (
	"slices"

	"secret-audit/internal/ident"
	"secret-audit/internal/inventory"
	"secret-audit/internal/kinds"
)

// Role is a Role or ClusterRole with the rules that it has in effect.
type Role struct {
	ID    ident.Object
	Rules []*Rule
	// Aggregated is set for a ClusterRole that takes its rules from others.
	Aggregated bool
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
	for _, r := range assumedRoles(inv) {
		all = append(all, r)
		aggregator.add(r)
	}
	roles := make(Roles, len(all))
	for _, r := range all {
		resolved := roles.add(r.ID, aggregator.effective(r))
		resolved.Aggregated = resolved.Aggregated || len(r.Selectors) > 0
	}
	return roles
}

// AggregatedInto lists, in order, the other roles that a role's rules reach.
func (roles Roles) AggregatedInto(id ident.Object) []ident.Object {
	if id.Kind != kinds.ClusterRole {
		return nil
	}
	var ids []ident.Object
	for other, r := range roles {
		if r.Aggregated && other != id && slices.ContainsFunc(r.Rules, func(rule *Rule) bool { return rule.From == id }) {
			ids = append(ids, other)
		}
	}
	slices.SortFunc(ids, ident.Object.Compare)
	return ids
}

// Rules lists the rules that a role has in effect. It is empty for an unknown role.
func (roles Roles) Rules(id ident.Object) []*Rule {
	if r := roles[id]; r != nil {
		return r.Rules
	}
	return nil
}
