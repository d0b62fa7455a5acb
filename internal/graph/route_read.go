package graph

import (
	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
)

var readSecrets = permissionTo("get list watch", "", "secrets")

// Whoever may get, list or watch a Secret has its values. `resourceNames` narrows all three verbs, because a list or a watch
// with a field selector on the name is authorized under that name.
//
// To close it, drop the verb or list the `resourceNames`.
var read = &Route{
	Name:        api.Read,
	Level:       direct,
	Permissions: []*permission{readSecrets},
	Phrases:     Phrases{Action: "{request}"},
	Log:         &LogAction{Name: "read", Gives: GivesSecrets},
	LeadsTo:     namedSecrets,
	EdgesFirst:  addMasters,
}

func namedSecrets(b *builder, r right) *vertex { return b.secrets(r.namespace, r.name) }

// addMasters gives system:masters what the server allows it before RBAC is asked.
func addMasters(b *builder, route *Route) {
	masters := b.principals[ident.Masters]
	masters.add(route, right{permission: readSecrets, verb: "get"}, b.secrets("", ""), nil)
	masters.edges[len(masters.edges)-1].builtin = true
}
