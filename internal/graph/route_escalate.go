package graph

import (
	"cmp"
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/kinds"
)

// Whoever has `escalate`, and may write a role that they hold or can bind, gets everything where they hold that role.
//
// To close it, drop `escalate`.
var escalate = &Route{
	Name:          api.Escalate,
	Level:         indirect,
	Phrases:       Phrases{Action: "writes any rule into {object}"},
	Log:           rbacWrite,
	IdentityEdges: addEscalateEdges,
}

var roleWriters = []writer{
	writing(permissionTo("create", kinds.RBACGroup, "roles")),
	writing(permissionTo("create", kinds.RBACGroup, "clusterroles").onCluster()),
}

// escalateRoles has the permission that goes with each of roleWriters.
var escalateRoles = []*permission{roleWriters[0].create.withVerbs("escalate"), roleWriters[1].create.withVerbs("escalate")}

func addEscalateEdges(b *builder, route *Route, who *principal) {
	for i, w := range roleWriters {
		escalates := slices.DeleteFunc(who.all(escalateRoles[i]), func(r right) bool { return r.grant.role.AllowsEverything() })
		if len(escalates) == 0 {
			continue
		}
		var binds []pair
		shown := map[roleKey][]*grant{}
		for p := range pairs(escalates, slices.Concat(who.all(w.edit), who.creates(w))) {
			for _, g := range slices.Collect(who.held()) {
				if rewrites(p, g) && !g.role.AllowsEverything() {
					b.gain(who, route, append([]right{p.a, p.b}, g.needs...), b.rewrite(g.role.ID), g.ruleScope, &detail{object: g.role.ID}, g)
				}
			}
			if p.b.verb != "create" {
				continue
			}
			if binds == nil {
				binds = newRoleBinds(who, w.create.clusterScoped)
			}
			b.bindNewRole(route, who, p, binds, shown)
		}
	}
}

// rewrites reports whether the pair of escalate and a write decides what a held role allows.
func rewrites(p pair, g *grant) bool {
	id := g.role.ID
	if id.Kind != p.a.permission.kind() {
		return false
	}
	if p.b.verb != "create" {
		return !g.missing && p.a.covers(id.Namespace, id.Name) && p.b.covers(id.Namespace, id.Name)
	}
	// A new role takes the name that a binding waits for, or has the label that a held role aggregates.
	return p.a.covers(id.Namespace, p.b.name) && (g.role.Aggregated || g.missing && p.b.covers(id.Namespace, id.Name))
}

// newRoleBinds pairs the rights to bind Roles, or ClusterRoles, with those to create a binding. It is never nil.
// A pair that a role gained later completes is found in the next round.
func newRoleBinds(who *principal, clusterRoles bool) []pair {
	bindPermission := bindRoles
	if clusterRoles {
		bindPermission = bindClusterRoles
	}
	binds := []pair{}
	for _, w := range bindingWriters {
		for p := range pairs(who.all(bindPermission), who.creates(w)) {
			if !w.create.clusterScoped || clusterRoles && p.a.grant.cluster {
				binds = append(binds, p)
			}
		}
	}
	return binds
}

// bindNewRole adds the edges of whoever may create any role and may bind it, and so needs to hold none beforehand.
//
// That takes four rights, and n bindings that each give all four make n⁴ combinations. So once a sure edge leads to a
// role, a combination gets another only if it is made of real bindings, of which one is not among those shown.
func (b *builder) bindNewRole(route *Route, who *principal, created pair, binds []pair, shown map[roleKey][]*grant) {
	kind := created.a.permission.kind()
	for _, p := range binds {
		namespace, meets := narrower(p.namespace, created.namespace)
		name, named := narrower(p.a.name, created.b.name)
		if !meets || !named || !created.a.covers(namespace, created.b.name) {
			continue
		}
		id := ident.Object{Kind: kind, Name: cmp.Or(name, "of its own")}
		key := roleKey{role: b.rewrite(id), ruleScope: ruleScope{namespace: namespace, cluster: p.b.permission.clusterScoped}}
		grants := []*grant{created.a.grant, created.b.grant, p.a.grant, p.b.grant}
		if earlier := shown[key]; earlier != nil {
			isPlanned := slices.ContainsFunc(grants, func(g *grant) bool { return g.binding == nil })
			grants = slices.DeleteFunc(grants, func(g *grant) bool { return slices.Contains(earlier, g) })
			if isPlanned || len(grants) == 0 {
				continue
			}
		}
		edges := len(who.edges)
		b.gain(who, route, []right{created.a, created.b, p.a, p.b}, key.role, key.ruleScope, &detail{object: id})
		if len(who.edges) > edges && who.edges[edges].level < conditional {
			shown[key] = append(shown[key], grants...)
		}
	}
}

func (b *builder) rewrite(id ident.Object) *role {
	return b.rewritten.Of(id, func() *role { return roleWithEveryRight(id) })
}
