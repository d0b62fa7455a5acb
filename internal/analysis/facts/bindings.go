package facts

import (
	"iter"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/rbac"
)

// Binding is the input of a rule on bindings.
type Binding struct {
	About
	Role     ident.Object    `json:"role"`
	Subjects []ident.Subject `json:"subjects"`
	// Rules are those that the role has in effect, after aggregation.
	Rules []Rule `json:"rules"`
	// Builtin is set when Kubernetes' own bootstrap policy has this binding, with all of these subjects.
	Builtin bool `json:"builtin"`
	// RoleMissing is set when the role is known not to exist.
	RoleMissing bool `json:"roleMissing"`
	// MissingAccounts lists the ServiceAccounts that are known not to exist.
	MissingAccounts []ident.Subject `json:"missingAccounts"`
}

// Bindings yields the facts of each binding.
func (c Cluster) Bindings(roles rbac.Roles) iter.Seq[*Binding] {
	return func(yield func(*Binding) bool) {
		// Thousands of bindings name the same ClusterRole.
		rules := map[ident.Object][]Rule{}
		for i := range c.Inventory.Bindings {
			b := &c.Inventory.Bindings[i]
			if !c.Within(b.ID.Namespace) {
				continue
			}
			if rules[b.Role] == nil {
				rules[b.Role] = rulesOf(roles.Rules(b.Role))
			}
			f := &Binding{About: c.about(b.ID, b.Location), Role: b.Role, Rules: rules[b.Role]}
			f.RoleMissing = roles[b.Role] == nil && c.Listed(b.Role.Kind, b.Role.Namespace)
			c.addSubjects(f, b)
			if !yield(f) {
				return
			}
		}
	}
}

func (c Cluster) addSubjects(f *Binding, b *inventory.Binding) {
	f.Builtin = len(b.Subjects) > 0
	for _, subject := range b.Identities() {
		builtin := rbac.IsBootstrapGrant(b, subject)
		f.Subjects = append(f.Subjects, subject)
		f.Builtin = f.Builtin && builtin
		// Kubernetes binds each controller's account, and makes it only when that controller first runs.
		if c.AccountMissing(subject) && !builtin {
			f.MissingAccounts = append(f.MissingAccounts, subject)
		}
	}
}
