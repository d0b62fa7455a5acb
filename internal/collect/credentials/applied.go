package credentials

import (
	"maps"
	"slices"
	"strings"

	"secret-audit/internal/collect/credentials/text"
	"secret-audit/internal/collect/decode"
	"secret-audit/internal/util/laxjson"
)

const openShiftToken = "openshift.io/token-secret.value"

// applied records an annotation of a Secret that holds a copy of it, and is false for any other.
func (x *inspection) applied(at textField, content string) bool {
	copied := Applied{Annotation: at.entry, Field: at.field}
	var was decode.Data
	switch {
	case at.name == openShiftToken:
		was.StringData = map[string]string{"token": content}
	case strings.HasPrefix(at.name, "kapp.k14s.io/original-diff") && !strings.HasSuffix(at.name, "md5"):
		if !strings.Contains(content, "/data") && !strings.Contains(content, "ata:") {
			return false
		}
		copied.Encoded = []string{"data"}
		copied.marks = []uint64{markOf(content)}
	case !strings.HasPrefix(strings.TrimSpace(content), "{"):
		return false
	case laxjson.Unmarshal([]byte(content), &was) != nil || len(was.Data)+len(was.StringData) == 0:
		return false
	}
	old := was.SecretValues()
	current := x.object.Data.SecretValues()
	encrypted := slices.ContainsFunc(slices.Collect(maps.Values(current)), func(value string) bool { return strings.HasPrefix(value, "ENC[") })
	for i, key := range sortedKeys(old) {
		value := strings.TrimSpace(old[key])
		if value == "" || text.IsCiphertext(value) {
			continue
		}
		shown := shownAt(key, i)
		copied.marks = append(copied.marks, markOf(value))
		_, plain := was.StringData[key]
		if plain {
			copied.Clear = append(copied.Clear, shown)
		} else {
			copied.Encoded = append(copied.Encoded, shown)
		}
		if at.name != openShiftToken && !encrypted && x.replaced(at.name, key, old[key], current) {
			copied.Replaced = append(copied.Replaced, shown)
		}
	}
	// Beside SOPS ciphertext, base64 is as good as plain text.
	if encrypted {
		copied.Clear = slices.Concat(copied.Clear, copied.Encoded)
		copied.Encoded = nil
	}
	if len(copied.Clear)+len(copied.Encoded) > 0 {
		copied.Location = x.object.Locate(at.path...)
		x.facts.Secret.Applied = append(x.facts.Secret.Applied, copied)
	}
	return true
}

// replaced reports whether a value in an annotation has outlived a rotation. current holds the Secret's values.
func (x *inspection) replaced(annotation, key, old string, current map[string]string) bool {
	if x.object.Source.Origin.ValuesWithheld {
		return changedSince(x.object.Meta.ManagedFields, annotation, key)
	}
	cut := annotation == "objectset.rio.cattle.io/applied" && (len(old) == rancherCut || len(old) == rancherCut/4*3)
	return current[key] != old && (!cut || !strings.HasPrefix(current[key], old))
}

func ownsKey(m decode.ManagedFields, key string) bool {
	return m.Fields.Data.Has(key) || m.Fields.StringData.Has(key)
}

// changedSince tells, without values, whether a key has changed or gone since an annotation was written.
//
// Whoever changes a key becomes its manager. But a write of the same value leaves it where it was: after
// `kubectl create secret` and `kubectl apply`, the first still has its keys. So only a manager that wrote later
// counts. Within one second, the one that has the Secret's type made it, and so came first.
func changedSince(managers []decode.ManagedFields, annotation, key string) bool {
	index := slices.IndexFunc(managers, func(m decode.ManagedFields) bool { return m.Fields.Meta.Annotations.Has(annotation) })
	if index < 0 || ownsKey(managers[index], key) {
		return false
	}
	writer := managers[index]
	// A writer whose only key is removed has no data left, so any manager's shows that keys are tracked.
	gone := slices.ContainsFunc(managers, func(m decode.ManagedFields) bool { return m.Fields.Data != nil })
	for _, m := range managers {
		if !ownsKey(m, key) {
			continue
		}
		if m.Time > writer.Time || m.Time == writer.Time && m.Fields.Type == nil {
			return true
		}
		gone = false
	}
	return gone
}
