package run

import (
	"fmt"
	"slices"

	"secret-audit/internal/graph"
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

// addonWarnings is the notes of add-ons' descriptions. Where there is a base, it is those that the change brings.
func addonWarnings(head, base *graph.Graph) []string {
	var old []string
	if base != nil {
		old = base.Addons().Warnings()
	}
	return slices.DeleteFunc(head.Addons().Warnings(), func(note string) bool { return slices.Contains(old, note) })
}
