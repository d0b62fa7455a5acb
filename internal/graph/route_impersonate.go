package graph

import (
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
)

var (
	impersonateRoute    = &route{name: api.Impersonate, level: indirect}
	impersonateAccounts = permissionTo("impersonate", "", "serviceaccounts")
	impersonateUsers    = permissionTo("impersonate", "", "users").onCluster()
	impersonateGroups   = permissionTo("impersonate", "", "groups").onCluster()
)

func isUser(s ident.Subject) bool { return s.Kind == ident.KindUser }

// impersonate: an account's user name is checked as serviceaccounts, never as users.
func (b *builder) impersonate(who *principal) {
	for _, r := range who.own(impersonateAccounts) {
		who.add(impersonateRoute, r, b.accountsIn(r.namespace, r.name, false), nil)
	}
	for _, r := range who.own(impersonateUsers) {
		if user := ident.User(r.name); r.name == "" {
			who.add(impersonateRoute, r, b.everyone("users", isUser), nil)
		} else if isUser(user) {
			who.add(impersonateRoute, r, b.byName(user).vertex, nil)
		}
	}
}

// impersonateGroup: the server accepts a group only beside a user name that it also allows.
// A node is such a pair: its own name, and the group system:nodes.
func (b *builder) impersonateGroup(who *principal) {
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
				who.addTogether(impersonateRoute, []right{group, name}, to, nil)
			}
			if group.name != ident.AllNodes.Name || name.permission != impersonateUsers {
				continue
			}
			if node := ident.User(name.name); name.name == "" {
				who.addTogether(impersonateRoute, []right{name, group}, b.allNodes(), nil)
			} else if node.Kind == ident.KindNode {
				who.addTogether(impersonateRoute, []right{name, group}, b.identity(node).vertex, nil)
			}
		}
	}
}
