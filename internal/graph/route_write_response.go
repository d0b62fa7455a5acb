package graph

import "secret-audit/internal/api"

var (
	writeResponseRoute = &route{name: api.WriteResponse, level: direct}
	// An update must send the values, and a create chooses them, so neither reveals any.
	answeredWrites = permissionTo("patch delete deletecollection", "", "secrets")
)

// writeResponse: the reply to these requests holds the whole object, even in a dry run.
func (b *builder) writeResponse(who *principal) {
	for _, r := range who.own(answeredWrites) {
		who.add(writeResponseRoute, r, b.secrets(r.namespace, r.name), nil)
	}
}
