package graph

import "secret-audit/internal/api"

var (
	podAttachRoute = &route{name: api.PodAttach, level: conditional}
	attachByCreate = permissionTo("create", "", "pods/attach")
	attachByEither = attachByCreate.withVerbs("create get")
	takesCommands  = when(api.TakesCommands)
)

// podAttach: the verbs are those of podExec, for the same reason.
func (b *builder) podAttach(who *principal) {
	w := attachByEither
	if b.minor >= 35 {
		w = attachByCreate
	}
	for _, r := range who.own(w) {
		who.add(podAttachRoute, r, b.pods(r.namespace, r.name, asProcess), takesCommands)
	}
}
