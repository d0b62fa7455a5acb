package graph

import "secret-audit/internal/api"

// A pod's image can change, and its volumes cannot.
var podEdit = &Route{
	Name:        api.PodEdit,
	Level:       indirect,
	Permissions: []*permission{permissionTo("update patch", "", "pods")},
	Phrases:     enteringPod("swaps an image in {pod}"),
	LoggedWith:  LoggedPods,
	LeadsTo:     namedPods,
}
