package graph

import "secret-audit/internal/kinds"

var podCreateRoute = &route{name: "pod-create", level: indirect, reads: "mounts", becomes: "runs as"}

// podMaker is a kind whose objects are or become pods.
type podMaker struct {
	create, patch *want
	// edit is nil where the pod's spec cannot be changed later.
	edit *want
}

func making(group, resource, kind string, editable bool) podMaker {
	create := wanting("create", group, resource, kind)
	maker := podMaker{create: create, patch: create.withVerbs("patch")}
	if editable {
		maker.edit = create.withVerbs("update patch")
	}
	return maker
}

var podMakers = []podMaker{
	making("", "pods", kinds.Pod, false),
	making("apps", "deployments", kinds.Deployment, true),
	making("apps", "statefulsets", kinds.StatefulSet, true),
	making("apps", "daemonsets", kinds.DaemonSet, true),
	making("apps", "replicasets", kinds.ReplicaSet, true),
	making("batch", "jobs", kinds.Job, false),
	making("batch", "cronjobs", kinds.CronJob, true),
	making("", "replicationcontrollers", kinds.ReplicationController, true),
}

// newPods leads to what a pod of one's own design gives in a namespace.
func (b *builder) newPods(namespace string) *vertex {
	return b.hub(hubKey{"new pods", namespace, ""}, func(v *vertex) {
		v.link(b.contents(namespace), nil)
		if !b.enforced(namespace) {
			v.link(b.allNodes(), privilegedPod)
		}
	})
}

func (b *builder) podCreate(h *holder) {
	for _, maker := range podMakers {
		for _, r := range h.own(maker.create) {
			if r.name == "" {
				h.add(podCreateRoute, r, b.newPods(r.namespace), nil)
			}
		}
	}
}

// podApply is pod-create for a right to certain names.
func (b *builder) podApply(h *holder) {
	for _, maker := range podMakers {
		for _, r := range h.creates(maker.create, maker.patch) {
			if r.name != "" {
				h.addJoint(podCreateRoute, []right{r}, b.newPods(r.namespace), nil)
			}
		}
	}
}
