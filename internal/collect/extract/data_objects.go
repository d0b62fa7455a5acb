package extract

import (
	"slices"
	"strings"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/collect/decode"
	"secret-audit/internal/model/addons"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/util/redact"
)

// dataObjectOf describes a Secret or a ConfigMap. keepers has the add-on that keeps or reads the Secrets with each label or annotation.
func dataObjectOf(o *decode.Object, e inventory.Entry, keepers map[string]*addons.Addon) inventory.DataObject {
	object := inventory.DataObject{Entry: e, Type: redact.Name(o.Data.Type, ""), Immutable: o.Data.Immutable, Reloader: inventory.ReloaderSettings(o.Meta.Annotations)}
	for _, manager := range o.Meta.ManagedFields {
		if manager.OwnsOnlyData() {
			object.Changed = max(object.Changed, unixTime(manager.Time))
		}
	}
	// An object made anew under an old name has changed too, even where its managers are not shown.
	object.Changed = max(object.Changed, unixTime(o.Meta.CreationTimestamp))
	if o.ID.Kind == kinds.Secret {
		object.Deployer = marksOf(o).Deployer()
	}
	object.MayBeImmutable = o.Data.Type == kinds.AccountTokenType && mayBeImmutable(o)
	object.TokenOf = o.TokenOf()
	object.Bootstrap = bootstrapOf(o)
	for _, marks := range []map[string]string{o.Meta.Labels, o.Meta.Annotations} {
		for key := range marks {
			if keeper := keepers[key]; keeper != nil {
				object.Keeper = max(object.Keeper, keeper.Title)
			}
		}
	}
	if len(o.Meta.OwnerReferences) > 0 {
		object.Keeper = o.Meta.OwnerReferences[0].Kind
	}
	return object
}

// mayBeImmutable is for a Secret that was listed without its body. Its managers show whether the field is set, but not to what.
func mayBeImmutable(o *decode.Object) bool {
	if !o.Source.Origin.ValuesWithheld {
		return false
	}
	managers := o.Meta.ManagedFields
	return len(managers) == 0 || slices.ContainsFunc(managers, func(m decode.ManagedFields) bool { return m.Fields.Immutable != nil })
}

// bootstrapOf is nil for any Secret but a bootstrap token that signs in.
func bootstrapOf(o *decode.Object) *inventory.Bootstrap {
	if o.Data.Type != kinds.BootstrapTokenType || o.ID.Namespace != "kube-system" {
		return nil
	}
	if o.Source.Origin.ValuesWithheld {
		named := slices.ContainsFunc(o.Meta.ManagedFields, func(m decode.ManagedFields) bool {
			return m.Fields.StringData != nil || m.Fields.Data.Has("auth-extra-groups")
		})
		return &inventory.Bootstrap{GroupsUnknown: named || len(o.Meta.ManagedFields) == 0}
	}
	values := o.Data.SecretValues()
	if values["usage-bootstrap-authentication"] == "" {
		return nil
	}
	token := &inventory.Bootstrap{}
	for group := range strings.SplitSeq(values["auth-extra-groups"], ",") {
		if strings.HasPrefix(group, ident.Bootstrappers.Name+":") && redact.IsName(group) {
			token.Groups = append(token.Groups, group)
		} else if group != "" {
			token.GroupsUnknown = true
		}
	}
	return token
}
