package graph

import (
	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
)

var (
	readRoute   = &route{name: api.Read, level: direct}
	readSecrets = permissionTo("get list watch", "", "secrets")
)

// read: a name narrows list and watch too, since a field selector on the name is authorized under it.
func (b *builder) read(who *principal) {
	for _, r := range who.own(readSecrets) {
		who.add(readRoute, r, b.secrets(r.namespace, r.name), nil)
	}
}

// addMasters gives system:masters what the server allows it before RBAC is asked.
func (b *builder) addMasters() {
	masters := b.principals[ident.Masters]
	masters.add(readRoute, right{permission: readSecrets, verb: "get"}, b.secrets("", ""), nil)
	masters.edges[len(masters.edges)-1].builtin = true
}
