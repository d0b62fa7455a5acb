package graph

import "secret-audit/internal/api"

var answeredWrites = permissionTo("patch delete deletecollection", "", "secrets")

// The reply to a patch or a deletion holds the whole Secret, even in a dry run. An update must send the values, and a create
// chooses them, so neither reveals any.
//
// To close it, give a writer only `create` and `update`.
var writeResponse = &Route{
	Name:        api.WriteResponse,
	Level:       direct,
	Permissions: []*permission{answeredWrites},
	Phrases:     Phrases{Action: "{request} and reads the reply"},
	// Every write counts, since a log without bodies does not tell a token's Secret from another.
	Log:     &LogAction{Name: "secret-write", Requests: []*permission{answeredWrites.withVerbs("*")}, Gives: GivesSecrets},
	LeadsTo: namedSecrets,
}
