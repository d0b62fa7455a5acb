package analysis

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/rbac"
	"secret-audit/internal/util/english"
)

// unknownRoleBindings lists the bindings that grant somebody a role which the input neither holds nor rules out.
func unknownRoleBindings(g *graph.Graph) []*inventory.Binding {
	bindings := rbac.UnknownRoleBindings(g.Inventory(), g.Roles())
	return slices.DeleteFunc(bindings, func(b *inventory.Binding) bool { return len(b.Subjects) == 0 })
}

// bindingsInReach lists the bindings of unknown roles that could change the answer to a question.
//
// For a question about one subject, those are the bindings that it holds, or that an identity holds which it can act as.
// To find them, each unknown role is given the right to get one made-up Secret, and the graph is asked who reaches that.
func (r *Run) bindingsInReach(g *graph.Graph, q Question) []*inventory.Binding {
	bindings := unknownRoleBindings(g)
	if q.Subject.Name == "" || len(bindings) == 0 {
		return bindings
	}
	probed := *g.Inventory()
	probed.Roles = slices.Clone(probed.Roles)
	probes := map[ident.Object]string{}
	for _, b := range bindings {
		if probes[b.Role] != "" {
			continue
		}
		probes[b.Role] = "probe_" + strconv.Itoa(len(probes)) // No Secret's name has an underscore.
		rule := inventory.PolicyRule{Verbs: []string{"get"}, APIGroups: []string{""}, Resources: []string{"secrets"}, ResourceNames: []string{probes[b.Role]}}
		probed.Roles = append(probed.Roles, inventory.Role{Entry: inventory.Entry{ID: b.Role}, Rules: []inventory.Rule{{PolicyRule: rule}}})
	}
	slices.SortStableFunc(probed.Roles, func(a, b inventory.Role) int { return a.ID.Compare(b.ID) })
	reach := graph.Build(&probed, r.GraphOptions(q)).Reach(q.Subject, api.Conditional)
	return slices.DeleteFunc(bindings, func(b *inventory.Binding) bool {
		return !reach.Has(ident.Scope{Namespace: cmp.Or(b.ID.Namespace, ident.Any), Name: probes[b.Role]})
	})
}

// unknownRoleGaps has one gap for each role that the bindings name. A repository often binds roles that are installed
// in another way, so these gaps are tolerated. Where a change grants such a role, diff.UnknownGrants has one that counts.
func unknownRoleGaps(bindings []*inventory.Binding) []api.Gap {
	byRole := map[ident.Object][]*inventory.Binding{}
	for _, b := range bindings {
		byRole[b.Role] = append(byRole[b.Role], b)
	}
	var gaps []api.Gap
	for _, role := range slices.SortedFunc(maps.Keys(byRole), ident.Object.Compare) {
		first := byRole[role][0]
		gaps = append(gaps, api.Gap{
			What:      role.String(),
			Reason:    api.UnknownRole,
			Why:       "the input does not say what it allows, and it is granted by " + english.AndMore([]string{first.ID.String()}, len(byRole[role])-1),
			Hint:      "add the role to the input",
			Location:  first.Location,
			Tolerated: true,
		})
	}
	return gaps
}
