package graph

import (
	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/host"
	"secret-audit/internal/model/inventory"
)

// A pod that reaches its host gives the node, unless other admission control forbids it. A control-plane machine gives every Secret.
// Most steps of this route start as another: a pod that is created or entered turns out to reach its host.
//
// Anyone can create such a pod where Pod Security enforces neither `baseline` nor `restricted`, or where they may relabel the
// namespace. A running container reaches its host by `privileged`, `hostPID` or `hostProcess`, or by a capability or a host path
// that `internal/model/host/host.yaml` does not list as harmless. A claim on a `hostPath` or `local` PersistentVolume counts too.
// `hostUsers: false` closes nothing, and `hostNetwork` opens nothing.
//
// To close it, label the namespace `pod-security.kubernetes.io/enforce=baseline`, and keep tenants from editing it.
var hostAccess = &Route{
	Name:          api.HostAccess,
	Level:         conditional,
	Phrases:       Phrases{Action: "{request}", Reads: "takes over the control plane, which holds", Becomes: "takes over"},
	LeavesLog:     true,
	IdentityEdges: addHostAccessEdges,
}

func hostAccessIf(phrase string) *detail {
	return &detail{route: hostAccess, condition: &condition{phrase: phrase}}
}

var (
	privilegedPod       = hostAccessIf("no admission control refuses a privileged pod")
	unrecorded          = hostAccessIf("the pod has a capability or a volume that gives its node, which this snapshot does not record")
	controlPlaneEntered = hostAccessIf("it can run a program beside etcd's data or the API server's keys")
	relabelled          = when("it removes the namespace's Pod Security label, and no other admission control refuses a privileged pod")
	hostVolume          = when("a pod mounts its claim on a hostPath volume")

	// A RoleBinding gives rights on its own Namespace object.
	editNamespaces = permissionTo("update patch", "", "namespaces")
	// These subresources take the labels that are sent to them too.
	editNamespaceStatus = permissionTo("update patch", "", "namespaces/status")
	finalizeNamespaces  = permissionTo("update", "", "namespaces/finalize")
)

// EnforcesPodSecurity reports whether Pod Security keeps privileged pods out of a namespace, in each form that the input has of it.
func (g *Graph) EnforcesPodSecurity(namespace string) bool { return g.enforced[namespace] }

func enforcedNamespaces(inv *inventory.Inventory) map[string]bool {
	enforced := make(map[string]bool, len(inv.Namespaces))
	for i := range inv.Namespaces {
		ns := &inv.Namespaces[i]
		if soFar, hasOtherForm := enforced[ns.ID.Name]; soFar || !hasOtherForm {
			enforced[ns.ID.Name] = ns.Enforce == "baseline" || ns.Enforce == "restricted"
		}
	}
	return enforced
}

// escapeFrom is the detail of the edges from inside some pods to their nodes. It is nil where there are none.
func (b *builder) escapeFrom(set *podSet, how entry) *detail {
	if how == asKubelet {
		return nil
	}
	// A new container can mount any of the pod's claims for writing.
	writes := set.Spec.WritesClaim || how == asDebugger
	means := set.Spec.HostBy.Or(b.workloads.volumes.hostMeansOf(b.inv, set, writes))
	switch {
	case means.Gives():
		return escapingBy(means)
	case set.Spec.Host:
		return escapingBy("access to its host")
	case how == asDebugger && !b.EnforcesPodSecurity(set.ID.Namespace):
		return privilegedPod
	case b.opts.After != nil || b.opts.Before != nil:
		// What a snapshot did not record cannot be compared. It would be called resolved once the next one shows it closed.
	case set.Spec.HostBy == "" && (!b.EnforcesPodSecurity(set.ID.Namespace) || len(set.claimsOn("")) > 0):
		return unrecorded
	}
	return nil
}

func escapingBy(means host.Means) *detail {
	const phrase = "the pod's {name} reaches the kubelet's credentials"
	return &detail{route: hostAccess, condition: &condition{phrase, ident.Object{Name: string(means)}}}
}

func mountingHostVolume(volume *inventory.Volume) *detail {
	const phrase = "the host path of {object} reaches the kubelet's credentials"
	return &detail{route: hostAccess, condition: &condition{phrase, volume.ID}}
}

// linkHost leads from inside some pods to their nodes.
func (b *builder) linkHost(v *vertex, set *podSet, escapes *detail) {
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

func addHostAccessEdges(b *builder, route *Route, who *principal) {
	if b.opts.SureOnly {
		return
	}
	if volumes := who.creates(volumeWriter); len(volumes) > 0 {
		for p := range pairs(volumes, claimRights(who)) {
			who.addTogether(route, []right{p.a, p.b}, b.allHosts(), hostVolume)
		}
	}
	relabels := who.all(editNamespaces, editNamespaceStatus, finalizeNamespaces)
	if len(relabels) == 0 {
		return
	}
	var starts []right
	for _, w := range podWriters {
		starts = append(starts, who.creates(w)...)
		if w.edit != nil {
			starts = append(starts, who.all(w.edit)...)
		}
	}
	seen := map[[2]*grant]bool{}
	for p := range pairs(starts, relabels) {
		namespace, same := narrower(p.namespace, p.b.name)
		if !same || !b.EnforcesPodSecurity(namespace) {
			continue
		}
		if key := [2]*grant{p.a.grant, p.b.grant}; !seen[key] {
			seen[key] = true
			p.b.namespace, p.b.name = namespace, namespace
			who.addTogether(route, []right{p.a, p.b}, b.allHosts(), relabelled)
		}
	}
}
