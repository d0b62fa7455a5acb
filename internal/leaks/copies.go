package leaks

import (
	"cmp"
	"encoding/base64"
	"encoding/binary"
	"hash/maphash"
	"iter"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/klauspost/compress/s2"

	"secret-audit/internal/ident"
	"secret-audit/internal/kinds"
	"secret-audit/internal/kube"
	"secret-audit/internal/leaks/text"
	"secret-audit/internal/source"
)

// Copies finds the values of Secrets in other objects. Objects come in any order, so it keeps each
// distinct text, in memory only, until all have been read. It is safe for concurrent use.
type Copies struct {
	mu      sync.Mutex
	seed    maphash.Seed
	texts   map[uint64]*heldText
	holders map[Holder]*Holder
	// sought maps the middle bytes of each value to the values.
	sought map[[anchorSize]byte][]sought
	// plain and packed are room for hold.
	plain, packed []byte
}

// Holder is an object with texts. The pods of one owner are one Holder, which has that owner's ID.
type Holder struct {
	ID, Owner ident.Object
}

type heldText struct {
	packed []byte
	places []heldPlace
}

type heldPlace struct {
	holder *Holder
	field  string
	at     ident.Location
	// A file that a person wrote is small enough to keep, and worth the exact line.
	locator source.Locator
	path    source.Path
}

type sought struct {
	value  string
	secret ident.Object
	key    string
	mark   uint64
	// unvetted is the plain value, until it is known to be distinctive. Telling that is slow, and few values are ever found.
	unvetted string
}

// A shorter value could stand anywhere by chance.
const anchorSize = 8

// NewCopies starts an empty search.
func NewCopies() *Copies {
	return &Copies{seed: maphash.MakeSeed(), texts: map[uint64]*heldText{}, holders: map[Holder]*Holder{}, sought: map[[anchorSize]byte][]sought{}}
}

