// Package inventory is the value-free model of a cluster. It is what a snapshot
// saves, so the JSON names here are a stored format.
package inventory

import (
	"slices"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/host"
)

// Inventory holds what the audit keeps of its input. Every slice is sorted. An
// object that the input defines twice stands twice, and is audited in both forms.
type Inventory struct {
	// Version is the API server's, where one was asked.
	Version string `json:"version,omitempty"`
	// EmulatedVersion is the older version that the server behaves as, if it was started so.
	EmulatedVersion string `json:"emulatedVersion,omitempty"`
	// Platform is EKS, GKE or AKS, where the input shows it.
	Platform string `json:"platform,omitempty"`
	// ClusterIDs names each cluster that a dump, a server or an etcd backup in the input came from.
	// It is empty where the uid of the kube-system Namespace was not read.
	ClusterIDs []ClusterID `json:"clusterIDs,omitempty"`
	// Objects counts all that was read, whether or not it is kept here.
	Objects int `json:"objects"`
	// Listings says which kinds were read in full.
	Listings []Listing `json:"listings,omitempty"`
	// Unlisted names the optional kinds that were not read in full.
	Unlisted []Unlisted `json:"unlisted,omitempty"`
	// Resources names the custom kinds that discovery or a CustomResourceDefinition has shown.
	Resources []Resource `json:"resources,omitempty"`
	// Sampled has the custom kinds whose Choices were judged from the fields of their objects, and not from a schema.
	Sampled []Resource `json:"sampled,omitempty"`
	// APIGroups lists the groups of the objects read.
	APIGroups []string `json:"apiGroups,omitempty"`

	Namespaces []Namespace   `json:"namespaces,omitempty"`
	Nodes      []Node        `json:"nodes,omitempty"`
	Accounts   []Account     `json:"accounts,omitempty"`
	Groups     []Group       `json:"groups,omitempty"`
	Roles      []Role        `json:"roles,omitempty"`
	Bindings   []Binding     `json:"bindings,omitempty"`
	Secrets    []DataObject  `json:"secrets,omitempty"`
	ConfigMaps []DataObject  `json:"configMaps,omitempty"`
	Workloads  []Workload    `json:"workloads,omitempty"`
	Volumes    []Volume      `json:"volumes,omitempty"`
	Claims     []Claim       `json:"claims,omitempty"`
	Links      []Link        `json:"links,omitempty"`
	Readings   []AddonFields `json:"readings,omitempty"`

	Policies       []Policy        `json:"policies,omitempty"`
	PolicyBindings []PolicyBinding `json:"policyBindings,omitempty"`

	// Logins are those of aws-auth.
	Logins []Login `json:"logins,omitempty"`
	// Cloud is nil without an export of the cloud's grants. BindCloud puts what both grant among the bindings and roles.
	Cloud *Cloud `json:"cloud,omitempty"`
}

// Listing says that every object of a kind was read, in one namespace or, when that is empty, in all.
type Listing struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
}

// Unlisted is a kind that was skipped or could not be listed, in one namespace or, when that is empty, in all.
// The group is empty for a built-in kind, and "*" stands for every custom group or kind.
type Unlisted struct {
	Group     string `json:"group,omitempty"`
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
}

func (l Listing) compare(m Listing) int {
	return ident.Object{Kind: l.Kind, Namespace: l.Namespace}.Compare(ident.Object{Kind: m.Kind, Namespace: m.Namespace})
}

// Listed reports whether an object of that kind and namespace which is not here does not exist.
func (inv *Inventory) Listed(kind, namespace string) bool {
	_, all := slices.BinarySearchFunc(inv.Listings, Listing{Kind: kind}, Listing.compare)
	_, one := slices.BinarySearchFunc(inv.Listings, Listing{Kind: kind, Namespace: namespace}, Listing.compare)
	return all || one
}

// Unseen reports whether the input is a cluster's lists, and lacks that of a kind in a namespace. It is false for files.
func (inv *Inventory) Unseen(kind, namespace string) bool {
	return len(inv.Listings) > 0 && !inv.Listed(kind, namespace)
}

// Entry is what every kept object has.
type Entry struct {
	ID       ident.Object   `json:"id"`
	Location ident.Location `json:"location,omitzero"`
	// Observed is set when an API server wrote the object.
	Observed bool `json:"observed,omitzero"`
}

func (e *Entry) entry() *Entry { return e }

// Namespace is a Namespace.
type Namespace struct {
	Entry `json:",embed"`
	// Enforce is the Pod Security level that its label enforces.
	Enforce string            `json:"enforce,omitempty"`
	Labels  map[string]string `json:"labels,omitempty"`
	// Annotations holds only those that may name its owner.
	Annotations map[string]string `json:"annotations,omitempty"`
}

// Node is a Node.
type Node struct {
	Entry `json:",embed"`
	// ControlPlane is set when its label says that it runs the control plane.
	ControlPlane bool `json:"controlPlane,omitzero"`
}

// Volume is a PersistentVolume that a kubelet needs Secrets to mount, or whose path on the host gives the node.
type Volume struct {
	Entry `json:",embed"`
	// Claim is the claim that it is bound to, or kept for.
	Claim   ident.Object  `json:"claim,omitzero"`
	Secrets []ident.Scope `json:"secrets"`
	// HostBy is what a pod gets of its node by mounting the volume, and HostByReading by mounting it read-only.
	HostBy        host.Means `json:"hostBy,omitempty"`
	HostByReading host.Means `json:"hostByReading,omitempty"`
}

// Claim is a PersistentVolumeClaim that names its volume.
type Claim struct {
	Entry  `json:",embed"`
	Volume string `json:"volume"`
}

// Account is a ServiceAccount.
type Account struct {
	Entry `json:",embed"`
	// NoAutomount is set when its pods get no token unless they ask for one.
	NoAutomount bool            `json:"noAutomount,omitzero"`
	PullSecrets []string        `json:"pullSecrets,omitempty"`
	Cloud       []CloudIdentity `json:"cloud,omitempty"`
}

// MemberList is the kind of a Group that comes from a list of members.
const MemberList = "MemberList"

// Group is an OpenShift Group, or a group of a list of members.
type Group struct {
	Entry `json:",embed"`
	Users []string `json:"users,omitempty"`
	// Nested lists the groups within it, at any depth. Users has their people too.
	Nested []string `json:"nested,omitempty"`
	// Partial is set where a list shows that there are members whom it does not name.
	Partial bool `json:"partial,omitzero"`
}
