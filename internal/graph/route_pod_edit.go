package graph

import "secret-audit/internal/api"

var (
	podEditRoute = &route{name: api.PodEdit, level: indirect}
	editPods     = permissionTo("update patch", "", "pods")
)

// podEdit: a pod's image can change, and its volumes cannot.
func (b *builder) podEdit(who *principal) {
	for _, r := range who.own(editPods) {
		who.add(podEditRoute, r, b.pods(r.namespace, r.name, asProcess), nil)
	}
}