func (c *Copies) hold(o *kube.Object, at spot, content string) {
	if len(content) < anchorSize {
		return
	}
	holder := Holder{ID: o.ID}
	holder.Owner, _ = o.Controller()
	if o.Type.Core(kinds.Pod) && holder.Owner.Name != "" && holder.Owner.Kind != kinds.Node {
		holder.ID = holder.Owner
	}
	place, sum := heldPlace{field: at.field, at: o.Locate()}, maphash.String(c.seed, content)
	if !o.Observed() {
		place.locator = o.Source.Origin.Locator
		place.path = at.path
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	place.holder = c.holders[holder]
	if place.holder == nil {
		place.holder = new(holder)
		c.holders[holder] = place.holder
	}
	held := c.texts[sum]
	if held == nil {
		c.plain = append(c.plain[:0], content...)
		c.packed = s2.Encode(c.packed[:cap(c.packed)], c.plain)
		held = &heldText{packed: slices.Clone(c.packed)}
		c.texts[sum] = held
	}
	const recent = 8 // The pods of one owner come together.
	for i := max(0, len(held.places)-recent); i < len(held.places); i++ {
		p := &held.places[i]
		if p.holder == place.holder && p.field == place.field {
			if place.at.Compare(p.at) < 0 {
				*p = place
			}
			return
		}
	}
	held.places = append(held.places, place)
}

var (
	// Secrets also hold values under keys that end like these, which configuration repeats for good reason.
	openEndings = strings.Fields("user login host port server endpoint region bucket database db name namespace id email url uri type version .crt .pub accesskey access_key access-key")
	common      = regexp.MustCompile(`(?i)^(p[a@]ssw[o0]rd|admin|qwerty|welcome|letmein|secret|test|abc)?[_-]?(1234?5?6?7?8?9?0?|1)?!?$`)
)

func isOpen(key string) bool {
	key = strings.ToLower(key)
	return slices.ContainsFunc(openEndings, func(ending string) bool { return strings.HasSuffix(key, ending) })
}

func (c *Copies) seek(secret ident.Object, key, shownKey, value string) {
	value = strings.TrimSpace(value)
	var wanted []string
	unvetted := ""
	if !strings.ContainsAny(strings.TrimRight(value, "="), "=:<@ \t\n") {
		if len(value) < anchorSize || isOpen(key) {
			return
		}
		wanted = append(wanted, value)
		unvetted = value
	} else {
		wanted = partsOf(key, value)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, plain := range wanted {
		for _, form := range []string{plain, base64.RawStdEncoding.EncodeToString([]byte(plain))} {
			anchor := [anchorSize]byte([]byte(form[anchorAt(form):]))
			c.sought[anchor] = append(c.sought[anchor], sought{value: form, secret: secret, key: shownKey, mark: markOf(plain), unvetted: unvetted})
		}
	}
}

// partsOf lists what is worth seeking of a value with spaces or separators: itself, or the credentials in it.
func partsOf(key, value string) []string {
	kind := text.KindOf(value)
	if kind == text.PrivateKey || !isOpen(key) && distinctive(value, kind) {
		return []string{value}
	}
	if kind.Literal() || kind == text.Public {
		return nil
	}
	var parts []string
	for _, v := range text.Entry(key, value) {
		n := len(v.Path)
		if (v.Context != text.Assignment || n > 0 && !isOpen(v.Path[n-1])) && distinctive(v.Text, v.Kind) {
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

func anchorAt(value string) int { return (len(value) - anchorSize) / 2 }

// Found yields each holder's copies, in order.
func (c *Copies) Found() iter.Seq2[Holder, []Copy] {
	found := map[Holder][]Copy{}
	// Most positions are passed over by one bit, without a look into the map.
	const bits = 23
	filter := make([]uint64, 1<<bits/64)
	bit := func(anchor []byte) uint64 {
		return binary.LittleEndian.Uint64(anchor) * 0x9e3779b97f4a7c15 >> (64 - bits)
	}
	for anchor := range c.sought {
		filter[bit(anchor[:])/64] |= 1 << (bit(anchor[:]) % 64)
	}
	var buffer []byte
	for _, held := range c.texts {
		if len(c.sought) == 0 {
			break
		}
		buffer, _ = s2.Decode(buffer[:cap(buffer)], held.packed) // It was packed above.
		for i := 0; i+anchorSize <= len(buffer); i++ {
			b := bit(buffer[i:])
			if filter[b/64]&(1<<(b%64)) == 0 {
				continue
			}
			for _, s := range c.vetted([anchorSize]byte(buffer[i:])) {
				start := i - anchorAt(s.value)
				if standsAt(buffer, start, s.value) {
					held.record(found, s, buffer[:start])
				}
			}
		}
	}
	return func(yield func(Holder, []Copy) bool) {
		for holder, copies := range found {
			slices.SortFunc(copies, func(a, b Copy) int {
				return cmp.Or(cmp.Compare(a.Field, b.Field), a.Secret.Compare(b.Secret), cmp.Compare(a.Key, b.Key), a.Location.Compare(b.Location))
			})
			if !yield(holder, copies) {
				return
			}
		}
	}
}

// vetted lists the distinctive values that have an anchor.
func (c *Copies) vetted(anchor [anchorSize]byte) []sought {
	all := c.sought[anchor]
	kept := all[:0]
	for _, s := range all {
		if s.unvetted == "" || distinctive(s.unvetted, text.KindOf(s.unvetted)) {
			s.unvetted = ""
			kept = append(kept, s)
		}
	}
	if len(kept) < len(all) {
		c.sought[anchor] = kept
	}
	return kept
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

func (h *heldText) record(found map[Holder][]Copy, s sought, before []byte) {
	// One value may lie in thousands of Secrets, and stand many times in a text.
	const mostPerHolder = 200
	for _, p := range h.places {
		if p.holder.ID == s.secret || len(found[*p.holder]) >= mostPerHolder && p.holder.ID.Namespace != s.secret.Namespace {
			continue
		}
		at := p.at
		if p.locator != nil {
			at = p.locator.Locate(p.path, 1+strings.Count(string(before), "\n"))
		}
		found[*p.holder] = append(found[*p.holder], Copy{Field: p.field, Secret: s.secret, Key: s.key, Location: at, mark: s.mark})
	}
}

// CopiedInto lists the Secrets whose values stand in a field.
func (f *Facts) CopiedInto(field string) []ident.Scope {
	var secrets []ident.Scope
	for _, c := range f.Copies {
		if c.Field == field {
			secrets = append(secrets, ident.Scope{Namespace: c.Secret.Namespace, Name: c.Secret.Name})
		}
	}
	slices.SortFunc(secrets, ident.Scope.Compare)
	return slices.Compact(secrets)
}
