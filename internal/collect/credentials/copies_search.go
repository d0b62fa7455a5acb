package credentials

import (
	"bytes"
	"cmp"
	"runtime"
	"slices"
	"sync"

	"secret-audit/internal/api/ident"
)

// Found gives each holder's copies, in order. Only the values that the judge takes for credentials count.
func (c *Copies) Found(judge Judge) (map[Holder][]Copy, error) {
	found := map[Holder][]Copy{}
	index := indexOf(c.sought, judge)
	texts := c.textsWithValues(index)
	places := c.fieldsWith(texts)
	var content []byte
	for _, t := range texts {
		content = c.texts.unpack(t, content)
		for start, s := range index.in(content) {
			for _, p := range places[t.hash] {
				p.record(found, s, content[:start])
			}
		}
	}
	for _, copies := range found {
		slices.SortFunc(copies, func(a, b Copy) int {
			return cmp.Or(cmp.Compare(a.Field, b.Field), a.Secret.Compare(b.Secret), cmp.Compare(a.Key, b.Key), a.Location.Compare(b.Location))
		})
	}
	if err := index.failure.Load(); err != nil {
		return nil, *err
	}
	return found, nil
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

// heldAt is one of a holder's texts.
type heldAt struct {
	*holderTexts
	index int
}

// fieldsWith lists where some texts stand, by their hash. Where the input defines a holder twice, the first definition counts.
func (c *Copies) fieldsWith(texts []packedText) map[uint64]map[holderField]heldAt {
	places := map[uint64]map[holderField]heldAt{}
	for _, t := range texts {
		places[t.hash] = map[holderField]heldAt{}
	}
	for _, h := range c.holders {
		for i, p := range h.places {
			if places[p.text] == nil {
				continue
			}
			key := holderField{h.Holder, *p.field}
			if first, known := places[p.text][key]; !known || h.at.Compare(first.at) < 0 {
				places[p.text][key] = heldAt{h, i}
			}
		}
	}
	return places
}

type holderField struct {
	Holder
	field string
}

func (p heldAt) record(found map[Holder][]Copy, s *soughtValue, before []byte) {
	// One value may lie in thousands of Secrets, and stand many times in a text.
	const mostPerHolder = 200
	if p.ID == s.secret || len(found[p.Holder]) >= mostPerHolder && p.ID.Namespace != s.secret.Namespace {
		return
	}
	at := p.at
	if p.sourceFile != nil && p.sourceFile.locator != nil {
		at = p.sourceFile.locator.Locate(p.sourceFile.paths[p.index], 1+bytes.Count(before, []byte("\n")))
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
