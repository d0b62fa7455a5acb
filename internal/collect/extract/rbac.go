package extract

import (
	"strconv"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/collect/decode"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
)

func marksOf(o *decode.Object) inventory.Marks {
	marks := inventory.Marks{Labels: o.Meta.Labels}
	marks.Owner, _ = o.Controller()
	marks.Annotations = inventory.DeployerAnnotations(o.Meta.Annotations)
	return marks
}

func roleOf(o *decode.Object, e inventory.Entry) inventory.Role {
	role := inventory.Role{Entry: e, Marks: marksOf(o)}
	if o.ID.Kind == kinds.ClusterRole {
		role.Selectors = o.Role.AggregationRule.Selectors
	}
	for i, rule := range o.Role.Rules {
		role.Rules = append(role.Rules, inventory.Rule{PolicyRule: rule, Location: o.Locate("rules", strconv.Itoa(i))})
	}
	return role
}

func bindingOf(o *decode.Object, e inventory.Entry) inventory.Binding {
	ref := o.Binding.RoleRef
	binding := inventory.Binding{Entry: e, Marks: marksOf(o), Role: ident.Object{Kind: ref.Kind, Name: ref.Name}}
	if ref.Kind == kinds.Role {
		binding.Role.Namespace = e.ID.Namespace
	}
	for i, subject := range o.Binding.Subjects {
		binding.Subjects = append(binding.Subjects, inventory.Subject{BindingSubject: subject, Location: o.Locate("subjects", strconv.Itoa(i))})
	}
	return binding
}

func accountOf(o *decode.Object, e inventory.Entry) inventory.Account {
	account := inventory.Account{Entry: e, NoAutomount: o.Account.Automount != nil && !*o.Account.Automount}
	account.Cloud = inventory.CloudIdentitiesOf(o.Meta.Annotations)
	for _, pull := range o.Account.ImagePullSecrets {
		account.PullSecrets = append(account.PullSecrets, pull.Name)
	}
	return account
}
