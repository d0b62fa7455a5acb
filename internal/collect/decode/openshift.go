package decode

import (
	"slices"
	"strings"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
)

// openShiftBinding has what OpenShift's own kinds of binding have beside RBAC's fields.
type openShiftBinding struct {
	RoleRef struct {
		Namespace string `json:"namespace"`
	} `json:"roleRef"`
	UserNames  []string `json:"userNames"`
	GroupNames []string `json:"groupNames"`
}

// fromOpenShift turns a role or binding of authorization.openshift.io into the RBAC that OpenShift stores for it.
func (o *Object) fromOpenShift() error {
	if o.Role != nil {
		o.Role.Rules = slices.Clone(o.Role.Rules) // Roles with the same rules share the list.
		for i := range o.Role.Rules {
			if rule := &o.Role.Rules[i]; len(rule.APIGroups) == 0 && len(rule.Resources) > 0 {
				rule.APIGroups = []string{""}
			}
		}
		return nil
	}
	own, err := Fields[openShiftBinding](o.Source)
	if err != nil {
		return err
	}
	// A reference names a Role by giving its namespace. Its kind is not read.
	o.Binding.RoleRef.Kind = kinds.ClusterRole
	if own.RoleRef.Namespace != "" && o.ID.Kind == kinds.RoleBinding {
		o.Binding.RoleRef.Kind = kinds.Role
	}
	for i := range o.Binding.Subjects {
		subject := &o.Binding.Subjects[i]
		subject.Kind = strings.TrimPrefix(subject.Kind, "System")
	}
	// Where a binding has these older lists, they count and its subjects do not.
	if own.UserNames != nil || own.GroupNames != nil {
		o.Binding.Subjects = nil
	}
	for _, name := range own.UserNames {
		o.Binding.Subjects = append(o.Binding.Subjects, inventory.BindingSubject{Kind: ident.KindUser, Name: name})
	}
	for _, name := range own.GroupNames {
		o.Binding.Subjects = append(o.Binding.Subjects, inventory.BindingSubject{Kind: ident.KindGroup, Name: name})
	}
	return nil
}
