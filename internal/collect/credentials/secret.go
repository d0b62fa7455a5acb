package credentials

import (
	"slices"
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
		at := entryField(InSecret, section, key, i, source.Path{section, key})
		value := values[key]
		if !plain && isUnencoded(o.Data.Data[key], value) {
			value = o.Data.Data[key]
		}
		search := func() []text.Value { return secretValues(key, value) }
		for _, v := range x.searched(searchedText{asSecretValue, key, value}, search) {
			x.keep(at, v)
		}
	}
}

// isUnencoded reports whether a value under data was written without base64. Words and placeholders often decode, to bytes that are no text.
func isUnencoded(written, decoded string) bool {
	const longest = 64
	return !utf8.ValidString(decoded) && len(written) <= longest && !strings.ContainsAny(written, "+/=")
}

// secretValues describes a Secret's value: by the credentials in it, and then as a whole.
func secretValues(key, value string) []text.Value {
	whole := text.Value{Path: []string{text.Safe(key)}, Text: strings.TrimSpace(value), Kind: text.Random, Context: text.SecretData}
	if !utf8.ValidString(value) {
		return []text.Value{whole}
	}
	whole.Kind = text.KindUnder(key, whole.Text)
	parts := slices.DeleteFunc(text.SecretEntry(key, value), func(v text.Value) bool { return v.Text == whole.Text && v.Provider == "" })
	return append(parts, whole)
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
