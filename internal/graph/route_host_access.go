package graph

import (
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
)

var (
	hostAccessRoute = &route{name: api.HostAccess, level: conditional}

	privilegedPod       = &detail{route: hostAccessRoute, condition: &api.Condition{On: api.PrivilegedPodAdmitted}}
	escapes             = &detail{route: hostAccessRoute, condition: &api.Condition{On: api.HostGivesKubelet}}
	controlPlaneEntered = &detail{route: hostAccessRoute, condition: &api.Condition{On: api.ControlPlaneEntered}}
	relabelled          = when(api.NamespaceRelabelled)
	hostVolume          = when(api.HostVolumeMounted)

	// A RoleBinding gives rights on its own Namespace object.
	editNamespaces = permissionTo("update patch", "", "namespaces")
	// These subresources take the labels that are sent to them too.
	editNamespaceStatus = permissionTo("update patch", "", "namespaces/status")
	finalizeNamespaces  = permissionTo("update", "", "namespaces/finalize")
	volumeWriter        = writing(permissionTo("create", "", "persistentvolumes").onCluster())
	claimWriter         = writing(permissionTo("create", "", "persistentvolumeclaims"))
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
		if node == ident.AnyNode.Name {
			v.link(b.allHosts(), escapes)
			continue
		}
		v.link(b.identity(ident.Node(node)).vertex, escapes)
		if b.workloads.controlPlane[node] && !set.Spec.ControlPlane {
			v.link(b.secrets("", ""), escapes)
		}
	}
}

// allHosts leads to what root on any machine has. That is more than its kubelet's identity where etcd or the API server runs.
func (b *builder) allHosts() *vertex {
	return b.hub(hubKey{kind: "hosts"}, func(v *vertex) {
		v.link(b.allNodes(), nil)
		if len(b.workloads.controlPlane) > 0 {
			v.link(b.secrets("", ""), nil)
		}
	})
}

func (b *builder) hostAccess(who *principal) {
	if b.sureOnly {
		return
	}
	if volumes := who.creates(volumeWriter.create, volumeWriter.patch); len(volumes) > 0 {
		for p := range pairs(volumes, who.creates(claimWriter.create, claimWriter.patch)) {
			who.addTogether(hostAccessRoute, []right{p.a, p.b}, b.allHosts(), hostVolume)
		}
	}
	relabels := who.all(editNamespaces, editNamespaceStatus, finalizeNamespaces)
	if len(relabels) == 0 {
		return
	}
	var starts []right
	for _, maker := range podMakers {
		starts = append(starts, who.creates(maker.create, maker.patch)...)
		if maker.edit != nil {
			starts = append(starts, who.all(maker.edit)...)
		}
	}
	seen := map[[2]*grant]bool{}
	for p := range pairs(starts, relabels) {
		namespace, same := narrower(p.namespace, p.b.name)
		if key := [2]*grant{p.a.grant, p.b.grant}; same && b.enforced(namespace) && !seen[key] {
			seen[key] = true
			p.b.namespace, p.b.name = namespace, namespace
			who.addTogether(hostAccessRoute, []right{p.a, p.b}, b.allHosts(), relabelled)
		}
	}
}
