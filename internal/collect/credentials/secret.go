package credentials

import (
	"maps"
	"strings"
	"unicode/utf8"

	"secret-audit/internal/collect/credentials/text"
	"secret-audit/internal/collect/decode"
	"secret-audit/internal/source"
)

// plainValues decodes a Secret's values. One that is no base64, such as SOPS ciphertext or a variable, stays as it is.
func plainValues(data *decode.Data) map[string]string {
	values := make(map[string]string, len(data.Data)+len(data.StringData))
	for key, value := range data.Data {
		raw, ok := text.Base64(value)
		if ok {
			value = string(raw)
		}
		values[key] = value
	}
	maps.Copy(values, data.StringData)
	return values
}

func (x *inspection) secret() {
	o := x.object
	values := plainValues(o.Data)
	x.facts.Keys = shownKeys(values)
	x.facts.Secret = &Secret{Type: o.Data.Type, TokenOf: o.TokenOf(), Endless: x.endless(values), Stored: o.Source.Origin.Stored}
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
		x.secretValue(entrySpot(InSecret, section, key, i, source.Path{section, key}), values[key])
	}
}

// secretValue describes a value that lies in a manifest: by the credentials in it, and as a whole.
func (x *inspection) secretValue(at spot, value string) {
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

func (x *inspection) endless(values map[string]string) bool {
	o := x.object
	if o.Data.Type != "bootstrap.kubernetes.io/token" {
		return false
	}
	if !o.Source.Origin.ValuesWithheld {
		return values["expiration"] == ""
	}
	known := false
	for _, manager := range o.Meta.ManagedFields {
		data := manager.Fields.Data
		if data != nil && data.Expiration != nil {
			return false
		}
		known = known || manager.OwnsData()
	}
	return known
}
