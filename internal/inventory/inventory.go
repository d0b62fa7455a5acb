// Package inventory is the value-free model of a cluster. It is what a snapshot
// saves, so the JSON names here are a stored format: see docs/snapshots.md.
package inventory

import (
	"slices"

	"secret-audit/internal/ident"
)

// Inventory holds what the audit keeps of its input. Every slice is sorted. An
// object that the input defines twice stands twice, and is audited in both forms.
type Inventory struct {
	// Version is the API server's, where one was asked.
	Version string `json:"version,omitempty"`
	// Platform is EKS, GKE or AKS, where the input shows it.
	Platform string `json:"platform,omitempty"`
	// Objects counts all that was read, whether or not it is kept here.
	Objects int `json:"objects"`
	// Listings says which kinds were read in full.
	Listings []Listing `json:"listings,omitempty"`
	// APIGroups lists the groups of the objects read.
	APIGroups []string `json:"apiGroups,omitempty"`

	Namespaces []Namespace `json:"namespaces,omitempty"`
	Nodes      []Entry     `json:"nodes,omitempty"`
	Accounts   []Account   `json:"accounts,omitempty"`
	Groups     []Group     `json:"groups,omitempty"`
	Roles      []Role      `json:"roles,omitempty"`
	Bindings   []Binding   `json:"bindings,omitempty"`
	Secrets    []Store     `json:"secrets,omitempty"`
	ConfigMaps []Store     `json:"configMaps,omitempty"`
	Workloads  []Workload  `json:"workloads,omitempty"`
	Links      []Link      `json:"links,omitempty"`
}

// Listing says that every object of a kind was read, in one namespace or, when that is empty, in all.
type Listing struct {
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

// Entry is what every kept object has.
type Entry struct {
	ID       ident.Object   `json:"id"`
	Location ident.Location `json:"location,omitzero"`
	// Observed is set when an API server wrote the object.
	Observed bool `json:"observed,omitzero"`
}

func (e Entry) entry() Entry { return e }

// Namespace is a Namespace.
type Namespace struct {
	Entry `json:",embed"`
	// Enforce is the Pod Security level that its label enforces.
	Enforce string `json:"enforce,omitempty"`
}

// Account is a ServiceAccount.
type Account struct {
	Entry `json:",embed"`
	// NoAutomount is set when its pods get no token unless they ask for one.
	NoAutomount bool     `json:"noAutomount,omitzero"`
	PullSecrets []string `json:"pullSecrets,omitempty"`
}

// Group is an OpenShift Group.
type Group struct {
	Entry `json:",embed"`
	Users []string `json:"users,omitempty"`
}

// Store is a Secret or a ConfigMap.
type Store struct {
	Entry     `json:",embed"`
	Type      string `json:"type,omitempty"`
	Immutable bool   `json:"immutable,omitzero"`
	// Changed is when its data was last written, in Unix seconds, or 0 if that is unknown.
	Changed int64 `json:"changed,omitzero"`
	// TokenOf is the account whose valid token it holds.
	TokenOf string `json:"tokenOf,omitempty"`
	// Keeper names the controller that, by an owner reference or its own label, keeps or reads it.
	Keeper string `json:"keeper,omitempty"`
	// Reloader holds its Reloader annotations.
	Reloader map[string]string `json:"reloader,omitempty"`
}

// Link says that an object other than a workload uses or produces a Secret.
type Link struct {
	Entry  `json:",embed"`
	Secret ident.Scope `json:"secret"`
	// How is HowProduces, or the way in which the Secret is used.
	How string `json:"how"`
}

// The ways in which a Secret or ConfigMap is used.
const (
	HowEnv       = "env"
	HowEnvFrom   = "envFrom"
	HowVolume    = "volume"
	HowSubPath   = "subPath"
	HowUnmounted = "unmounted"
	HowPull      = "pull"
	HowDriver    = "driver"
	HowTLS       = "tls"
	HowToken     = "token"
	HowReference = "reference"
	HowProduces  = "produces"
)

// NamespaceNames lists every namespace that the input holds or puts an object in.
func (inv *Inventory) NamespaceNames() []string {
	var names []string
	for _, ns := range inv.Namespaces {
		names = append(names, ns.ID.Name)
	}
	for e := range inv.Entries() {
		if ns := e.ID.Namespace; ns != "" && (len(names) == 0 || names[len(names)-1] != ns) {
			names = append(names, ns)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
