package graph

import "secret-audit/internal/api"

var (
	tokenRequestRoute = &route{name: api.TokenRequest, level: indirect}
	requestTokens     = permissionTo("create", "", "serviceaccounts/token")
)

func (b *builder) tokenRequest(who *principal) {
	for _, r := range who.own(requestTokens) {
		who.add(tokenRequestRoute, r, b.accountsIn(r.namespace, r.name, true), nil)
	}
}
