package graph

import (
	"cmp"
	"slices"

	"secret-audit/internal/ident"
	"secret-audit/internal/kinds"
)

var (
	escalateRoute = &route{name: "escalate", level: indirect, action: func(s *stepParts) string {
		return "writes any rule into " + s.object.String()
	}}
	roleWriters = []struct {
		writer
		escalate *want
	}{
		{writing(wanting("create", kinds.RBACGroup, "roles", kinds.Role)), wanting("escalate", kinds.RBACGroup, "roles", kinds.Role)},
		{
			writing(wanting("create", kinds.RBACGroup, "clusterroles", kinds.ClusterRole).onCluster()),
			wanting("escalate", kinds.RBACGroup, "clusterroles", kinds.ClusterRole).onCluster(),
		},
	}
)

func (b *builder) escalate(h *holder) {
	for _, w := range roleWriters {
		escalates := slices.DeleteFunc(h.all(w.escalate), func(r right) bool { return r.grant.role.allPowerful() })
		if len(escalates) == 0 {
			continue
		}
		for p := range pairs(escalates, slices.Concat(h.all(w.edit), h.creates(w.create, w.patch))) {
			for _, g := range slices.Collect(h.held()) {
				if rewrites(p, g) && !g.role.allPowerful() {
					b.gain(h, escalateRoute, append([]right{p.a, p.b}, g.needs...), b.rewrite(g.role.id), g.place, &detail{object: g.role.id}, g)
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
	id := g.role.id
	if id.Kind != p.a.want.noun {
		return false
	}
	if p.b.verb != "create" {
		return !g.missing && p.a.covers(id.Namespace, id.Name) && p.b.covers(id.Namespace, id.Name)
	}
	// A new role takes the name that a binding waits for, or has the label that a held role aggregates.
	return p.a.covers(id.Namespace, p.b.name) && (g.role.aggregated || g.missing && p.b.covers(id.Namespace, id.Name))
}

// bindNewRole: whoever may create any role, and may bind it, needs to hold none beforehand.
func (b *builder) bindNewRole(h *holder, created pair) {
	bindWant := bindRoles
	if created.a.want.clusterScoped {
		bindWant = bindClusterRoles
	}
	for _, w := range bindingWriters {
		for p := range pairs(h.all(bindWant), h.creates(w.create, w.patch)) {
			namespace, meets := narrower(p.namespace, created.namespace)
			name, named := narrower(p.a.name, created.b.name)
			at := place{namespace: namespace, cluster: w.create.clusterScoped}
			if !meets || !named || !created.a.covers(namespace, created.b.name) || at.cluster && (bindWant == bindRoles || !p.a.grant.cluster) {
				continue
			}
			id := ident.Object{Kind: bindWant.noun, Name: cmp.Or(name, "of its own")}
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
