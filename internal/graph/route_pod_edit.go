package graph

import (
	"secret-audit/internal/api"
	"secret-audit/internal/model/admission"
)

// A pod's image can change, and its volumes cannot, so editing a pod gives the same as entering it.
//
// To close it, drop the verb. `delete` is enough to restart a pod.
var podEdit = &Route{
	Name:        api.PodEdit,
	Level:       indirect,
	Request:     always(admission.EditPod),
	Permissions: []*permission{permissionTo("update patch", "", "pods")},
	Phrases:     enteringPod("swaps an image in {pod}"),
	LoggedWith:  LoggedPods,
	LeadsTo:     namedPods,
}
