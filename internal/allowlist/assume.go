package allowlist

import (
	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/model/rbac"
	"secret-audit/internal/settings"
)

// Assumption says in words what Assume does.
const Assumption = "The settings have no list of expected access, so this takes as meant: add-ons' stock rights, and a subject's rights in a namespace " +
	"where it is bound with edit or admin, or by a RoleBinding that several teams have alike."

// Assumes reports whether Assume stands in for the settings, which it does where they expect nothing.
func Assumes(s *settings.Settings) bool { return len(s.Expected) == 0 }

// runsWorkloads reports whether a cloud's grant is its equal of edit.
func runsWorkloads(b *inventory.Binding, roles rbac.Roles) bool {
	role := roles[b.Role]
	return b.Cloud != nil && role != nil && role.Allows(rbac.Request{Verb: "create", Group: "apps", Resource: "deployments"})
}

// IsEditor reports whether a role is edit or admin, by which a team is given a namespace.
func IsEditor(role ident.Object) bool {
	return role.Kind == kinds.ClusterRole && (role.Name == "edit" || role.Name == "admin")
}

// Assume is the access that is taken as meant where the settings say nothing.
//
// Teams' namespaces are often made from one template, with roles of the platform's own such as oncall. A RoleBinding
// with the same name and ClusterRole in several namespaces, for as many different subjects, is taken to come from it.
func Assume(g *graph.Graph) func(ident.Subject) graph.Set {
	const several = 3
	type template struct {
		name string
		role ident.Object
	}
	bindings := g.Inventory().Bindings
	// firsts holds the first subject of each such binding.
	firsts := map[template]map[ident.Subject]bool{}
	for i := range bindings {
		b := &bindings[i]
		if b.ID.Namespace == "" || b.Role.Kind != kinds.ClusterRole || IsEditor(b.Role) {
			continue
		}
		t := template{b.ID.Name, b.Role}
		if firsts[t] == nil {
			firsts[t] = map[ident.Subject]bool{}
		}
		for _, subject := range b.Identities() {
			firsts[t][subject] = true
			break
		}
	}
	homes := map[ident.Subject][]string{}
	for i := range bindings {
		b := &bindings[i]
		if b.ID.Namespace == "" || !IsEditor(b.Role) && !runsWorkloads(b, g.Roles()) && len(firsts[template{b.ID.Name, b.Role}]) < several {
			continue
		}
		for _, subject := range b.Identities() {
			// Nobody means to give everyone a namespace.
			if !subject.IsEveryone() {
				homes[subject] = append(homes[subject], b.ID.Namespace)
			}
		}
	}
	return func(s ident.Subject) graph.Set {
		if _, stock := g.Stock(s); stock {
			return g.Set(ident.Everything)
		}
		meant := g.None()
		for _, namespace := range homes[s] {
			meant = meant.Union(g.Set(ident.EveryIn(namespace)))
		}
		return meant
	}
}
