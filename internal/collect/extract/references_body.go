package extract

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/collect/decode"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/source"
)

// mapping is a JSON object of a kind whose fields are not known.
type mapping = map[string]any

// field is a place in an object's body.
type field struct {
	path source.Path
	// pattern is the path as a row writes it.
	pattern string
	// key is the nearest key, and parent the mapping that has it.
	key    string
	parent mapping
}

func (r *references) body() {
	root, err := decode.Fields[mapping](r.object.Source)
	if err != nil {
		return // The object has been decoded, so it is a mapping.
	}
	r.root = *root
	delete(*root, "metadata")
	delete(*root, "status")
	r.walk(field{}, *root)
}

func (r *references) walk(at field, value any) {
	if at.key != "" && r.take(at, value) {
		return
	}
	switch v := value.(type) {
	case []any:
		for i, item := range v {
			r.walk(field{at.path.To(strconv.Itoa(i)), at.pattern + "[]", at.key, at.parent}, item)
		}
	case mapping:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			r.walk(field{at.path.To(key), strings.TrimPrefix(at.pattern+"."+key, "."), key, v}, v[key])
		}
	}
}

// take records a value if it is a reference, and reports whether there is no more to find below it.
func (r *references) take(at field, value any) bool {
	ref, named := r.referenceAt(at, value)
	if ref.How == kinds.NoSecret {
		return true
	}
	how := cmp.Or(ref.How, inventory.HowReference)
	elsewhere := ""
	if ref.AnyNamespace {
		elsewhere = ident.Any
	}
	switch v := value.(type) {
	case string:
		if named {
			r.add(&r.sure, how, cmp.Or(namespaceBeside(at), elsewhere), v, at.path)
		} else {
			r.guess(at.key, v, at.path)
		}
	case mapping:
		if named && isKind(v, kinds.Secret, "") {
			r.add(&r.sure, how, cmp.Or(text(v, "namespace"), elsewhere), text(v, "name"), at.path)
		} else if text(v, "value") != "" {
			r.guess(text(v, "name"), text(v, "value"), at.path)
		}
	}
	return false
}

// referenceAt says whether and how a field names a Secret, by the kind's row or else by its shape.
func (r *references) referenceAt(at field, value any) (kinds.Reference, bool) {
	for _, ref := range r.object.Row.Secrets {
		if ref.Path == at.pattern {
			// What a field names may be said beside it: {kind: ConfigMap, clone: {name: db}}.
			aboutSecret := len(at.path) == 1 || isKind(at.parent, kinds.Secret, "")
			return ref, aboutSecret && r.holds(ref)
		}
	}
	switch v := value.(type) {
	case string:
		return kinds.Reference{}, nameField.MatchString(at.key)
	case mapping:
		if text(v, "name") != "" && producingField.MatchString(at.key) {
			return kinds.Reference{How: inventory.HowProduces}, true
		}
		return kinds.Reference{}, text(v, "name") != "" && namesSecret(at, v)
	}
	return kinds.Reference{}, false
}

// holds reports whether the object meets the conditions of a row's reference.
func (r *references) holds(ref kinds.Reference) bool {
	return (ref.If == "" || r.isSet(ref.If)) && !slices.ContainsFunc(ref.Unless, r.isSet)
}

// isSet reports whether the body has a value at a path that passes through no list.
func (r *references) isSet(path string) bool {
	var value any = r.root
	for key := range strings.SplitSeq(path, ".") {
		parent, _ := value.(mapping)
		value = parent[key]
	}
	return value != nil && value != ""
}

func namesSecret(at field, m mapping) bool {
	// A volume has a name of its own beside the Secret's.
	if m["secretName"] != nil || m["secretRef"] != nil {
		return false
	}
	if isKind(m, kinds.Secret) || mappingField.MatchString(at.key) {
		return true
	}
	selector := text(m, "key") != "" && !strings.Contains(strings.ToLower(at.pattern), "configmap")
	for key := range m {
		selector = selector && slices.Contains([]string{"name", "key", "namespace", "optional"}, key)
	}
	return selector
}

func text(m mapping, key string) string {
	value, _ := m[key].(string)
	return value
}

// isKind reports whether what a mapping says it refers to is one of some kinds.
func isKind(m mapping, wanted ...string) bool {
	said := text(m, "kind")
	if given := text(m, "type"); said == "" && (given == kinds.Secret || given == kinds.ConfigMap) {
		said = given
	}
	return slices.Contains(wanted, said)
}

// namespaceBeside finds secretNamespace beside secretName, x-secret-namespace beside x-secret-name, or else namespace.
func namespaceBeside(at field) string {
	return cmp.Or(text(at.parent, at.key+"space"), text(at.parent, "namespace"))
}
