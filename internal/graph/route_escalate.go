package graph

import (
	"cmp"
	"slices"

	"secret-audit/internal/ident"
	"secret-audit/internal/kinds"
	"secret-audit/internal/result"
)

var (
	escalateRoute = &route{name: result.Escalate, level: indirect}
	roleWriters   = []struct {
		writer
		escalate *permission
	}{
		{writing(permissionTo("create", kinds.RBACGroup, "roles")), permissionTo("escalate", kinds.RBACGroup, "roles")},
		{
			writing(permissionTo("create", kinds.RBACGroup, "clusterroles").onCluster()),
			permissionTo("escalate", kinds.RBACGroup, "clusterroles").onCluster(),
		},
	}
)

func (b *builder) escalate(h *principal) {
	for _, w := range roleWriters {
		escalates := slices.DeleteFunc(h.all(w.escalate), func(r right) bool { return r.grant.role.AllowsEverything() })
		if len(escalates) == 0 {
			continue
		}
		for p := range pairs(escalates, slices.Concat(h.all(w.edit), h.creates(w.create, w.patch))) {
			for _, g := range slices.Collect(h.held()) {
				if rewrites(p, g) && !g.role.AllowsEverything() {
					b.gain(h, escalateRoute, append([]right{p.a, p.b}, g.needs...), b.rewrite(g.role.ID), g.place, &detail{object: g.role.ID}, g)
				}
			}
			if p.b.verb == "create" {
				b.bindNewRole(h, p)
			}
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

// bindNewRole: whoever may create any role, and may bind it, needs to hold none beforehand.
func (b *builder) bindNewRole(h *principal, created pair) {
	bindPermission := bindRoles
	if created.a.permission.clusterScoped {
		bindPermission = bindClusterRoles
	}
	for _, w := range bindingWriters {
		for p := range pairs(h.all(bindPermission), h.creates(w.create, w.patch)) {
			namespace, meets := narrower(p.namespace, created.namespace)
			name, named := narrower(p.a.name, created.b.name)
			at := place{namespace: namespace, cluster: w.create.clusterScoped}
			if !meets || !named || !created.a.covers(namespace, created.b.name) || at.cluster && (bindPermission == bindRoles || !p.a.grant.cluster) {
				continue
			}
			id := ident.Object{Kind: bindPermission.kind(), Name: cmp.Or(name, "of its own")}
			b.gain(h, escalateRoute, []right{created.a, created.b, p.a, p.b}, b.rewrite(id), at, &detail{object: id})
		}
	}
}

func (b *builder) rewrite(id ident.Object) *role {
	if b.rewritten[id] == nil {
		b.rewritten[id] = almighty(id)
	}
	return b.rewritten[id]
}
