package inventory

import (
	"cmp"
	"slices"

	"secret-audit/internal/api/ident"
)

// ClusterID tells one cluster from another. Kubernetes gives a cluster no identity of its own, but the kube-system
// Namespace cannot be deleted, so its uid lasts as long as the cluster does.
type ClusterID struct {
	UID string `json:"uid"`
	// Location is where the Namespace first stands. It is zero for a live cluster.
	Location ident.Location `json:"location,omitzero"`
}

// distinctClusters sorts a copy of ids, and keeps the first place of each uid.
func distinctClusters(ids []ClusterID) []ClusterID {
	sorted := slices.SortedFunc(slices.Values(ids), func(a, b ClusterID) int {
		return cmp.Or(cmp.Compare(a.UID, b.UID), a.Location.Compare(b.Location))
	})
	return slices.CompactFunc(sorted, func(a, b ClusterID) bool { return a.UID == b.UID })
}
