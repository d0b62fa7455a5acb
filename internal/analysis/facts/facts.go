// Package facts makes the inputs of the Rego rules that judge a whole cluster. Their JSON names are a contract with users' rules,
// and their comments are the descriptions in policies/schemas.
package facts

import (
	"cmp"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/inventory"
)

// Cluster is what facts are made from.
type Cluster struct {
	*inventory.Inventory
	// Namespace, when set, leaves out what does not bear on its Secrets.
	Namespace string
}

// Within reports whether the objects of a namespace are judged.
func (c Cluster) Within(namespace string) bool { return c.Namespace == "" || c.Namespace == namespace }

// Asked is the Secrets that are judged.
func (c Cluster) Asked() ident.Scope {
	return ident.EveryIn(cmp.Or(c.Namespace, ident.Any))
}

// About is the object that some facts describe.
type About struct {
	Object   ident.Object   `json:"object"`
	Location ident.Location `json:"location"`
	// NamespaceLabels are the labels of its Namespace, where the input holds that.
	NamespaceLabels map[string]string `json:"namespaceLabels"`
}

// Described is the About of any facts that embed one.
func (a *About) Described() *About { return a }

func (c Cluster) about(id ident.Object, at ident.Location) About {
	return About{Object: id, Location: at, NamespaceLabels: c.NamespaceLabels(id.Namespace)}
}
