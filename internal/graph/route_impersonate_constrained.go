package graph

import (
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/rbac"
)

// From 1.36, a pair of rights also impersonates: `impersonate:MODE` on the identity, and `impersonate-on:MODE:VERB` on what is
// then requested. It gives only what both sides may do.
var impersonateConstrained = &Route{
	Name:          api.Impersonate,
	Level:         indirect,
	Phrases:       impersonate.Phrases,
	IdentityEdges: addConstrainedImpersonation,
}

const authenticationGroup = "authentication.k8s.io"

var (
	asAccount        = permissionTo("impersonate:serviceaccount", authenticationGroup, "serviceaccounts")
	asUser           = permissionTo("impersonate:user-info", authenticationGroup, "users").onCluster()
	asGroup          = permissionTo("impersonate:user-info", authenticationGroup, "groups").onCluster()
	asNode           = permissionTo("impersonate:arbitrary-node", authenticationGroup, "nodes").onCluster()
	asAssociatedNode = permissionTo("impersonate:associated-node", authenticationGroup, "nodes").onCluster()
)

func addConstrainedImpersonation(b *builder, route *Route, who *principal) {
	if !b.since(36) || who.narrow != nil {
		return
	}
	for _, r := range who.all(asAccount, asUser, asGroup) {
		// A rule with wildcards allows the old verb too, which gives more.
		if r.grant.role.Allows(rbac.Request{Verb: "impersonate", Resource: r.permission.resource, Name: r.name}) {
			continue
		}
		rights := []right{r}
		if r.permission == asGroup {
			users := who.all(asUser)
			if len(users) == 0 {
				continue
			}
			rights = append(rights, users[0])
		}
		for _, target := range b.impersonated(r) {
			if v := b.constrained(who, target, r.verb); len(v.edges) > 0 {
				who.addTogether(route, rights, v, nil, permitsOf(v)...)
			}
		}
	}
	b.impersonateNodes(route, who)
}

func permitsOf(v *vertex) []*grant {
	var grants []*grant
	for _, e := range v.edges {
		for _, r := range e.rights() {
			if r.permit != nil {
				grants = append(grants, r.permit.grant)
			}
		}
	}
	return grants
}

func (b *builder) impersonated(r right) []ident.Subject {
	kind := map[*permission]string{asAccount: ident.KindAccount, asUser: ident.KindUser, asGroup: ident.KindGroup}[r.permission]
	var targets []ident.Subject
	for _, who := range b.identities {
		if s := *who.subject; s.Kind == kind && s != ident.Masters && r.covers(s.Namespace, s.Name) {
			targets = append(targets, s)
		}
	}
	return targets
}

// permits lists the actor's rights to make a request while it impersonates in a mode.
func permits(actor *principal, mode string, w *permission, verb string) []right {
	on := *w
	on.verbs = []string{"impersonate-on" + mode[len("impersonate"):] + ":" + verb}
	var found []right
	for _, who := range actor.withAncestors() {
		found = append(found, who.own(&on)...)
	}
	return found
}

// constrained is the target as the actor may use it.
func (b *builder) constrained(actor *principal, target ident.Subject, mode string) *vertex {
	shadow := &principal{vertex: b.newVertex()}
	shadow.subject = &target
	for g := range b.byName(target).held() {
		if g.binding != nil {
			shadow.hold(g)
		}
	}
	shadow.narrow = func(r right) []right {
		var usable []right
		for _, permit := range permits(actor, mode, r.permission, r.verb) {
			both := r
			var inNamespace, byName bool
			both.namespace, inNamespace = narrower(r.namespace, permit.namespace)
			both.name, byName = narrower(r.name, permit.name)
			both.permit = &permit
			if inNamespace && byName {
				usable = append(usable, both)
			}
		}
		return usable
	}
	b.addRoleEdges(shadow)
	b.addIdentityEdges(shadow)
	return shadow.vertex
}

func (b *builder) impersonateNodes(route *Route, who *principal) {
	for _, r := range who.all(asNode, asAssociatedNode) {
		if r.grant.role.AllowsEverything() {
			continue
		}
		allowed := permits(who, r.verb, readSecrets, "get")
		for _, identity := range b.identities {
			node := *identity.subject
			if len(allowed) == 0 || node.Kind != ident.KindNode || !r.covers("", node.Name) {
				continue
			}
			if r.permission == asAssociatedNode && !b.runsOn(*who.subject, node) {
				continue
			}
			if v := b.constrainedNode(node, allowed); len(v.edges) > 0 {
				who.addTogether(route, []right{r}, v, nil, permitsOf(v)...)
			}
		}
	}
}

func (b *builder) runsOn(account, node ident.Subject) bool {
	return slices.ContainsFunc(b.workloads.onNode[node.Name], func(set *podSet) bool {
		return set.Account() == account
	})
}

func (b *builder) constrainedNode(node ident.Subject, allowed []right) *vertex {
	shadow := &principal{vertex: b.newVertex()}
	shadow.subject = &node
	for _, set := range b.workloads.onNode[node.Name] {
		ns := set.ID.Namespace
		for _, name := range set.secretNames(asKubelet) {
			if i := slices.IndexFunc(allowed, func(r right) bool { return r.covers(ns, name) }); i >= 0 && !set.Mirror {
				get := right{permission: readSecrets, verb: "get", namespace: ns, name: name, permit: &allowed[i]}
				shadow.add(nodeAuthorizer, get, b.secrets(ns, name), set.detail)
			}
		}
	}
	return shadow.vertex
}
