package graph

import (
	"maps"
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/model/rbac"
)

// Whoever has `bind` on a role, and may write bindings, gets that role's rights wherever the binding can be written. Without
// `create`, a binding of that role must exist.
//
// To close it, limit `bind` to harmless roles by name.
var bind = &Route{
	Name:          api.Bind,
	Level:         indirect,
	Phrases:       Phrases{Action: "binds {object} to itself"},
	Log:           rbacWrite,
	IdentityEdges: addBindEdges,
}

// The server checks bind and escalate while it handles a write of a binding or a role, and logs only the write.
var rbacWrite = &LogAction{Name: "rbac-write", Requests: []*permission{permissionTo(writeVerbs, kinds.RBACGroup, "*")}}

var (
	bindRoles = permissionTo("bind", kinds.RBACGroup, "roles")
	// The right to bind is checked in the new binding's namespace, so a RoleBinding can give it for a ClusterRole.
	bindClusterRoles = permissionTo("bind", kinds.RBACGroup, "clusterroles")

	bindingWriters = []writer{
		writing(permissionTo("create", kinds.RBACGroup, "rolebindings")),
		writing(permissionTo("create", kinds.RBACGroup, "clusterrolebindings").onCluster()),
	}
	clusterAdmin = ident.Object{Kind: kinds.ClusterRole, Name: "cluster-admin"}
)

func addBindEdges(b *builder, route *Route, who *principal) {
	// Whoever may do anything there gains nothing by binding.
	binds := slices.DeleteFunc(who.all(bindClusterRoles, bindRoles), func(r right) bool { return r.grant.role.AllowsEverything() })
	if len(binds) == 0 {
		return
	}
	for _, w := range bindingWriters {
		for p := range pairs(binds, slices.Concat(who.creates(w), who.all(w.edit))) {
			at := ruleScope{namespace: p.namespace, cluster: w.create.clusterScoped}
			if at.cluster && (p.a.permission == bindRoles || !p.a.grant.cluster) {
				continue
			}
			if p.b.verb != "create" {
				b.joinBindings(route, who, p, at)
				continue
			}
			for _, r := range b.bindable(p.a, at) {
				b.gain(who, route, []right{p.a, p.b}, r, within(at, r), &detail{object: r.ID})
			}
		}
	}
}

// within narrows a place to a Role's own namespace.
func within(at ruleScope, r *role) ruleScope {
	if r.ID.Namespace != "" {
		return ruleScope{namespace: r.ID.Namespace}
	}
	return at
}

// bindable lists the roles worth binding with a right.
func (b *builder) bindable(toBind right, at ruleScope) []*role {
	switch {
	case toBind.permission == bindClusterRoles && toBind.name == "":
		if r := b.roles[clusterAdmin]; r != nil && r.AllowsEverything() {
			return []*role{r}
		}
		return b.rolesOf("")
	case toBind.permission == bindClusterRoles:
		if r := b.roles[ident.Object{Kind: kinds.ClusterRole, Name: toBind.name}]; r != nil {
			return []*role{r}
		}
		return nil
	case toBind.name == "" && rbac.Matches(&toBind.rule.PolicyRule, rbac.Request{Verb: "bind", Group: kinds.RBACGroup, Resource: "clusterroles"}):
		return nil // The same rule lets it bind cluster-admin.
	}
	var found []*role
	for _, namespace := range b.namespacesOf(at.namespace) {
		for _, r := range b.rolesOf(namespace) {
			if toBind.covers(namespace, r.ID.Name) {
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
			if id.Kind != inventory.CloudRole {
				b.rolesIn[id.Namespace] = append(b.rolesIn[id.Namespace], b.roles[id])
			}
		}
	}
	return b.rolesIn[namespace]
}

// joinBindings adds the edges of a right to edit bindings. A binding's role cannot change,
// so an editor can only join a binding whose role it may bind.
func (b *builder) joinBindings(route *Route, who *principal, p pair, at ruleScope) {
	namespaces := []string{at.namespace}
	if at.namespace == "" && !at.cluster {
		namespaces = b.namespaces
	}
	joined := map[roleKey]bool{}
	for _, namespace := range namespaces {
		for _, g := range b.grants[namespace] {
			key := roleKey{role: g.role, ruleScope: g.ruleScope}
			mayBind := g.role.ID.Kind == p.a.permission.kind() && p.a.covers(namespace, g.role.ID.Name)
			// A role that leads nowhere may still undo an admission policy.
			if mayBind && p.b.covers(namespace, g.binding.ID.Name) && !joined[key] && len(b.roleHub(key).edges)+len(b.inv.PolicyBindings) > 0 {
				joined[key] = true
				b.gain(who, route, []right{p.a, p.b}, g.role, g.ruleScope, &detail{object: g.role.ID})
			}
		}
	}
	if len(joined) > 0 || b.inv.Listed(p.b.permission.kind(), at.namespace) && p.b.name != "" {
		return
	}
	for _, r := range b.bindable(p.a, at) {
		b.gain(who, route, []right{p.a, p.b}, r, within(at, r), &detail{object: r.ID, condition: &condition{phrase: "a binding of that role exists, to be edited"}})
	}
}
