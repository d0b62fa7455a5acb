package credentials

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"secret-audit/internal/collect/credentials/text"
	"secret-audit/internal/collect/decode"
)

const openShiftToken = "openshift.io/token-secret.value"

// applied records an annotation of a Secret that holds a copy of it, and is false for any other.
func (x *inspection) applied(at spot, content string) bool {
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
	case json.Unmarshal([]byte(content), &was, tolerant) != nil || len(was.Data)+len(was.StringData) == 0:
		return false
	}
	old := plainValues(&was)
	replaced := x.replaced(at.name)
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
		if at.name != openShiftToken && replaced(key, old[key]) {
			copied.Replaced = append(copied.Replaced, shown)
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
	never := func(string, string) bool { return false }
	if x.encrypted() {
		return never
	}
	if !x.object.Source.Origin.ValuesWithheld {
		now := plainValues(x.object.Data)
		return func(key, old string) bool {
			cut := annotation == "objectset.rio.cattle.io/applied" && (len(old) == rancherCut || len(old) == rancherCut/4*3)
			return now[key] != old && (!cut || !strings.HasPrefix(now[key], old))
		}
	}
	managed, err := decode.Fields[struct {
		Meta struct {
			Managers []manager `json:"managedFields"`
		} `json:"metadata"`
	}](x.object.Source)
	if err != nil {
		return never
	}
	return func(key, _ string) bool { return changedSince(managed.Meta.Managers, annotation, key) }
}

// manager is an entry of a Secret's managedFields.
type manager struct {
	// Time is in UTC and to the second, so that it sorts as text.
	Time   string `json:"time"`
	Fields struct {
		Data       fieldSet `json:"f:data"`
		StringData fieldSet `json:"f:stringData"`
		Type       fieldSet `json:"f:type"`
		Meta       struct {
			Annotations fieldSet `json:"f:annotations"`
		} `json:"f:metadata"`
	} `json:"fieldsV1"`
}

type fieldSet map[string]struct{}

func (f fieldSet) has(name string) bool {
	_, found := f["f:"+name]
	return found
}

func (m *manager) owns(key string) bool {
	return m.Fields.Data.has(key) || m.Fields.StringData.has(key)
}

// changedSince tells, without values, whether a key has changed or gone since an annotation was written.
//
// Whoever changes a key becomes its manager. But a write of the same value leaves it where it was: after
// `kubectl create secret` and `kubectl apply`, the first still has its keys. So only a manager that wrote later
// counts. Within one second, the one that has the Secret's type made it, and so came first.
func changedSince(managers []manager, annotation, key string) bool {
	index := slices.IndexFunc(managers, func(m manager) bool { return m.Fields.Meta.Annotations.has(annotation) })
	if index < 0 || managers[index].owns(key) {
		return false
	}
	writer := managers[index]
	// A writer whose only key is removed has no data left, so any manager's shows that keys are tracked.
	gone := slices.ContainsFunc(managers, func(m manager) bool { return m.Fields.Data != nil })
	for _, m := range managers {
		if !m.owns(key) {
			continue
		}
		if m.Time > writer.Time || m.Time == writer.Time && m.Fields.Type == nil {
			return true
		}
		gone = false
	}
	return gone
}
