package graph

import (
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/model/rbac"
)

// role is a role as routes ask about it.
type role struct {
	*rbac.Role
	// matched remembers a ClusterRole's matches, since thousands of bindings may name it.
	matched map[*permission][]match
}

func (r *role) matches(p *permission) []match {
	found, ok := r.matched[p]
	if !ok {
		found = p.matchesIn(r.Rules)
		if r.matched != nil {
			r.matched[p] = found
		}
	}
	return found
}

func indexRoles(resolved rbac.Roles) map[ident.Object]*role {
	roles := make(map[ident.Object]*role, len(resolved))
	for id, r := range resolved {
		roles[id] = &role{Role: r}
		if id.Kind == kinds.ClusterRole || id.Kind == inventory.CloudRole {
			roles[id].matched = map[*permission][]match{}
		}
	}
	return roles
}

// roleWithEveryRight is a role after its holder has rewritten it.
func roleWithEveryRight(id ident.Object) *role {
	everything := &inventory.Rule{PolicyRule: inventory.EveryRight}
	return &role{Role: &rbac.Role{ID: id, Rules: []*rbac.Rule{{Rule: everything, From: id}}}, matched: map[*permission][]match{}}
}

// Roles is the roles that the graph was built from, with aggregation done.
func (g *Graph) Roles() rbac.Roles { return g.resolved }
