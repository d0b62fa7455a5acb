package leaks

import (
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"

	"secret-audit/internal/kube"
	"secret-audit/internal/leaks/text"
	"secret-audit/internal/source"
)

// plainValues decodes a Secret's values. One that is no base64, such as SOPS ciphertext or a variable, stays as it is.
func plainValues(data *kube.Data) map[string]string {
	values := make(map[string]string, len(data.Data)+len(data.StringData))
	for key, value := range data.Data {
		if raw, ok := text.Base64(value); ok {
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
	x.facts.Keys = sortedKeys(values)
	x.facts.Secret = &Secret{Type: o.Data.Type, TokenOf: o.TokenOf(), Endless: x.endless(values), Stored: o.Source.Origin.Stored}
	for _, key := range x.facts.Keys {
		if x.Copies != nil && o.Data.Type != "helm.sh/release.v1" {
			x.Copies.seek(o.ID, key, values[key])
		}
		if o.Observed() {
			continue
		}
		section := "data"
		if _, plain := o.Data.StringData[key]; plain {
			section = "stringData"
		}
		x.secretValue(spot{area: InSecret, entry: key, field: section + "[" + key + "]", path: source.Path{section, key}}, values[key])
	}
}

// secretValue describes a value that lies in a manifest: by the credentials in it, and as a whole.
func (x *inspection) secretValue(at spot, value string) {
	whole := text.Value{Path: []string{at.entry}, Text: strings.TrimSpace(value), Kind: text.Random, Context: text.SecretData}
	if utf8.ValidString(value) {
		whole.Kind = text.KindOf(value)
		for _, v := range text.Entry(at.entry, value) {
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
		if data := manager.Fields.Data; data != nil && data.Expiration != nil {
			return false
		}
		known = known || manager.OwnsData()
	}
	return known
}

// applied records an annotation of a Secret that holds a copy of it, and is false for any other.
func (x *inspection) applied(at spot, content string) bool {
	copied := Applied{Annotation: at.entry, Field: at.field}
	var was kube.Data
	switch {
	case at.entry == "openshift.io/token-secret.value":
		was.StringData = map[string]string{"token": content}
	case strings.HasPrefix(at.entry, "kapp.k14s.io/original-diff") && !strings.HasSuffix(at.entry, "md5"):
		if !strings.Contains(content, "/data") && !strings.Contains(content, "ata:") {
			return false
		}
		copied.Encoded = []string{"data"}
	case !strings.HasPrefix(strings.TrimSpace(content), "{") || json.Unmarshal([]byte(content), &was, tolerant) != nil || len(was.Data)+len(was.StringData) == 0:
		return false
	}
	old, replaced := plainValues(&was), x.replaced(at.entry)
	for _, key := range sortedKeys(old) {
		if value := strings.TrimSpace(old[key]); value == "" || text.IsCiphertext(value) {
			continue
		}
		if _, plain := was.StringData[key]; plain {
			copied.Clear = append(copied.Clear, key)
		} else {
			copied.Encoded = append(copied.Encoded, key)
		}
		if at.entry != "openshift.io/token-secret.value" && replaced(key, old[key]) {
			copied.Replaced = append(copied.Replaced, key)
		}
	}
	// Beside SOPS ciphertext, base64 is as good as plain text.
	if x.encrypted() {
		copied.Clear = slices.Concat(copied.Clear, copied.Encoded)
		copied.Encoded = nil
	}
	if len(copied.Clear)+len(copied.Encoded) > 0 {
		copied.Location = x.object.Locate(at.path...)
		x.facts.Secret.Applied = append(x.facts.Secret.Applied, copied)
	}
	return true
}

func (x *inspection) encrypted() bool {
	for _, value := range plainValues(x.object.Data) {
		if strings.HasPrefix(value, "ENC[") {
			return true
		}
	}
	return false
}

// replaced returns the test of whether a value in an annotation has outlived a rotation.
func (x *inspection) replaced(annotation string) func(key, old string) bool {
	if x.encrypted() {
		return func(string, string) bool { return false }
	}
	if !x.object.Source.Origin.ValuesWithheld {
		now := plainValues(x.object.Data)
		return func(key, old string) bool {
			cut := annotation == "objectset.rio.cattle.io/applied" && (len(old) == rancherCut || len(old) == rancherCut/4*3)
			return now[key] != old && (!cut || !strings.HasPrefix(now[key], old))
		}
	}
	// Without values, the field managers tell: whoever changes a key takes it from the manager that wrote the annotation.
	type owned map[string]struct{}
	managed, err := kube.Fields[struct {
		Meta struct {
			Managers []struct {
				Fields struct {
					Data owned `json:"f:data"`
					Meta struct {
						Annotations owned `json:"f:annotations"`
					} `json:"f:metadata"`
				} `json:"fieldsV1"`
			} `json:"managedFields"`
		} `json:"metadata"`
	}](x.object.Source)
	return func(key, _ string) bool {
		if err != nil {
			return false
		}
		taken := false
		for _, manager := range managed.Meta.Managers {
			_, ownsKey := manager.Fields.Data["f:"+key]
			_, wroteCopy := manager.Fields.Meta.Annotations["f:"+annotation]
			if wroteCopy && ownsKey {
				return false
			}
			taken = taken || wroteCopy && manager.Fields.Data != nil
		}
		return taken
	}
}
