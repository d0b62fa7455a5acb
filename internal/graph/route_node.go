package graph

import (
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/rbac"
)

// A node may fetch the Secrets that its pods name until they are deleted, finished or not. That includes pull secrets, and those
// that it needs to mount their PersistentVolumes. It gets the ServiceAccounts whose tokens they mount. Before 1.33, or with
// `request-serviceaccounts-token-audience` for the API server, it gets that of every pod. It gets nothing for a mirror pod,
// which it writes itself.
//
// To close it, keep sensitive pods on nodes of their own.
var nodeAuthorizer = &Route{
	Name:           api.Node,
	Level:          indirect,
	Phrases:        Phrases{Action: "hosts {pod}", Reads: "fetches", Becomes: "requests the token of"},
	NeedsNoRequest: true,
	EdgesFirst:     addNodeEdges,
}

// From this version a node gets a token only for a pod that mounts one. Before, any pod's account would do.
const nodeTokensRestricted = 33

// With one of these rights a node still gets a token for the API server for any of its pods. The resource is the token's
// audience, which is empty for the server's own, and the name is the ServiceAccount's.
var requestAudience = []*permission{
	permissionTo("request-serviceaccounts-token-audience", "", ""),
	permissionTo("request-serviceaccounts-token-audience", "", "https://kubernetes.default.svc"),
	permissionTo("request-serviceaccounts-token-audience", "", "https://kubernetes.default.svc.cluster.local"),
}

func addNodeEdges(b *builder, route *Route) {
	hosting := &use{route: route}
	for _, who := range b.identities {
		node := who.subject
		if node.Kind != ident.KindNode {
			continue
		}
		who.edges = slices.Grow(who.edges, len(b.workloads.onNode[node.Name]))
		host := func(set *podSet, to *vertex) {
			weakest := max(route.Level, set.detail.level())
			who.edges = append(who.edges, edge{to: to, level: weakest, builtin: true, use: hosting, detail: set.detail})
		}
		audiences := who.all(requestAudience...)
		for _, set := range b.workloads.onNode[node.Name] {
			if set.Mirror {
				continue
			}
			host(set, b.enter(set, asKubelet))
			for _, secret := range b.workloads.volumes.secretsOn(node.Name, set) {
				host(set, b.secrets(secret.Namespace, secret.Name))
			}
			b.requestUnmountedToken(route, who, set, audiences)
		}
	}
}

// requestUnmountedToken leads a node to the account of pods that mount no token, by its rights to request one anyway.
func (b *builder) requestUnmountedToken(route *Route, node *principal, set *podSet, audiences []right) {
	if len(audiences) == 0 || b.givesToken(set, asKubelet) {
		return
	}
	account := set.Account()
	to := b.newVertex()
	b.linkAccount(to, b.identity(account))
	taken := map[*grant]bool{} // A wildcard matches every audience, and is one route.
	for _, r := range audiences {
		if r.covers(account.Namespace, account.Name) && !taken[r.grant] {
			taken[r.grant] = true
			node.add(route, r, to, set.detail)
		}
	}
}

// nodeRequest is the request by which a node gets what its pod names.
func nodeRequest(end *vertex) rbac.Request {
	if end.secrets != nil {
		return rbac.Request{Verb: "get", Resource: "secrets", Namespace: end.secrets.Namespace, Name: end.secrets.Name}
	}
	return rbac.Request{Verb: "create", Resource: requestTokens.resource, Namespace: end.subject.Namespace, Name: end.subject.Name}
}
