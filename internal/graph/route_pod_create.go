package graph

import (
	"secret-audit/internal/api"
	"secret-audit/internal/model/kinds"
)

var podCreateRoute = &route{name: api.PodCreate, level: indirect}

// podMaker is a kind whose objects are or become pods.
type podMaker struct {
	create, patch *permission
	// edit is nil where the pod's spec cannot be changed later.
	edit *permission
}

var podMakers = func() []podMaker {
	var makers []podMaker
	for row := range kinds.Rows() {
		if !row.HasPods() || !row.Builtin() {
			continue
		}
		create := permissionTo("create", row.Group, row.Resource)
		maker := podMaker{create: create, patch: create.withVerbs("patch")}
		if !row.FixedTemplate {
			maker.edit = create.withVerbs("update patch")
		}
		makers = append(makers, maker)
	}
	return makers
}()

// newPods leads to what a pod of one's own design gives in a namespace.
func (b *builder) newPods(namespace string) *vertex {
	return b.hub(hubKey{"new pods", namespace, ""}, func(v *vertex) {
		v.link(b.contents(namespace), nil)
		if !b.enforced(namespace) {
			v.link(b.allHosts(), privilegedPod)
		}
	})
}

func (b *builder) podCreate(who *principal) {
	for _, maker := range podMakers {
		for _, r := range who.own(maker.create) {
			if r.name == "" {
				who.add(podCreateRoute, r, b.newPods(r.namespace), nil)
			}
		}
	}
}

// podApply is pod-create for a right to certain names.
func (b *builder) podApply(who *principal) {
	for _, maker := range podMakers {
		for _, r := range who.creates(maker.create, maker.patch) {
			if r.name != "" {
				who.addTogether(podCreateRoute, []right{r}, b.newPods(r.namespace), nil)
			}
		}
	}
}
