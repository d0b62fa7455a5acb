package credentials

import (
	"encoding/base64"
	"encoding/binary"
	"iter"
	"regexp"
	"slices"
	"strings"
	"sync"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/collect/credentials/text"
)

// soughtValue is a Secret's value, or a credential in one.
type soughtValue struct {
	value  string
	secret ident.Object
	key    string
	// knownDistinctive is set where the value is known to be distinctive. Telling that is slow, and few values are ever found.
	knownDistinctive bool
}

// A shorter value could stand anywhere by chance.
const anchorSize = 8

var (
	// Secrets also hold values under keys that end like these, which configuration repeats for good reason.
	nonSecretEndings = strings.Fields("user login host port server endpoint region bucket database db name namespace id email url uri type version .crt .pub accesskey access_key access-key")
	common           = regexp.MustCompile(`(?i)^(p[a@]ssw[o0]rd|admin|qwerty|welcome|letmein|secret|test|abc)?[_-]?(1234?5?6?7?8?9?0?|1)?!?$`)
)

func namesNoSecret(key string) bool {
	key = strings.ToLower(key)
	return slices.ContainsFunc(nonSecretEndings, func(ending string) bool { return strings.HasSuffix(key, ending) })
}

func (c *Copies) seek(secret ident.Object, key, shownKey, value string) {
	value = strings.TrimSpace(value)
	var wanted []string
	plain := !strings.ContainsAny(strings.TrimRight(value, "="), "=:<@ \t\n")
	if plain {
		if len(value) < anchorSize || namesNoSecret(key) {
			return
		}
		wanted = append(wanted, value)
	} else {
		wanted = partsOf(key, value)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, part := range wanted {
		c.sought = append(c.sought, &soughtValue{value: part, secret: secret, key: shownKey, knownDistinctive: !plain})
	}
}

// partsOf lists what is worth seeking of a value with spaces or separators: itself, or the credentials in it.
func partsOf(key, value string) []string {
	kind := text.KindOf(value)
	if kind == text.PrivateKey || !namesNoSecret(key) && distinctive(value, kind) {
		return []string{value}
	}
	if kind.Literal() || kind == text.Public {
		return nil
	}
	var parts []string
	for _, v := range text.Entry(key, value) {
		n := len(v.Path)
		if (v.Context != text.Assignment || n > 0 && !namesNoSecret(v.Path[n-1])) && distinctive(v.Text, v.Kind) {
			parts = append(parts, strings.Clone(v.Text))
		}
	}
	return parts
}

func distinctive(value string, kind text.Kind) bool {
	const longName = 20
	switch kind {
	case text.Random, text.Mixed, text.Phrase:
		return len(value) >= anchorSize && !common.MatchString(value)
	case text.PrivateKey:
		return true
	case text.Name, text.Word, text.Term:
		return len(value) >= longName
	default:
		return false
	}
}

// soughtIndex finds values by their anchors, which are their middle bytes.
type soughtIndex struct {
	byAnchor map[[anchorSize]byte]*anchored
	filter   anchorFilter
}

// anchored is the values that share an anchor.
type anchored struct {
	dropCommon sync.Once
	forms      []form
}

// form is a value as it may stand in a text: plain, or in base64.
type form struct {
	text string
	*soughtValue
}

func anchorAt(value string) int { return (len(value) - anchorSize) / 2 }

func indexOf(values []*soughtValue) *soughtIndex {
	index := &soughtIndex{byAnchor: map[[anchorSize]byte]*anchored{}}
	for _, s := range values {
		for _, spelt := range []string{s.value, base64.RawStdEncoding.EncodeToString([]byte(s.value))} {
			anchor := [anchorSize]byte([]byte(spelt[anchorAt(spelt):]))
			if index.byAnchor[anchor] == nil {
				index.byAnchor[anchor] = &anchored{}
				index.filter.add(anchor[:])
			}
			group := index.byAnchor[anchor]
			group.forms = append(group.forms, form{spelt, s})
		}
	}
	return index
}

// in yields the values that stand in a text, each with where it starts.
func (x *soughtIndex) in(content []byte) iter.Seq2[int, *soughtValue] {
	return func(yield func(int, *soughtValue) bool) {
		for i := x.filter.next(content, 0); i >= 0; i = x.filter.next(content, i+1) {
			for _, f := range x.byAnchor[[anchorSize]byte(content[i:])].distinctive() {
				if start := i - anchorAt(f.text); standsAt(content, start, f.text) && !yield(start, f.soughtValue) {
					return
				}
			}
		}
	}
}

// distinctive lists the forms that are worth finding. The group may be nil.
func (a *anchored) distinctive() []form {
	if a == nil {
		return nil
	}
	a.dropCommon.Do(func() {
		a.forms = slices.DeleteFunc(a.forms, func(f form) bool { return !f.knownDistinctive && !distinctive(f.value, text.KindOf(f.value)) })
	})
	return a.forms
}

// anchorFilter passes over most positions of a text by one bit, without a look into a map.
type anchorFilter [1 << filterBits / 64]uint64

const filterBits = 23

func bitOf(anchor []byte) uint64 {
	return binary.LittleEndian.Uint64(anchor) * 0x9e3779b97f4a7c15 >> (64 - filterBits)
}

func (f *anchorFilter) add(anchor []byte) { f[bitOf(anchor)/64] |= 1 << (bitOf(anchor) % 64) }

// next is the first position from some other on at which an anchor may start, or -1.
func (f *anchorFilter) next(content []byte, from int) int {
	for i := from; i+anchorSize <= len(content); i++ {
		if bit := bitOf(content[i:]); f[bit/64]&(1<<(bit%64)) != 0 {
			return i
		}
	}
	return -1
}

// standsAt reports whether a value stands at a position as a whole, and not as a part of a longer word.
func standsAt(content []byte, start int, value string) bool {
	end := start + len(value)
	if start < 0 || end > len(content) || string(content[start:end]) != value {
		return false
	}
	const unmistakable = 16
	inWord := func(i int) bool {
		return i >= 0 && i < len(content) && (content[i]|0x20 >= 'a' && content[i]|0x20 <= 'z' || content[i] >= '0' && content[i] <= '9')
	}
	return len(value) >= unmistakable || !inWord(start-1) && !inWord(end)
}
