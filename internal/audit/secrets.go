package audit

import (
	"cmp"
	"context"
	"slices"

	"secret-audit/internal/ident"
	"secret-audit/internal/inventory"
	"secret-audit/internal/kinds"
	"secret-audit/internal/result"
	"secret-audit/internal/rules"
)

// SecretFacts is the input of a rule on the use of Secrets.
type SecretFacts struct {
	About
	Type string `json:"type"`
	// Keeper names the controller that owns it, or that reads Secrets with its label.
	Keeper string `json:"keeper"`
	// Used is set when a workload, an old ReplicaSet, an account, an Ingress, a role or a known custom resource names it.
	Used bool `json:"used"`
	// Surveyed is set when every kind that could use it was listed in full.
	Surveyed bool `json:"surveyed"`
	// Successor is the Secret in use that differs from it only by Kustomize's hash.
	Successor string `json:"successor"`
}

var userKinds = []string{
	kinds.Pod, kinds.Deployment, kinds.ReplicaSet, kinds.StatefulSet, kinds.DaemonSet,
	kinds.Job, kinds.CronJob, kinds.ReplicationController, kinds.ServiceAccount, kinds.Ingress,
}

func (s *side) judgeSecrets(ctx context.Context) error {
	custom := s.Engine.HasCustom(rules.Secret)
	if len(s.inv.Listings) == 0 && !custom {
		return nil
	}
	used := usedSecrets(s.inv)
	successors := map[ident.Object]string{}
	for id := range used {
		if stable := ident.StableName(id.Name); stable != id.Name {
			key := ident.Object{Namespace: id.Namespace, Name: stable}
			successors[key] = max(successors[key], id.Name)
		}
	}
	return judgeObjects(ctx, s, rules.Secret, func(yield func(*SecretFacts) bool) {
		for _, secret := range s.inv.Secrets {
			id := secret.ID
			f := &SecretFacts{
				About: About{id, secret.Location}, Type: secret.Type, Keeper: secret.Keeper, Used: used[id] || used[ident.Object{Kind: id.Kind, Name: id.Name}],
				Surveyed: !slices.ContainsFunc(userKinds, func(kind string) bool { return !s.inv.Listed(kind, id.Namespace) }),
			}
			if stable := ident.StableName(id.Name); stable != id.Name && !f.Used {
				f.Successor = successors[ident.Object{Namespace: id.Namespace, Name: stable}]
			}
			if s.within(id.Namespace) && (!f.Used && f.Surveyed || custom) && !yield(f) {
				return
			}
		}
	})
}

// usedSecrets holds the Secrets that something names. A ClusterRole names them in no namespace.
func usedSecrets(inv *inventory.Inventory) map[ident.Object]bool {
	used := map[ident.Object]bool{}
	for i := range inv.Workloads {
		w := &inv.Workloads[i]
		for _, use := range w.Spec.Uses {
			used[ident.Object{Kind: use.Kind, Namespace: w.ID.Namespace, Name: use.Name}] = true
		}
	}
	for _, link := range inv.Links {
		if link.How != inventory.HowProduces {
			used[secretID(link.Secret)] = true
		}
	}
	for i := range inv.Roles {
		for _, rule := range inv.Roles[i].Rules {
			for _, name := range rule.ResourceNames {
				if slices.Contains(rule.Resources, "secrets") {
					used[ident.Object{Kind: kinds.Secret, Namespace: inv.Roles[i].ID.Namespace, Name: name}] = true
				}
			}
		}
	}
	return used
}

// Consumers lists what uses or produces a Secret. A workload stands for its pods.
func Consumers(inv *inventory.Inventory, secret ident.Scope) []result.Consumer {
	consumers, owners := []result.Consumer{}, inv.Owners()
	for i := range inv.Workloads {
		w := &inv.Workloads[i]
		for _, use := range w.Spec.Uses {
			if w.ID.Namespace == secret.Namespace && use.Kind == kinds.Secret && use.Name == secret.Name && !w.Finished {
				consumers = append(consumers, result.Consumer{Object: owners.Editable(w.ID, w.Owner), How: use.How, Container: use.Container, Location: use.Location})
			}
		}
	}
	for _, link := range inv.Links {
		if link.Secret == secret {
			consumers = append(consumers, result.Consumer{Object: link.ID, How: link.How, Location: link.Location})
		}
	}
	order := func(a, b result.Consumer) int {
		return cmp.Or(a.Object.Compare(b.Object), cmp.Compare(a.Container, b.Container), cmp.Compare(a.How, b.How))
	}
	slices.SortStableFunc(consumers, order)
	return slices.CompactFunc(consumers, func(a, b result.Consumer) bool { return order(a, b) == 0 })
}
