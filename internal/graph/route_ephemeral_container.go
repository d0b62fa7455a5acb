package graph

import "secret-audit/internal/api"

var (
	ephemeralRoute = &route{name: api.EphemeralContainer, level: indirect}
	addContainers  = permissionTo("update patch", "", "pods/ephemeralcontainers")
)

// ephemeralContainer: the new container's env may name any Secret of the namespace.
func (b *builder) ephemeralContainer(who *principal) {
	for _, r := range who.own(addContainers) {
		who.add(ephemeralRoute, r, b.pods(r.namespace, r.name, asDebugger), nil)
	}
}
