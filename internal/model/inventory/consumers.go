package inventory

import (
	"iter"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/kinds"
)

// Consumer is one use of a Secret. A workload stands for its pods.
type Consumer struct {
	Object ident.Object
	How    string
	// InPod is set for a use in a pod's spec.
	InPod     bool
	Container string
	Location  ident.Location
}

// Consumers yields every use of a Secret by name, those that produce it included, and may repeat one.
// A use of one name in any namespace is yielded for each Secret of that name, and once with the wildcard.
func (inv *Inventory) Consumers() iter.Seq2[ident.Scope, Consumer] {
	return inv.consumersAmong(inv.Workloads)
}

// ConsumersOf yields those uses that are of one Secret.
func (inv *Inventory) ConsumersOf(secret ident.Scope) iter.Seq[Consumer] {
	return func(yield func(Consumer) bool) {
		for used, c := range inv.consumersAmong(InNamespace(inv.Workloads, secret.Namespace)) {
			if used.Name == secret.Name && used.Covers(secret) && !yield(c) {
				return
			}
		}
	}
}

func (inv *Inventory) consumersAmong(workloads []Workload) iter.Seq2[ident.Scope, Consumer] {
	return func(yield func(ident.Scope, Consumer) bool) {
		for i := range workloads {
			w := &workloads[i]
			for _, use := range w.Spec.Uses {
				if use.Kind != kinds.Secret || w.Finished {
					continue
				}
				c := Consumer{Object: inv.Editable(w.ID, w.Owner), How: use.How, InPod: true, Container: use.Container, Location: use.Location}
				if !yield(ident.Scope{Namespace: w.ID.Namespace, Name: use.Name}, c) {
					return
				}
			}
		}
		for _, link := range inv.Links {
			for _, secret := range inv.secretsOf(link.Secret) {
				if !yield(secret, Consumer{Object: link.ID, How: link.How, Location: link.Location}) {
					return
				}
			}
		}
	}
}

func (inv *Inventory) secretsOf(scope ident.Scope) []ident.Scope {
	all := []ident.Scope{scope}
	for i := 0; scope.Namespace == ident.Any && i < len(inv.Secrets); i++ {
		if inv.Secrets[i].ID.Name == scope.Name {
			all = append(all, inv.Secrets[i].Scope())
		}
	}
	return all
}
