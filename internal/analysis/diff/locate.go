package diff

import (
	"maps"
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
	"secret-audit/internal/model"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/model/rbac"
)

// PointAtChanges moves each new access finding to the first line of its chain that the base lacks: a review shows changed lines only.
func PointAtChanges(findings []*model.Finding, head, base *inventory.Inventory) {
	for _, f := range findings {
		if f.Status == api.New {
			pointAtChange(f, head, base)
		}
	}
}

func pointAtChange(f *model.Finding, head, base *inventory.Inventory) {
	for i := range f.Path {
		step := &f.Path[i]
		for _, right := range step.Rights() {
			if at := changedLine(step.Actor, &right, head, base); at.File != "" {
				f.Location = at
				return
			}
		}
		if now := inventory.Find(head.Workloads, step.Workload); len(now) > 0 && now[0].Location.File != "" {
			if at := changedUse(&now[0], inventory.Find(base.Workloads, step.Workload)); at.File != "" {
				f.Location = at
				return
			}
		}
	}
}

func changedLine(actor ident.Subject, right *api.Right, head, base *inventory.Inventory) ident.Location {
	if right.Rule == nil || right.Binding.Name == "" {
		return ident.Location{}
	}
	bound := slices.ContainsFunc(inventory.Find(base.Bindings, right.Binding), func(b inventory.Binding) bool {
		return b.Role == right.Role && slices.ContainsFunc(b.Subjects, func(s inventory.Subject) bool {
			named, _ := b.Identity(s)
			return named == right.Grantee(actor)
		})
	})
	if !bound {
		return right.SubjectLocation
	}
	role := graph.RoleOfRule(right)
	request, now := graph.RequestOf(right), inventory.Find(head.Roles, role)
	for _, old := range inventory.Find(base.Roles, role) {
		if slices.ContainsFunc(old.Rules, func(rule inventory.Rule) bool { return rbac.Matches(&rule.PolicyRule, request) }) &&
			(right.Rule.From == "" || len(now) == 0 || maps.Equal(old.Labels, now[0].Labels)) {
			return ident.Location{}
		}
	}
	return right.Rule.Location
}

func changedUse(now *inventory.Workload, before []inventory.Workload) ident.Location {
	if len(before) == 0 || before[0].Spec.Account != now.Spec.Account {
		return now.Location
	}
	for _, use := range now.Spec.Uses {
		if use.Kind == kinds.Secret && !slices.ContainsFunc(before[0].Spec.Uses, func(old inventory.PodReference) bool {
			return ident.StableName(old.Name) == ident.StableName(use.Name)
		}) {
			return use.Location
		}
	}
	return ident.Location{}
}
