package graph

import (
	"secret-audit/internal/api"
	"secret-audit/internal/model/admission"
)

// Attaching gives the same as entering a pod, if its process takes commands on its input.
//
// To close it, drop the resource. `pods/log` shows the output.
var podAttach = &Route{
	Name:        api.PodAttach,
	Level:       conditional,
	Request:     always(admission.Attach),
	Permissions: streamPermissions("pods/attach"),
	Phrases:     enteringPod("attaches to {pod}"),
	Log:         &LogAction{Name: "exec", Requests: []*permission{permissionTo("*", "", "pods/attach")}, Gives: GivesPod, Phrase: "attach to pod"},
	LoggedWith:  LoggedPods,
	LeadsTo:     namedPods,
	If:          when("the process takes commands on its input"),
}
