package graph

import (
	"slices"

	"secret-audit/internal/ident"
	"secret-audit/internal/inventory"
	"secret-audit/internal/kinds"
)

var (
	hostAccessRoute = &route{name: "host-access", level: conditional, becomes: "takes over"}

	privilegedPod = &detail{route: hostAccessRoute, condition: "no admission control refuses a privileged pod"}
	escapes       = &detail{route: hostAccessRoute, condition: "the pod's access to its host reaches the kubelet's credentials"}
	relabelled    = when("it removes the namespace's Pod Security label, and no other admission control refuses a privileged pod")
	hostVolume    = when("a pod mounts its claim on a hostPath volume")

	// A RoleBinding gives rights on its own Namespace object.
	editNamespaces = wanting("update patch", "", "namespaces", kinds.Namespace)
	volumeWriter   = writing(wanting("create", "", "persistentvolumes", "PersistentVolume").onCluster())
	claimWriter    = writing(wanting("create", "", "persistentvolumeclaims", "PersistentVolumeClaim"))
)

// enforced reports whether Pod Security keeps privileged pods out of a namespace.
func (b *builder) enforced(namespace string) bool {
	forms := inventory.Find(b.inv.Namespaces, ident.Object{Kind: kinds.Namespace, Name: namespace})
	return len(forms) > 0 && !slices.ContainsFunc(forms, func(ns inventory.Namespace) bool {
		return ns.Enforce != "baseline" && ns.Enforce != "restricted"
	})
}

// linkHost leads from inside a privileged pod to its nodes.
func (b *builder) linkHost(v *vertex, set *podSet) {
	for _, node := range set.nodes {
		if node == anyNode.Name {
			v.link(b.allNodes(), escapes)
		} else {
			v.link(b.identity(ident.Node(node)).vertex, escapes)
		}
	}
}

func (b *builder) hostAccess(h *holder) {
	if volumes := h.creates(volumeWriter.create, volumeWriter.patch); len(volumes) > 0 {
		for p := range pairs(volumes, h.creates(claimWriter.create, claimWriter.patch)) {
			h.addJoint(hostAccessRoute, []right{p.a, p.b}, b.allNodes(), hostVolume)
		}
	}
	relabels := h.all(editNamespaces)
	if len(relabels) == 0 {
		return
	}
	var starts []right
	for _, maker := range podMakers {
		starts = append(starts, h.creates(maker.create, maker.patch)...)
		if maker.edit != nil {
			starts = append(starts, h.all(maker.edit)...)
		}
	}
	seen := map[[2]*grant]bool{}
	for p := range pairs(starts, relabels) {
		namespace, same := narrower(p.namespace, p.b.name)
		if key := [2]*grant{p.a.grant, p.b.grant}; same && b.enforced(namespace) && !seen[key] {
			seen[key] = true
			p.b.namespace, p.b.name = namespace, namespace
			h.addJoint(hostAccessRoute, []right{p.a, p.b}, b.allNodes(), relabelled)
		}
	}
}
