// Package slab lays out in blocks the things of which a large cluster has many, to spare the garbage collector.
package slab

import "slices"

// List gathers large items without moving them, where appending to a slice would leave four times its final size
// as garbage. See BenchmarkList. The zero value is empty.
type List[T any] struct{ chunks [][]T }

// Add appends an item. The pointer to it stays valid.
func (l *List[T]) Add(item T) *T {
	const most = 1024
	n := len(l.chunks)
	if n == 0 || len(l.chunks[n-1]) == cap(l.chunks[n-1]) {
		l.chunks = append(l.chunks, make([]T, 0, min(most, 8<<min(n, 8))))
	}
	last := &l.chunks[len(l.chunks)-1]
	*last = append(*last, item)
	return &(*last)[len(*last)-1]
}

// Slice copies the items, in order, into a slice with no room to spare. It is nil for none.
func (l *List[T]) Slice() []T { return slices.Clip(slices.Concat(l.chunks...)) }

// Take is Slice for a list that is finished. It leaves the list empty, so that the items are not held twice.
func (l *List[T]) Take() []T {
	items := l.Slice()
	l.chunks = nil
	return items
}

// All yields the items in order.
func (l *List[T]) All(yield func(*T) bool) {
	for _, chunk := range l.chunks {
		for i := range chunk {
			if !yield(&chunk[i]) {
				return
			}
		}
	}
}
