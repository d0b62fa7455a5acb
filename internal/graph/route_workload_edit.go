package graph

import (
	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/inventory"
)

var workloadEditRoute = &route{name: api.WorkloadEdit, level: indirect}

func (b *builder) workloadEdit(who *principal) {
	for _, maker := range podMakers {
		if maker.edit == nil {
			continue
		}
		for _, r := range who.own(maker.edit) {
			who.add(workloadEditRoute, r, b.editable(maker.edit.kind(), r.namespace, r.name), nil)
		}
	}
}

// editable leads to the namespaces that hold such a controller.
func (b *builder) editable(kind, namespace, name string) *vertex {
	return b.hub(hubKey{kind, namespace, name}, func(v *vertex) {
		namespaces := []string{namespace}
		if namespace == "" {
			namespaces = b.namespaces
		}
		for _, ns := range namespaces {
			if id, ok := b.controller(kind, ns, name); ok {
				v.link(b.newPods(ns), &detail{object: id})
			}
		}
		if namespace == "" || len(v.edges) == 0 {
			v.link(b.newPods(namespace), whenAbout(api.WorkloadExists, ident.Object{Kind: kind, Name: name}))
		}
	})
}

func (b *builder) controller(kind, namespace, name string) (ident.Object, bool) {
	if name == "" {
		id, ok := b.workloads.controllers[kind][namespace]
		return id, ok
	}
	id := ident.Object{Kind: kind, Namespace: namespace, Name: name}
	return id, len(inventory.Find(b.inv.Workloads, id)) > 0
}
