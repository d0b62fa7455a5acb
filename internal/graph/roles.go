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
	resources resourceFilter
	// namesObjects is set when a rule has resourceNames.
	namesObjects bool
	// matched and uses are kept for a ClusterRole, since thousands of bindings may name it.
	matched map[*permission][]match
	uses    map[sharedUse]*use
}

func newRole(resolved *rbac.Role) *role {
	r := &role{Role: resolved}
	for _, rule := range r.Rules {
		r.namesObjects = r.namesObjects || len(rule.ResourceNames) > 0
		r.resources |= filterOf(rule.APIGroups...) | filterOf(rule.Resources...)
	}
	return r
}

// withCaches has a role remember its matches and uses. That pays where many bindings may name the role.
func (r *role) withCaches() *role {
	r.matched = map[*permission][]match{}
	r.uses = map[sharedUse]*use{}
	return r
}

func (r *role) matches(p *permission) []match {
	if !r.resources.mayGive(p) {
		return nil
	}
	found, ok := r.matched[p]
	if !ok {
		found = p.matchesIn(r.Rules)
		// Each custom kind brings a permission, and often a short role. To remember all their misses would take the square of their number.
		const fewRules = 8
		if r.matched != nil && (len(found) > 0 || len(r.Rules) > fewRules) {
			r.matched[p] = found
		}
	}
	return found
}

func indexRoles(resolved rbac.Roles) map[ident.Object]*role {
	roles := make(map[ident.Object]*role, len(resolved))
	for id, r := range resolved {
		indexed := newRole(r)
		if id.Kind == kinds.ClusterRole || id.Kind == inventory.CloudRole {
			indexed.withCaches()
		}
		roles[id] = indexed
	}
	return roles
}

// roleWithEveryRight is a role after its holder has rewritten it.
func roleWithEveryRight(id ident.Object) *role {
	everything := &inventory.Rule{PolicyRule: inventory.EveryRight}
	return newRole(&rbac.Role{ID: id, Rules: []*rbac.Rule{{Rule: everything, From: id}}}).withCaches()
}

// Roles is the roles that the graph was built from, with aggregation done.
func (g *Graph) Roles() rbac.Roles { return g.resolved }
