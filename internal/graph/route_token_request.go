package graph

import "secret-audit/internal/result"

var (
	tokenRequestRoute = &route{name: result.TokenRequest, level: indirect}
	requestTokens     = permissionTo("create", "", "serviceaccounts/token")
)

func (b *builder) tokenRequest(h *principal) {
	for _, r := range h.own(requestTokens) {
		h.add(tokenRequestRoute, r, b.accountsIn(r.namespace, r.name, true), nil)
	}
}
