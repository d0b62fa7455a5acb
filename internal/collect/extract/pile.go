package extract

import "slices"

// pile is a list that never moves its items. A slice of a large cluster's Secrets would be copied five times over while it grows.
type pile[T any] struct{ blocks [][]T }

// add gives the place of the item.
func (p *pile[T]) add(item T) *T {
	const mostDoublings = 10
	last := len(p.blocks) - 1
	if last < 0 || len(p.blocks[last]) == cap(p.blocks[last]) {
		last++
		p.blocks = append(p.blocks, make([]T, 0, 1<<min(last, mostDoublings)))
	}
	p.blocks[last] = append(p.blocks[last], item)
	return &p.blocks[last][len(p.blocks[last])-1]
}

// all is a copy of the items.
func (p *pile[T]) all() []T { return slices.Clip(slices.Concat(p.blocks...)) }
