package credentials

import (
	"encoding/base64"
	"encoding/binary"
	"iter"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/collect/credentials/text"
	"secret-audit/internal/util/cache"
	"secret-audit/internal/util/redact"
)

// soughtValue is a Secret's value, or a credential in one.
type soughtValue struct {
	value  string
	secret ident.Object
	// name is the Secret's key as written, and key as it may be shown.
	name, key string
	// part describes a value that was taken from a longer text. For any other it is nil: describing is slow, and few values are ever found.
	part *text.Value
}

// anchorSize is the length of the shortest value that is sought, since a shorter one could stand anywhere by chance.
const anchorSize = 8

var commonPassword = regexp.MustCompile(`(?i)^(p[a@]ssw[o0]rd|admin|qwerty|welcome|letmein|secret|test|abc)?[_-]?(1234?5?6?7?8?9?0?|1)?!?$`)

func (c *Copies) seek(secret ident.Object, key, shownKey, value string) {
	value = strings.TrimSpace(value)
	if len(value) < anchorSize {
		return
	}
	var wanted []*soughtValue
	if isPlain := !strings.ContainsAny(strings.TrimRight(value, "="), "=:<@ \t\n"); isPlain {
		wanted = append(wanted, &soughtValue{value: value, secret: secret, name: key, key: shownKey})
	} else {
		for _, part := range partsOf(key, value) {
			wanted = append(wanted, &soughtValue{value: part.Text, secret: secret, name: key, key: shownKey, part: &part})
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.sought = append(c.sought, wanted...)
}

// partsOf lists what is worth seeking of a value with spaces or separators: itself, or the credentials in it.
func partsOf(key, value string) []text.Value {
	switch kind := text.KindOf(value); kind {
	case text.Public:
		return nil
	case text.PrivateKey:
		return []text.Value{{Text: value, Kind: kind}}
	default:
		return slices.DeleteFunc(secretValues(key, value), func(v text.Value) bool { return !distinctive(v.Text, v.Kind) })
	}
}

// Judge says whether a candidate is a credential. It is called from several goroutines.
type Judge func(*Candidate) (bool, error)

// isCredential asks the judge about the value as it would be asked about the Secret's manifest.
func (s *soughtValue) isCredential(judge Judge) (bool, error) {
	var values []text.Value
	if s.part != nil {
		values = append(values, *s.part)
	} else {
		values = secretValues(s.name, s.value)
	}
	at := textField{area: InSecret, name: s.name, entry: s.key}
	for _, v := range values {
		if !distinctive(v.Text, v.Kind) {
			continue
		}
		if isOne, err := judge(new(at.candidate(v))); isOne || err != nil {
			return isOne, err
		}
	}
	return false, nil
}

// distinctive reports whether a value is unlikely to stand in another object by chance.
func distinctive(value string, kind text.Kind) bool {
	const longName = 20
	switch kind {
	case text.Random, text.Mixed, text.Phrase:
		// A product's name, such as k8ssandra, has a digit and is a word all the same.
		isWord := !strings.ContainsAny(value, "-_. ") && redact.IsName(value)
		return len(value) >= longName || len(value) >= anchorSize && !isWord && !commonPassword.MatchString(value)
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
	judge    Judge
	// judged holds recent answers by key and value, since one value may lie in thousands of Secrets.
	judged  cache.Results[[2]string, bool]
	failure atomic.Pointer[error]
}

// anchored is the values that share an anchor.
type anchored struct {
	dropHarmless sync.Once
	forms        []form
}

// form is a value as it may stand in a text: plain, or in base64.
type form struct {
	text string
	*soughtValue
}

func anchorAt(value string) int { return (len(value) - anchorSize) / 2 }

func indexOf(values []*soughtValue, judge Judge) *soughtIndex {
	index := &soughtIndex{byAnchor: map[[anchorSize]byte]*anchored{}, judge: judge}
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
			for _, f := range x.credentialsIn(x.byAnchor[[anchorSize]byte(content[i:])]) {
				if start := i - anchorAt(f.text); standsAt(content, start, f.text) && !yield(start, f.soughtValue) {
					return
				}
			}
		}
	}
}

// credentialsIn lists the forms of a group that are worth finding. The group may be nil.
func (x *soughtIndex) credentialsIn(group *anchored) []form {
	if group == nil {
		return nil
	}
	group.dropHarmless.Do(func() {
		group.forms = slices.DeleteFunc(group.forms, func(f form) bool { return !x.isCredential(f.soughtValue) })
	})
	return group.forms
}

func (x *soughtIndex) isCredential(s *soughtValue) bool {
	ask := func() bool {
		isOne, err := s.isCredential(x.judge)
		if err != nil {
			x.failure.Store(&err)
		}
		return isOne
	}
	if s.part != nil {
		return ask() // The answer also turns on the keys within the text.
	}
	return x.judged.Of([2]string{s.name, s.value}, ask)
}

// anchorFilter passes over most positions of a text by one bit, without a look into a map.
type anchorFilter [1 << filterBits / 64]uint64

const filterBits = 23

func bitOf(anchor []byte) uint64 {
	return binary.LittleEndian.Uint64(anchor) * 0x9e3779b97f4a7c15 >> (64 - filterBits)
}

func (f *anchorFilter) add(anchor []byte) { f[bitOf(anchor)/64] |= 1 << (bitOf(anchor) % 64) }

// next is the first position, at or after from, at which an anchor may start. It is -1 where there is none.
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
