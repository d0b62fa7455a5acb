package graph

import "slices"

// distinct keeps one of the like rights that come from roles which have yet to be bound. Whoever may bind any role
// has each right from dozens of them, and some routes try every combination of four rights.
func distinct(rights []right) []right {
	planned := func(r right) bool { return r.grant.binding == nil && r.permit == nil }
	if !slices.ContainsFunc(rights, planned) {
		return rights
	}
	type likeness struct {
		permission            *permission
		verb, namespace, name string
		holder                *principal
		at                    ruleScope
		everything            bool
	}
	seen := map[likeness]bool{}
	return slices.DeleteFunc(slices.Clone(rights), func(r right) bool {
		if !planned(r) {
			return false
		}
		like := likeness{r.permission, r.verb, r.namespace, r.name, r.grant.principal, r.grant.ruleScope, r.grant.role.AllowsEverything()}
		repeated := seen[like]
		seen[like] = true
		return repeated
	})
}
