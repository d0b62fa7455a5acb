// Package slab lays out in blocks the things of which a large cluster has many, to spare the garbage collector.
package slab

import "slices"

// Slab keeps together small things that live long. Go's garbage collector never moves an object, so left among
// garbage each would hold on to a whole page of it. The zero value is empty.
type Slab[T any] struct{ block []T }

// Add gives a copy of an item.
func (s *Slab[T]) Add(item T) *T { return &s.AddAll([]T{item})[0] }

// AddAll gives a copy of some items, with no room to append into. It is nil for none.
func (s *Slab[T]) AddAll(items []T) []T {
	const most = 4096
	switch {
	case len(items) == 0:
		return nil
	case len(items) > most/16: // They would waste the rest of a block.
		return slices.Clip(slices.Clone(items))
	case len(s.block)+len(items) > cap(s.block):
		s.block = make([]T, 0, max(len(items), min(most, 2*cap(s.block)+16)))
	}
	from := len(s.block)
	s.block = append(s.block, items...)
	return slices.Clip(s.block[from:])
}
