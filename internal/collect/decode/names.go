package decode

import (
	"slices"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/util/redact"
)

// redactNames withholds a password that stands where the name of an object belongs, and that an API server would
// refuse there. The names of roles, bindings, users and groups may be any text, so they stay as they are.
func (o *Object) redactNames() {
	if o.Role == nil && o.Binding == nil && o.Group == nil {
		redactEach(&o.Meta.Name, &o.Meta.GenerateName)
	}
	redactEach(&o.Meta.Namespace)
	for i := range o.Meta.OwnerReferences {
		owner := &o.Meta.OwnerReferences[i]
		redactEach(&owner.APIVersion, &owner.Kind, &owner.Name)
	}
	switch {
	case o.Pod != nil:
		o.Pod.redactNames()
	case o.Data != nil:
		redactEach(&o.Data.Type)
	case o.Account != nil:
		for i := range o.Account.ImagePullSecrets {
			redactEach(&o.Account.ImagePullSecrets[i].Name)
		}
	case o.Binding != nil:
		redactEach(&o.Binding.RoleRef.Kind)
		for i := range o.Binding.Subjects {
			subject := &o.Binding.Subjects[i]
			redactEach(&subject.Kind, &subject.Namespace)
			if subject.Kind == ident.KindAccount {
				redactEach(&subject.Name)
			}
		}
	case o.Storage != nil:
		spec := &o.Storage.Spec
		redactEach(&spec.VolumeName, &spec.ClaimRef.Namespace, &spec.ClaimRef.Name)
	case o.Definition != nil:
		spec := &o.Definition.Spec
		redactEach(&spec.Group, &spec.Names.Kind, &spec.Names.Plural)
	}
}

func (p *Pod) redactNames() {
	spec := &p.Spec
	redactEach(&spec.ServiceAccountName, &spec.ServiceAccount, &spec.NodeName)
	for _, list := range []*[]Container{&spec.Containers, &spec.InitContainers, &spec.EphemeralContainers} {
		for i := range *list {
			if name := redact.ObjectName((*list)[i].Name); name != (*list)[i].Name {
				*list = slices.Clone(*list) // Replicas share the list.
				(*list)[i].Name = name
			}
		}
	}
	for _, statuses := range [][]ContainerStatus{p.Status.Containers, p.Status.InitContainers} {
		for i := range statuses {
			redactEach(&statuses[i].Name)
		}
	}
}

func redactEach(names ...*string) {
	for _, name := range names {
		*name = redact.ObjectName(*name)
	}
}
