package extract

import (
	"encoding/base64"
	"slices"
	"strings"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/collect/decode"
	"secret-audit/internal/model/addons"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/util/redact"
)

// storeOf takes keepers, which has the add-on that keeps or reads the Secrets with each label or annotation.
func storeOf(o *decode.Object, e inventory.Entry, keepers map[string]*addons.Addon) inventory.DataObject {
	store := inventory.DataObject{Entry: e, Type: redact.Name(o.Data.Type, ""), Immutable: o.Data.Immutable, Reloader: inventory.ReloaderSettings(o.Meta.Annotations)}
	for _, manager := range o.Meta.ManagedFields {
		if manager.OwnsOnlyData() {
			store.Changed = max(store.Changed, unixTime(manager.Time))
		}
	}
	// A store made anew under an old name has changed too, even where its managers are not shown.
	store.Changed = max(store.Changed, unixTime(o.Meta.CreationTimestamp))
	if o.ID.Kind == kinds.Secret {
		store.Deployer = marksOf(o).Deployer()
	}
	store.MayBeImmutable = o.Data.Type == kinds.AccountTokenType && mayBeImmutable(o)
	store.TokenOf = o.TokenOf()
	store.Bootstrap = bootstrapOf(o)
	for _, marks := range []map[string]string{o.Meta.Labels, o.Meta.Annotations} {
		for key := range marks {
			if keeper := keepers[key]; keeper != nil {
				store.Keeper = max(store.Keeper, keeper.Title)
			}
		}
	}
	if len(o.Meta.OwnerReferences) > 0 {
		store.Keeper = o.Meta.OwnerReferences[0].Kind
	}
	return store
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
			return m.Fields.StringData != nil || m.Fields.Data != nil && m.Fields.Data.ExtraGroups != nil
		})
		return &inventory.Bootstrap{GroupsUnknown: named || len(o.Meta.ManagedFields) == 0}
	}
	if setting(o.Data, "usage-bootstrap-authentication") == "" {
		return nil
	}
	token := &inventory.Bootstrap{}
	for group := range strings.SplitSeq(setting(o.Data, "auth-extra-groups"), ",") {
		if strings.HasPrefix(group, ident.Bootstrappers.Name+":") && redact.IsName(group) {
			token.Groups = append(token.Groups, group)
		} else if group != "" {
			token.GroupsUnknown = true
		}
	}
	return token
}

// setting reads a key of a Secret that is no secret. Text that is not base64, such as SOPS ciphertext, stays as it is.
func setting(data *decode.Data, key string) string {
	if plain, ok := data.StringData[key]; ok {
		return plain
	}
	if plain, err := base64.StdEncoding.DecodeString(data.Data[key]); err == nil {
		return string(plain)
	}
	return data.Data[key]
}
