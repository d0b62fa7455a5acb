package graph

import (
	"secret-audit/internal/api"
	"secret-audit/internal/model/admission"
)

// Whoever enters a pod gets the Secrets in the volumes and variables of its running containers, and its ServiceAccount if a token
// for the API server is mounted. It gives no pull secret and nothing of a finished pod. An init container counts only while it runs.
//
// To close it, drop the resource, name the pods, or set `automountServiceAccountToken: false`.
var podExec = &Route{
	Name:        api.PodExec,
	Level:       indirect,
	Request:     always(admission.Exec),
	Permissions: streamPermissions("pods/exec"),
	Phrases:     enteringPod("execs into {pod}"),
	Log:         &LogAction{Name: "exec", Requests: []*permission{permissionTo("*", "", "pods/exec")}, Gives: GivesPod, Phrase: "exec into pod"},
	LoggedWith:  LoggedPods,
	LeadsTo:     namedPods,
}

// streamPermissions open a stream to a pod. Before 1.35, a WebSocket is authorized as a get and nothing more.
func streamPermissions(resource string) []*permission {
	const createRequired = 35
	before, since := permissionTo("create get", "", resource), permissionTo("create", "", resource)
	before.beforeMinor = createRequired
	since.fromMinor = createRequired
	return []*permission{before, since}
}

func namedPods(b *builder, r right) *vertex { return b.pods(r.namespace, r.name, asProcess) }
