package inventory

import (
	"cmp"
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/kinds"
)

// DataObject is a Secret or a ConfigMap.
type DataObject struct {
	Entry     `json:",embed"`
	Type      string `json:"type,omitempty"`
	Immutable bool   `json:"immutable,omitzero"`
	// MayBeImmutable is set where only its metadata was read, and that does not rule it out.
	MayBeImmutable bool `json:"mayBeImmutable,omitzero"`
	// Changed is when its data is last known to have been written, in Unix seconds, or 0 if that is unknown.
	Changed int64 `json:"changed,omitzero"`
	// TokenOf is the account whose valid token it holds.
	TokenOf string `json:"tokenOf,omitempty"`
	// Bootstrap is set for a bootstrap token that the API server would accept.
	Bootstrap *Bootstrap `json:"bootstrap,omitempty"`
	// Keeper names the controller that, by an owner reference or its own label, keeps or reads it.
	Keeper string `json:"keeper,omitempty"`
	// Mentioned is set where a custom resource may use a Secret with no reference: it holds its name, or lends it a part of its own.
	Mentioned bool `json:"mentioned,omitzero"`
	// Deployer is what Marks.Deployer says of a Secret.
	Deployer string `json:"deployer,omitempty"`
	// Reloader holds its Reloader annotations.
	Reloader map[string]string `json:"reloader,omitempty"`
}

// Bootstrap says which groups a bootstrap token gives beside system:bootstrappers.
type Bootstrap struct {
	Groups []string `json:"groups,omitempty"`
	// GroupsUnknown is set when it may name some, and its data was not read.
	GroupsUnknown bool `json:"groupsUnknown,omitzero"`
}

// Link says that an object uses or produces a Secret, other than by a pod's spec.
type Link struct {
	Entry  `json:",embed"`
	Secret ident.Scope `json:"secret"`
	// How is HowProduces, or the way in which the Secret is used.
	How string `json:"how"`
}

// The ways in which a Secret or ConfigMap is used. kinds.yaml names further ones, such as tls.
const (
	HowEnv       = "env"
	HowEnvFrom   = "envFrom"
	HowVolume    = "volume"
	HowSubPath   = "subPath"
	HowUnmounted = "unmounted"
	HowPull      = "pull"
	HowDriver    = "driver"
	HowToken     = "token"
	HowReference = "reference"
	HowProduces  = api.HowProduces
)

// Scope is a Secret's namespace and name.
func (s *DataObject) Scope() ident.Scope {
	return ident.Scope{Namespace: s.ID.Namespace, Name: s.ID.Name}
}

// Scopes is a set of scopes, some of which may have wildcards.
type Scopes map[ident.Scope]bool

// Has reports whether one of the scopes covers a Secret.
func (s Scopes) Has(secret ident.Scope) bool {
	return s[secret] || s[ident.Scope{Namespace: ident.Any, Name: secret.Name}] || s[ident.Scope{Namespace: secret.Namespace, Name: ident.Any}] || s[ident.Everything]
}

// UsedSecrets holds the Secrets that something names, whether or not they exist.
func (inv *Inventory) UsedSecrets() Scopes {
	used := Scopes{}
	for i := range inv.Workloads {
		w := &inv.Workloads[i]
		for _, use := range w.Spec.Uses {
			if use.Kind == kinds.Secret && use.Name != ident.Any {
				used[ident.Scope{Namespace: w.ID.Namespace, Name: use.Name}] = true
			}
		}
	}
	for _, link := range inv.Links {
		if link.How != HowProduces {
			used[link.Secret] = true
		}
	}
	for i := range inv.Roles {
		for _, rule := range inv.Roles[i].Rules {
			for _, name := range rule.ResourceNames {
				if slices.Contains(rule.Resources, "secrets") && name != ident.Any {
					used[ident.Scope{Namespace: cmp.Or(inv.Roles[i].ID.Namespace, ident.Any), Name: name}] = true
				}
			}
		}
	}
	return used
}

// Producers maps each Secret that a controller writes to the object which asks for it.
type Producers map[ident.Scope]ident.Object

// Of finds a Secret's producer, which may be one that writes that name in many namespaces.
func (p Producers) Of(secret ident.Scope) ident.Object {
	return cmp.Or(p[secret], p[ident.Scope{Namespace: ident.Any, Name: secret.Name}])
}

// Producers finds what writes each Secret.
func (inv *Inventory) Producers() Producers {
	producers := Producers{}
	for _, link := range inv.Links {
		if link.How == HowProduces {
			producers[link.Secret] = link.ID
		}
	}
	return producers
}
