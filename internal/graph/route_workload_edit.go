package graph

import (
	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/admission"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
)

// Whoever changes a controller's template gets the same as by creating a pod. A Job's template is fixed, and `/scale` gives nothing.
//
// To close it, grant `deployments/scale` where scaling is the purpose.
var workloadEdit = &Route{
	Name:        api.WorkloadEdit,
	Level:       indirect,
	Request:     func(r right) admission.Action { return admission.Update(r.permission.group, r.permission.resource) },
	Permissions: editWorkloads,
	Phrases:     Phrases{Action: "{request}", Reads: "mounts", Becomes: "runs as"},
	Log:         &LogAction{Name: "workload-write", Requests: workloadWrites(), Gives: GivesWorkload},
	LoggedWith:  LoggedPods,
	LeadsTo:     func(b *builder, r right) *vertex { return b.editable(r.permission.kind(), r.namespace, r.name) },
}

// workloadWrites make or change anything that has a pod template, custom resources included.
func workloadWrites() []*permission {
	var writes []*permission
	for row := range kinds.Rows() {
		if row.HasPods() && row.Resource != "" && !row.Core(kinds.Pod) {
			writes = append(writes, permissionTo(writeVerbs, row.Group, row.Resource))
		}
	}
	return writes
}

// editable leads to the namespaces that hold such a controller.
func (b *builder) editable(kind, namespace, name string) *vertex {
	return b.hub(hubKey{kind, namespace, name}, func(v *vertex) {
		for _, ns := range b.namespacesOf(namespace) {
			if id, ok := b.controller(kind, ns, name); ok {
				v.link(b.newPods(ns), b.workloads.details.Add(*entering(id)))
			}
		}
		if namespace == "" || len(v.edges) == 0 {
			v.link(b.newPods(namespace), b.sharedCondition("a {object} exists there", ident.Object{Kind: kind, Name: name}))
		}
	})
}

func (b *builder) controller(kind, namespace, name string) (ident.Object, bool) {
	if name == "" {
		if first := b.workloads.controllers[kindIn{kind, namespace}]; first != nil {
			return first.ID, true
		}
		return ident.Object{}, false
	}
	id := ident.Object{Kind: kind, Namespace: namespace, Name: name}
	return id, len(inventory.Find(b.inv.Workloads, id)) > 0
}
