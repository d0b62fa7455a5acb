package graph

import (
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
)

// The verb `impersonate` gives the identity that it names. It holds for ServiceAccounts, or cluster-wide for users, and for groups
// only beside one of those. `users` never covers ServiceAccounts, but does cover `system:kube-controller-manager`. The server does
// not nest impersonations, so a chain has a second one only where the first identity's credential can be had in another way.
//
// To close it, list the identities in `resourceNames`.
var impersonate = &Route{
	Name:          api.Impersonate,
	Level:         indirect,
	Permissions:   []*permission{impersonateAccounts, impersonateUsers},
	Phrases:       Phrases{Becomes: "impersonates"},
	KeepsNoToken:  true,
	LeadsTo:       namedIdentities,
	IdentityEdges: addGroupImpersonation,
}

var (
	impersonateAccounts = permissionTo("impersonate", "", "serviceaccounts")
	impersonateUsers    = permissionTo("impersonate", "", "users").onCluster()
	impersonateGroups   = permissionTo("impersonate", "", "groups").onCluster()
)

func isUser(s ident.Subject) bool { return s.Kind == ident.KindUser }

func namedIdentities(b *builder, r right) *vertex {
	switch user := ident.User(r.name); {
	case r.permission == impersonateAccounts:
		return b.accountsIn(r.namespace, r.name, false)
	case r.name == "":
		return b.everyone("users", isUser)
	case isUser(user):
		return b.byName(user).vertex
	}
	return nil // A ServiceAccount's username is checked as serviceaccounts, never as users.
}

// addGroupImpersonation pairs each group with a username, since the server accepts a group only beside a name that it
// also allows. A node is such a pair: its own name, and the group system:nodes.
func addGroupImpersonation(b *builder, route *Route, who *principal) {
	groups := who.all(impersonateGroups)
	if len(groups) == 0 {
		return
	}
	names := slices.DeleteFunc(who.all(impersonateUsers, impersonateAccounts), func(r right) bool {
		return r.permission == impersonateUsers && ident.User(r.name).Kind == ident.KindAccount
	})
	for _, group := range groups {
		to := b.everyone("groups", func(s ident.Subject) bool { return s.Kind == ident.KindGroup })
		if group.name != "" {
			to = b.byName(ident.Group(group.name)).vertex
		}
		for i, name := range names {
			if i == 0 || name.grant != names[i-1].grant {
				who.addTogether(route, []right{group, name}, to, nil)
			}
			if group.name != ident.AllNodes.Name || name.permission != impersonateUsers {
				continue
			}
			if node := ident.User(name.name); name.name == "" {
				who.addTogether(route, []right{name, group}, b.allNodes(), nil)
			} else if node.Kind == ident.KindNode {
				who.addTogether(route, []right{name, group}, b.identity(node).vertex, nil)
			}
		}
	}
}
