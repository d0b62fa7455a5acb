package graph

import "secret-audit/internal/api"

var (
	podExecRoute = &route{name: api.PodExec, level: indirect}
	execByCreate = permissionTo("create", "", "pods/exec")
	execByEither = execByCreate.withVerbs("create get")
)

// podExec: before 1.35, a WebSocket exec is authorized as a get and nothing more.
func (b *builder) podExec(who *principal) {
	w := execByEither
	if b.minor >= 35 {
		w = execByCreate
	}
	for _, r := range who.own(w) {
		who.add(podExecRoute, r, b.pods(r.namespace, r.name, asProcess), nil)
	}
}
