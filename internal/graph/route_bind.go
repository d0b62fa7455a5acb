package graph

import (
	"maps"
	"slices"

	"secret-audit/internal/ident"
	"secret-audit/internal/kinds"
)

var (
	bindRoute = &route{name: "bind", level: indirect, action: func(s *stepParts) string {
		return "binds " + s.object.String() + " to itself"
	}}
	bindRoles = wanting("bind", kinds.RBACGroup, "roles", kinds.Role)
	// The right to bind is checked in the new binding's namespace, so a RoleBinding can give it for a ClusterRole.
	bindClusterRoles = wanting("bind", kinds.RBACGroup, "clusterroles", kinds.ClusterRole)

	bindingWriters = []writer{
		writing(wanting("create", kinds.RBACGroup, "rolebindings", kinds.RoleBinding)),
		writing(wanting("create", kinds.RBACGroup, "clusterrolebindings", kinds.ClusterRoleBinding).onCluster()),
	}
	clusterAdmin = ident.Object{Kind: kinds.ClusterRole, Name: "cluster-admin"}
)

// writer holds the wants for writing one kind.
type writer struct{ create, patch, edit *want }

func writing(create *want) writer {
	return writer{create: create, patch: create.withVerbs("patch"), edit: create.withVerbs("update patch")}
}

func (b *builder) bind(h *holder) {
	// Whoever may do anything there gains nothing by binding.
	binds := slices.DeleteFunc(h.all(bindClusterRoles, bindRoles), func(r right) bool { return r.grant.role.allPowerful() })
	if len(binds) == 0 {
		return
	}
	for _, w := range bindingWriters {
		for p := range pairs(binds, slices.Concat(h.creates(w.create, w.patch), h.all(w.edit))) {
			at := place{namespace: p.namespace, cluster: w.create.clusterScoped}
			if at.cluster && (p.a.want == bindRoles || !p.a.grant.cluster) {
				continue
			}
			if p.b.verb != "create" {
				b.joinBindings(h, p, at)
				continue
			}
			for _, r := range b.bindable(p.a, at) {
				b.gain(h, bindRoute, []right{p.a, p.b}, r, within(at, r), &detail{object: r.id})
			}
		}
	}
}

// within narrows a place to a Role's own namespace.
func within(at place, r *role) place {
	if r.id.Namespace != "" {
		return place{namespace: r.id.Namespace}
	}
	return at
}

// bindable lists the roles worth binding with a right.
func (b *builder) bindable(bind right, at place) []*role {
	switch {
	case bind.want == bindClusterRoles && bind.name == "":
		if r := b.roles[clusterAdmin]; r != nil && r.allPowerful() {
			return []*role{r}
		}
		return b.rolesOf("")
	case bind.want == bindClusterRoles:
		if r := b.roles[ident.Object{Kind: kinds.ClusterRole, Name: bind.name}]; r != nil {
			return []*role{r}
		}
		return nil
	case bind.name == "" && Matches(&bind.rule.PolicyRule, Request{Verb: "bind", Group: kinds.RBACGroup, Resource: "clusterroles"}):
		return nil // The same rule lets it bind cluster-admin.
	}
	namespaces := []string{at.namespace}
	if at.namespace == "" {
		namespaces = b.namespaces
	}
	var found []*role
	for _, namespace := range namespaces {
		for _, r := range b.rolesOf(namespace) {
			if bind.covers(namespace, r.id.Name) {
				found = append(found, r)
			}
		}
	}
	return found
}

func (b *builder) rolesOf(namespace string) []*role {
	if b.rolesIn == nil {
		b.rolesIn = map[string][]*role{}
		for _, id := range slices.SortedFunc(maps.Keys(b.roles), ident.Object.Compare) {
			b.rolesIn[id.Namespace] = append(b.rolesIn[id.Namespace], b.roles[id])
		}
	}
	return b.rolesIn[namespace]
}

// joinBindings: a binding's role cannot change, so an editor can only join one that has a role it may bind.
func (b *builder) joinBindings(h *holder, p pair, at place) {
	namespaces := []string{at.namespace}
	if at.namespace == "" && !at.cluster {
		namespaces = b.namespaces
	}
	joined := map[roleKey]bool{}
	for _, namespace := range namespaces {
		for _, g := range b.grants[namespace] {
			key := roleKey{role: g.role, place: g.place}
			if g.role.id.Kind == p.a.want.noun && p.a.covers(namespace, g.role.id.Name) && p.b.covers(namespace, g.binding.ID.Name) &&
				!joined[key] && len(b.roleHub(key).edges) > 0 {
				joined[key] = true
				b.gain(h, bindRoute, []right{p.a, p.b}, g.role, g.place, &detail{object: g.role.id})
			}
		}
	}
	if len(joined) > 0 || b.inv.Listed(p.b.want.noun, at.namespace) && p.b.name != "" {
		return
	}
	for _, r := range b.bindable(p.a, at) {
		b.gain(h, bindRoute, []right{p.a, p.b}, r, within(at, r), &detail{object: r.id, condition: "a binding of that role exists, to be edited"})
	}
}
