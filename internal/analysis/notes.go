package analysis

import (
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
	"secret-audit/internal/model"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/util/english"
)

func encryptionNote(m *model.Model, report *api.Report) []string {
	switch {
	case report.IsGate():
	case m.Encryption == model.UnknownProvider:
		return []string{"The API server has an encryption configuration, which is not in the input. Pass it with -f, or an etcd backup with --etcd-snapshot, to check it."}
	case m.Encryption == "" && m.Inventory.Listed(kinds.Pod, ""):
		return []string{"The control plane is not visible, so whether etcd encrypts Secrets is unknown."}
	}
	return nil
}

func AddonWarnings(head, base *graph.Graph) []string {
	if base == nil {
		return head.Addons().Warnings(nil)
	}
	return head.Addons().Warnings(base.Addons())
}

// repeatedNote explains a gain that no entry shows.
func repeatedNote(subjects []ident.Subject) []string {
	if len(subjects) == 0 {
		return nil
	}
	names := make([]string, len(subjects))
	for i, subject := range subjects {
		names[i] = subject.String()
	}
	const named = 3
	return []string{"The change grants " + english.Some(names, named) + " a role that another binding of the input grants already. " +
		"That counts as new, since the two may be for different clusters. The settings' targets keep clusters apart."}
}

// PodsNote tells that an account's pods may hold Secrets which its token does not open.
func PodsNote(inv *inventory.Inventory, account ident.Subject) []string {
	if account.Kind != ident.KindAccount {
		return nil
	}
	var secrets, targets []string
	owners := inv.Owners()
	for i := range inv.Workloads {
		w := &inv.Workloads[i]
		for _, use := range w.Spec.Uses {
			if ident.Account(w.ID.Namespace, w.Spec.Account) == account && use.Kind == kinds.Secret && use.InContainer() && !w.Finished {
				secrets = append(secrets, w.ID.Namespace+"/"+use.Name)
				targets = append(targets, owners.Editable(w.ID, w.Owner).Argument())
			}
		}
	}
	if len(secrets) == 0 {
		return nil
	}
	const named = 3
	return []string{"That is what its token opens. The pods that run as it hold " + english.Some(slices.Compact(slices.Sorted(slices.Values(secrets))), named) +
		". If one of them was compromised, ask impact about " + english.Some(slices.Compact(slices.Sorted(slices.Values(targets))), named) + "."}
}

// KnownGroupsNote names the groups that the input puts a person in, beside those that the question names.
func KnownGroupsNote(g *graph.Graph, q Question) []string {
	const named = 8
	known := Without(g.GroupsOf(q.Subject), q.Groups)
	if len(known) == 0 || q.Subject.Kind != ident.KindUser {
		return nil
	}
	return []string{q.Subject.String() + " is known to be in " + english.Some(known, named) + ". Name any other group with --group."}
}

// Without is the names that others lacks, sorted.
func Without(names, others []string) []string {
	others = slices.Sorted(slices.Values(others))
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(names))), func(name string) bool {
		_, found := slices.BinarySearch(others, name)
		return found
	})
}
