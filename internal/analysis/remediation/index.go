package remediation

import (
	"slices"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/model/rbac"
	"secret-audit/internal/util/lists"
)

// index finds things in the inventory as it is before any edit.
type index struct {
	// bindings and roles give places in the inventory's lists. Files may define an object twice.
	bindings, roles map[ident.Object][]int
	byRole          map[ident.Object][]boundSubject
	bySubject       map[ident.Subject][]int
	into            map[ident.Object][]ident.Object
	// named holds the Secrets that each account's workloads name.
	named map[ident.Subject][]string
}

func newIndex(inv *inventory.Inventory, roles rbac.Roles) *index {
	x := &index{
		bindings: map[ident.Object][]int{}, roles: map[ident.Object][]int{}, byRole: map[ident.Object][]boundSubject{},
		bySubject: map[ident.Subject][]int{}, into: roles.AggregatedInto(), named: map[ident.Subject][]string{},
	}
	for i := range inv.Bindings {
		b := &inv.Bindings[i]
		x.bindings[b.ID] = append(x.bindings[b.ID], i)
		for _, subject := range b.Identities() {
			x.byRole[b.Role] = append(x.byRole[b.Role], boundSubject{i, subject})
			x.bySubject[subject] = append(x.bySubject[subject], i)
		}
	}
	for i := range inv.Roles {
		x.roles[inv.Roles[i].ID] = append(x.roles[inv.Roles[i].ID], i)
	}
	for i := range inv.Workloads {
		w := &inv.Workloads[i]
		account := w.Account()
		for _, use := range w.Spec.Uses {
			if use.Kind == kinds.Secret && use.Name != ident.Any && w.Owner.Name == "" && !slices.Contains(x.named[account], use.Name) {
				x.named[account] = append(x.named[account], use.Name)
			}
		}
	}
	return x
}

// boundSubjects lists where a role's rules are bound, through aggregation too.
func (x *index) boundSubjects(role ident.Object) []boundSubject {
	all := slices.Clip(x.byRole[role])
	for _, id := range x.into[role] {
		all = append(all, x.byRole[id]...)
	}
	return all
}

func (x *index) holders(role ident.Object) []ident.Subject {
	subjects := lists.Map(x.boundSubjects(role), func(at boundSubject) ident.Subject { return at.subject })
	slices.SortFunc(subjects, ident.Subject.Compare)
	return slices.Compact(subjects)
}
