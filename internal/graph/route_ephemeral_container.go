package graph

import (
	"secret-audit/internal/api"
	"secret-audit/internal/model/admission"
)

var addContainers = permissionTo("update patch", "", "pods/ephemeralcontainers")

// A new container's variables may name any Secret of the namespace, and it has the pod's token. Where Pod Security allows a
// privileged container, it also gives the node.
//
// To close it, grant the right only for the length of an incident.
var ephemeralContainer = &Route{
	Name:        api.EphemeralContainer,
	Level:       indirect,
	Request:     always(admission.AddContainer),
	Permissions: []*permission{addContainers},
	Phrases:     Phrases{Action: "adds a container to {pod}", Reads: "loads", Becomes: "takes the token of"},
	Log: &LogAction{
		Name:     "ephemeral-container",
		Requests: []*permission{addContainers.withVerbs(writeVerbs)},
		Gives:    GivesContainer,
		Phrase:   "add an ephemeral container to pod",
	},
	LoggedWith: LoggedPods,
	LeadsTo:    func(b *builder, r right) *vertex { return b.pods(r.namespace, r.name, asDebugger) },
}
