package graph

import (
	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
)

// A PersistentVolume or a StorageClass may name a Secret of any namespace, and a server of its writer's choice. The kubelet or the
// provisioner fetches the Secret for the driver, which signs in to that server with it. The writer must also create a claim or a
// pod. Creating pods is enough where a workload shows that an inline CSI volume can name a Secret of another namespace.
//
// To close it, keep both kinds to administrators, and take `Ephemeral` out of such a CSIDriver's `volumeLifecycleModes`.
var storage = &Route{
	Name:          api.Storage,
	Level:         conditional,
	Phrases:       Phrases{Action: "{request}", Reads: "has a storage driver sign in with"},
	LeavesLog:     true,
	IdentityEdges: addStorageEdges,
}

var (
	driverSendsSecret = when("the Secret has keys that a storage driver sends to the volume's server")

	volumeWriter = writing(permissionTo("create", "", "persistentvolumes").onCluster())
	classWriter  = writing(permissionTo("create", "storage.k8s.io", "storageclasses").onCluster())
	claimWriter  = writing(permissionTo("create", "", "persistentvolumeclaims"))
)

// addStorageEdges needs the right to create, since a volume's source and a class's parameters cannot be changed.
func addStorageEdges(b *builder, route *Route, who *principal) {
	if b.opts.SureOnly {
		return
	}
	if writes := append(who.creates(volumeWriter), who.creates(classWriter)...); len(writes) > 0 {
		for p := range pairs(writes, claimRights(who)) {
			who.addTogether(route, []right{p.a, p.b}, b.secrets("", ""), driverSendsSecret)
		}
	}
}

// claimRights lists the rights by which a principal makes a claim. One that may not create claims does it
// with the ephemeral volume of a pod.
func claimRights(who *principal) []right {
	rights := who.creates(claimWriter)
	if len(rights) > 0 {
		return rights
	}
	for _, w := range podWriters {
		rights = append(rights, who.creates(w)...)
	}
	return rights
}

// inlineDriverOf is the detail of the edge from a new pod to every Secret, or nil for no edge. Few drivers let a pod's
// own volume name a Secret of another namespace, so the edge needs a workload which shows that this cluster has one.
func inlineDriverOf(inv *inventory.Inventory) *detail {
	for i := range inv.Links {
		link := &inv.Links[i]
		isForeign := link.Secret.Namespace != link.ID.Namespace && link.Secret.Namespace != ident.Any
		if isForeign && link.How == inventory.HowDriver && link.ID.Group == "" && kinds.HasPods(link.ID.Kind) {
			const phrase = "the Secret has keys that the inline CSI driver of {object} sends to the volume's server"
			return &detail{route: inlineStorage, condition: &condition{phrase, link.ID}}
		}
	}
	return nil
}

// This form is not in the list of routes, since its edges lead on from a new pod.
var inlineStorage = &Route{Name: api.Storage, Phrases: Phrases{Reads: "has a storage driver sign in with"}}
