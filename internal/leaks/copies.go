package leaks

import (
	"hash/maphash"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/klauspost/compress/s2"

	"secret-audit/internal/chunks"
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
	sought  chunks.List[sought]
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
	// vetted is set where the value is known to be distinctive. Telling that is slow, and few values are ever found.
	vetted bool
}

// A shorter value could stand anywhere by chance.
const anchorSize = 8

// NewCopies starts an empty search.
func NewCopies() *Copies {
	return &Copies{seed: maphash.MakeSeed(), texts: map[uint64]*heldText{}, holders: map[Holder]*Holder{}}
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
	plain := !strings.ContainsAny(strings.TrimRight(value, "="), "=:<@ \t\n")
	if plain {
		if len(value) < anchorSize || isOpen(key) {
			return
		}
		wanted = append(wanted, value)
	} else {
		wanted = partsOf(key, value)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, part := range wanted {
		c.sought.Add(sought{value: part, secret: secret, key: shownKey, vetted: !plain})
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
