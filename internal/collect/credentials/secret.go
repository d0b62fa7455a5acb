package credentials

import (
	"strings"
	"unicode/utf8"

	"secret-audit/internal/collect/credentials/text"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/source"
)

func (x *inspection) secret() {
	o := x.object
	values := o.Data.SecretValues()
	x.facts.Keys = shownKeys(values)
	x.facts.Secret = &Secret{Type: o.Data.Type, TokenOf: o.TokenOf(), Endless: x.neverExpires(values), Stored: o.Source.Origin.Stored}
	for i, key := range sortedKeys(values) {
		if x.Copies != nil && o.Data.Type != "helm.sh/release.v1" {
			x.Copies.seek(o.ID, key, x.facts.Keys[i], values[key])
		}
		if o.Observed() {
			continue
		}
		section := "data"
		_, plain := o.Data.StringData[key]
		if plain {
			section = "stringData"
		}
		x.secretValue(entryField(InSecret, section, key, i, source.Path{section, key}), values[key])
	}
}

// secretValue describes a value that lies in a manifest: by the credentials in it, and as a whole.
func (x *inspection) secretValue(at textField, value string) {
	whole := text.Value{Path: []string{text.Safe(at.name)}, Text: strings.TrimSpace(value), Kind: text.Random, Context: text.SecretData}
	if utf8.ValidString(value) {
		whole.Kind = text.KindOf(value)
		for _, v := range text.SecretEntry(at.name, value) {
			if v.Text != whole.Text || v.Provider != "" {
				x.keep(at, v)
			}
		}
	}
	x.keep(at, whole)
}

func (x *inspection) neverExpires(values map[string]string) bool {
	o := x.object
	if o.Data.Type != kinds.BootstrapTokenType {
		return false
	}
	if !o.Source.Origin.ValuesWithheld {
		return values["expiration"] == ""
	}
	known := false
	for _, manager := range o.Meta.ManagedFields {
		if manager.Fields.Data.Has("expiration") {
			return false
		}
		known = known || manager.OwnsData()
	}
	return known
}
