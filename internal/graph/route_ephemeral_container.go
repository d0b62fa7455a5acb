package graph

import (
	"secret-audit/internal/api"
	"secret-audit/internal/model/admission"
)

var addContainers = permissionTo("update patch", "", "pods/ephemeralcontainers")

// The new container's env may name any Secret of the namespace.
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
