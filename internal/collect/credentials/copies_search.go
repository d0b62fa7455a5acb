package credentials

import (
	"bytes"
	"cmp"
	"iter"
	"runtime"
	"slices"
	"sync"

	"secret-audit/internal/api/ident"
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

func (c *Copies) search(found map[Holder][]Copy) {
	index := indexOf(&c.sought)
	texts := c.textsWithValues(index)
	places := c.placesOf(texts)
	var content []byte
	for _, t := range texts {
		content = c.texts.unpack(t, content)
		for start, s := range index.in(content) {
			for _, p := range places[t.hash] {
				p.record(found, s, content[:start])
			}
		}
	}
}

// textsWithValues goes through all texts, on all processors. Few have a value.
func (c *Copies) textsWithValues(index *soughtIndex) []packedText {
	if len(index.byAnchor) == 0 {
		return nil
	}
	shares := slices.Collect(slices.Chunk(c.texts.all, len(c.texts.all)/runtime.GOMAXPROCS(0)+1))
	var workers sync.WaitGroup
	for i, share := range shares {
		workers.Go(func() {
			var content []byte
			shares[i] = slices.DeleteFunc(slices.Clone(share), func(t packedText) bool {
				content = c.texts.unpack(t, content)
				for range index.in(content) {
					return false
				}
				return true
			})
		})
	}
	workers.Wait()
	return slices.Concat(shares...)
}

// placed is one of a holding's places.
type placed struct {
	*holding
	index int
}

// placesOf lists where some texts stand, by their hash. Of the forms of one holder that have a text in one field, it takes the first.
func (c *Copies) placesOf(texts []packedText) map[uint64]map[holderField]placed {
	places := map[uint64]map[holderField]placed{}
	for _, t := range texts {
		places[t.hash] = map[holderField]placed{}
	}
	for h := range c.holdings.All {
		for i, p := range h.places {
			if places[p.text] == nil {
				continue
			}
			key := holderField{h.Holder, *p.field}
			if first, known := places[p.text][key]; !known || h.at.Compare(first.at) < 0 {
				places[p.text][key] = placed{h, i}
			}
		}
	}
	return places
}

type holderField struct {
	Holder
	field string
}

func (p placed) record(found map[Holder][]Copy, s *sought, before []byte) {
	// One value may lie in thousands of Secrets, and stand many times in a text.
	const mostPerHolder = 200
	if p.ID == s.secret || len(found[p.Holder]) >= mostPerHolder && p.ID.Namespace != s.secret.Namespace {
		return
	}
	at := p.at
	if p.authored != nil && p.authored.locator != nil {
		at = p.authored.locator.Locate(p.authored.paths[p.index], 1+bytes.Count(before, []byte("\n")))
	}
	found[p.Holder] = append(found[p.Holder], Copy{Field: *p.places[p.index].field, Secret: s.secret, Key: s.key, Location: at, mark: markOf(s.value)})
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
