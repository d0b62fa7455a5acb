package graph

import (
	"slices"

	"secret-audit/internal/model/rbac"
)

// add records that one right leads to a vertex.
func (who *principal) add(route *Route, r right, to *vertex, d *detail) {
	e := edge{to: to, level: max(route.Level, d.level(), r.grant.level()), detail: d}
	isRole := who.subject == nil
	if isRole && r.isAlikeInEachNamespace() {
		e.use = r.sharedUse(route)
		e.grant = r.grant
	} else {
		e.use = &use{route: route, taken: []right{r}}
	}
	who.edges = append(who.edges, e)
}

// isAlikeInEachNamespace reports whether a ClusterRole gives the right wherever it is bound.
func (r *right) isAlikeInEachNamespace() bool {
	return r.grant.role.uses != nil && r.namespace != "" && r.namespace == r.grant.namespace && r.with == nil && r.permit == nil
}

// sharedUse is a use of one right of a role, in whichever namespace.
type sharedUse struct {
	route      *Route
	permission *permission
	rule       *rbac.Rule
	verb, name string
}

// sharedUse lets the edges of a ClusterRole in one namespace have the uses that it has in any other.
func (r *right) sharedUse(route *Route) *use {
	key := sharedUse{route: route, permission: r.permission, rule: r.rule, verb: r.verb, name: r.name}
	shared := r.grant.role.uses[key]
	if shared == nil {
		shared = &use{route: route, taken: []right{{permission: r.permission, rule: r.rule, verb: r.verb, name: r.name}}}
		r.grant.role.uses[key] = shared
	}
	return shared
}

// addTogether records that some rights together lead to a vertex, and reports whether they are new to the principal.
func (who *principal) addTogether(route *Route, rights []right, to *vertex, d *detail, also ...*grant) bool {
	rights = withNeeds(rights)
	planned, weakest := false, max(route.Level, d.level())
	for _, r := range rights {
		also = append(also, r.grant)
		planned = planned || r.grant.binding == nil
		weakest = max(weakest, r.grant.level())
	}
	// A role that has yet to be bound is worth showing only for what the principal cannot do already.
	if !who.brings(also) || planned && slices.ContainsFunc(who.edges, func(e edge) bool { return e.to == to && e.level <= weakest }) {
		return false
	}
	who.edges = append(who.edges, edge{to: to, level: weakest, builtin: who.bornWith(rights), detail: d, use: &use{route: route, taken: rights}})
	return true
}

// bornWith reports whether the principal's share of some rights is what the bootstrap policy gives it.
// What it has as a member of a group is the group's to answer for, unless that is all there is.
func (who *principal) bornWith(rights []right) bool {
	bound := slices.DeleteFunc(slices.Clone(rights), func(r right) bool { return r.grant.binding == nil })
	share := slices.DeleteFunc(slices.Clone(bound), func(r right) bool { return r.grant.principal != who })
	if len(share) == 0 {
		share = bound
	}
	return !slices.ContainsFunc(share, func(r right) bool { return !r.grant.builtin || !isBootstrap(r) })
}

func withNeeds(rights []right) []right {
	all := slices.Clone(rights)
	for _, r := range rights {
		if r.with != nil {
			all = append(all, *r.with)
		}
	}
	for _, r := range all {
		for _, need := range r.grant.needs {
			if !slices.Contains(all, need) {
				all = append(all, need)
			}
		}
	}
	return all
}

// gain records that the principal can come to hold a role.
func (b *builder) gain(who *principal, route *Route, rights []right, r *role, at ruleScope, d *detail, also ...*grant) {
	key := roleKey{role: r, ruleScope: at}
	if !who.addTogether(route, rights, b.roleHub(key), d, also...) || d.condition != nil || who.gained[key] || at.cluster && r.AllowsEverything() {
		return
	}
	if who.gained == nil {
		who.gained = map[roleKey]bool{}
	}
	who.gained[key] = true
	who.hold(&grant{ruleScope: at, role: r, principal: who, needs: withNeeds(rights)})
}
