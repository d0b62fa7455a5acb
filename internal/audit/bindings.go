package audit

import (
	"context"
	"fmt"

	"secret-audit/internal/graph"
	"secret-audit/internal/ident"
	"secret-audit/internal/inventory"
	"secret-audit/internal/rbac"
	"secret-audit/internal/rules"
)

// BindingFacts is the input of a rule on bindings.
type BindingFacts struct {
	About
	Role     ident.Object    `json:"role"`
	Subjects []ident.Subject `json:"subjects"`
	// RoleMissing is set when the role is known not to exist.
	RoleMissing bool `json:"roleMissing"`
	// MissingAccounts lists the accounts that are known not to exist.
	MissingAccounts []ident.Subject `json:"missingAccounts"`
}

func (s *side) judgeBindings(ctx context.Context) error {
	return judgeObjects(ctx, s, rules.Binding, func(yield func(*BindingFacts) bool) {
		for i := range s.inv.Bindings {
			b := &s.inv.Bindings[i]
			if !s.within(b.ID.Namespace) {
				continue
			}
			f := s.bindingFacts(b)
			if (f.RoleMissing || len(f.MissingAccounts) > 0 || s.Engine.HasCustom(rules.Binding)) && !yield(f) {
				return
			}
		}
	})
}

func (s *side) bindingFacts(b *inventory.Binding) *BindingFacts {
	f := &BindingFacts{About: About{b.ID, b.Location}, Role: b.Role}
	f.RoleMissing = s.graph.Roles()[b.Role] == nil && s.inv.Listed(b.Role.Kind, b.Role.Namespace)
	for _, entry := range b.Subjects {
		subject, ok := b.Identity(entry)
		if !ok {
			continue
		}
		f.Subjects = append(f.Subjects, subject)
		// Kubernetes binds each controller's account, and makes it only when that controller first runs.
		if subject.Kind == ident.KindAccount && graph.AccountMissing(s.inv, subject) && !rbac.IsBootstrapGrant(b, subject) {
			f.MissingAccounts = append(f.MissingAccounts, subject)
		}
	}
	return f
}

// UnknownRoles remarks on the bindings whose roles the input neither holds nor rules out.
func UnknownRoles(inv *inventory.Inventory, g *graph.Graph) []string {
	var first *inventory.Binding
	count := 0
	for i := range inv.Bindings {
		if b := &inv.Bindings[i]; !b.Observed && g.Roles()[b.Role] == nil && !inv.Listed(b.Role.Kind, b.Role.Namespace) {
			count++
			if first == nil {
				first = b
			}
		}
	}
	if first == nil {
		return nil
	}
	note := fmt.Sprintf("%s names %s, which is not in the input, so what it grants is unknown.", first.ID, first.Role)
	if count > 1 {
		note += fmt.Sprintf(" In all, %d bindings name such roles.", count)
	}
	return []string{note}
}
