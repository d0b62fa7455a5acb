package graph

import (
	"secret-audit/internal/api"
	"secret-audit/internal/model/admission"
)

var requestTokens = permissionTo("create", "", "serviceaccounts/token")

// A requested token gives its ServiceAccount.
//
// To close it, list the ServiceAccounts in `resourceNames`.
var tokenRequest = &Route{
	Name:        api.TokenRequest,
	Level:       indirect,
	Request:     always(admission.RequestToken),
	Permissions: []*permission{requestTokens},
	Phrases:     Phrases{Action: "requests a token {where}", Becomes: "acts as"},
	Log: &LogAction{
		Name:     "token-request",
		Requests: []*permission{requestTokens.withVerbs(writeVerbs)},
		Gives:    GivesToken,
		Phrase:   "request a token of",
	},
	LoggedWith: LoggedAccounts,
	LeadsTo:    func(b *builder, r right) *vertex { return b.accountsIn(r.namespace, r.name, true) },
}
