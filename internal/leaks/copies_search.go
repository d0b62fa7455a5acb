package leaks

import (
	"cmp"
	"encoding/base64"
	"encoding/binary"
	"iter"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/klauspost/compress/s2"

	"secret-audit/internal/chunks"
	"secret-audit/internal/ident"
	"secret-audit/internal/leaks/text"
)

// Found yields each holder's copies, in order.
func (c *Copies) Found() iter.Seq2[Holder, []Copy] {
	found := map[Holder][]Copy{}
	c.search(found)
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

// search goes through the texts on all processors.
func (c *Copies) search(found map[Holder][]Copy) {
	index := indexOf(&c.sought)
	if len(index.byAnchor) == 0 {
		return
	}
	texts := slices.Collect(maps.Values(c.texts))
	var workers sync.WaitGroup
	for share := range slices.Chunk(texts, len(texts)/runtime.GOMAXPROCS(0)+1) {
		workers.Go(func() {
			var content []byte
			for _, held := range share {
				content, _ = s2.Decode(content[:cap(content)], held.packed) // It was packed by hold.
				index.find(content, func(s *sought, start int) {
					c.mu.Lock()
					defer c.mu.Unlock()
					held.record(found, s, content[:start])
				})
			}
		})
	}
	workers.Wait()
}

// soughtIndex finds values by their anchors, which are their middle bytes.
type soughtIndex struct {
	byAnchor map[[anchorSize]byte]*anchored
	filter   anchorFilter
}

// anchored is the values that share an anchor.
type anchored struct {
	vet   sync.Once
	forms []form
}

// form is a value as it may stand in a text: plain, or in base64.
type form struct {
	text string
	*sought
}

func anchorAt(value string) int { return (len(value) - anchorSize) / 2 }

func indexOf(values *chunks.List[sought]) *soughtIndex {
	index := &soughtIndex{byAnchor: map[[anchorSize]byte]*anchored{}}
	for s := range values.All {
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

func (x *soughtIndex) find(content []byte, hit func(s *sought, start int)) {
	for i := 0; i+anchorSize <= len(content); i++ {
		if !x.filter.mayHave(content[i:]) {
			continue
		}
		for _, f := range x.byAnchor[[anchorSize]byte(content[i:])].distinctive() {
			if start := i - anchorAt(f.text); standsAt(content, start, f.text) {
				hit(f.sought, start)
			}
		}
	}
}

// distinctive lists the forms that are worth finding. The group may be nil.
func (a *anchored) distinctive() []form {
	if a == nil {
		return nil
	}
	a.vet.Do(func() {
		a.forms = slices.DeleteFunc(a.forms, func(f form) bool { return !f.vetted && !distinctive(f.value, text.KindOf(f.value)) })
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

func (f *anchorFilter) mayHave(anchor []byte) bool {
	return f[bitOf(anchor)/64]&(1<<(bitOf(anchor)%64)) != 0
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

func (h *heldText) record(found map[Holder][]Copy, s *sought, before []byte) {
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
		found[*p.holder] = append(found[*p.holder], Copy{Field: p.field, Secret: s.secret, Key: s.key, Location: at, mark: markOf(s.value)})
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
