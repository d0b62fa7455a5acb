package extract

import (
	"hash/maphash"
	"strings"

	"secret-audit/internal/collect/decode"
	"secret-audit/internal/model/inventory"
)

// mentions holds the signs that a custom resource uses a Secret in a way that no reference shows. An operator may take a
// Secret's name from a field of any name, or derive it from the object's own.
//
// The texts are hashed, since any of them may be a password.
type mentions struct {
	seed maphash.Seed
	// texts holds each text of a body that could be a name, and names the objects' own.
	texts, names map[uint64]bool
}

func newMentions() *mentions {
	return &mentions{seed: maphash.MakeSeed(), texts: map[uint64]bool{}, names: map[uint64]bool{}}
}

// hash takes the empty namespace for an object in none, which may mention a Secret of any.
func (m *mentions) hash(namespace, text string) uint64 {
	return maphash.Comparable(m.seed, [2]string{namespace, text})
}

func (m *mentions) add(o *decode.Object, body mapping) {
	m.names[m.hash(o.ID.Namespace, o.ID.Name)] = true
	m.addTexts(o.ID.Namespace, body)
}

func (m *mentions) addTexts(namespace string, value any) {
	switch v := value.(type) {
	case string:
		if elsewhere, name, isPath := strings.Cut(v, "/"); isPath {
			namespace, v = elsewhere, name
		}
		if isObjectName(v) {
			m.texts[m.hash(namespace, v)] = true
		}
	case []any:
		for _, item := range v {
			m.addTexts(namespace, item)
		}
	case mapping:
		for _, child := range v {
			m.addTexts(namespace, child)
		}
	}
}

// cover reports whether a custom resource holds a Secret's name, or lies beside it and has a name that is a part of the Secret's.
func (m *mentions) cover(secret *inventory.DataObject) bool {
	namespace, name := secret.ID.Namespace, secret.ID.Name
	if len(m.names) == 0 {
		return false
	}
	if m.texts[m.hash(namespace, name)] || m.texts[m.hash("", name)] {
		return true
	}
	isEdge := func(i int) bool { return i < 0 || i == len(name) || name[i] == '-' || name[i] == '.' }
	for start := range len(name) {
		for end := start + 1; isEdge(start-1) && end <= len(name); end++ {
			if isEdge(end) && m.names[m.hash(namespace, name[start:end])] {
				return true
			}
		}
	}
	return false
}
