package run

import (
	"fmt"
	"slices"

	"secret-audit/internal/english"
	"secret-audit/internal/graph"
	"secret-audit/internal/ident"
	"secret-audit/internal/inventory"
	"secret-audit/internal/kinds"
	"secret-audit/internal/model"
	"secret-audit/internal/rbac"
	"secret-audit/internal/result"
	"secret-audit/internal/source"
)

// unknownRoles remarks on the bindings whose roles the input neither holds nor rules out, other than those that are gaps.
func unknownRoles(g *graph.Graph, gaps []result.Gap) []string {
	bindings := slices.DeleteFunc(rbac.UnknownRoleBindings(g.Inventory(), g.Roles()), func(b *inventory.Binding) bool {
		return slices.ContainsFunc(gaps, func(gap result.Gap) bool { return gap.Reason == source.UnknownRole && gap.What == b.Role.String() })
	})
	if len(bindings) == 0 {
		return nil
	}
	note := fmt.Sprintf("%s names %s, which is not in the input, so what it grants is unknown.", bindings[0].ID, bindings[0].Role)
	if len(bindings) > 1 {
		note += fmt.Sprintf(" In all, %d bindings name such roles.", len(bindings))
	}
	return []string{note}
}

func encryptionNote(m *model.Model, report *result.Report) []string {
	switch {
	case report.IsGate():
	case m.Encryption == model.UnknownProvider:
		return []string{"The API server has an encryption configuration, which is not in the input. Pass it with -f, or an etcd backup with --etcd-snapshot, to check it."}
	case m.Encryption == "" && m.Inventory.Listed(kinds.Pod, ""):
		return []string{"The control plane is not visible, so whether etcd encrypts Secrets is unknown."}
	}
	return nil
}

func addonWarnings(head, base *graph.Graph) []string {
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
