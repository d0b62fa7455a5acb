package report

import (
	"fmt"
	"slices"
)

// mapped converts each of some items.
func mapped[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

func stringsOf[T fmt.Stringer](items []T) []string { return mapped(items, T.String) }

// groupBy gathers the items that have the same key. Each group stands where its first item stood.
func groupBy[Group ~[]T, T any, Key comparable](items []T, keyOf func(T) Key) []Group {
	var groups []Group
	places := map[Key]int{}
	for _, item := range items {
		key := keyOf(item)
		if _, known := places[key]; !known {
			places[key] = len(groups)
			groups = append(groups, nil)
		}
		groups[places[key]] = append(groups[places[key]], item)
	}
	return groups
}

// distinctBy keeps the first of the items that have the same key.
func distinctBy[T any, Key comparable](items []T, keyOf func(T) Key) []T {
	return mapped(groupBy[[]T](items, keyOf), func(group []T) T { return group[0] })
}

func distinct[T comparable](items []T) []T { return distinctBy(items, func(item T) T { return item }) }

// filtered copies the items that pass a test.
func filtered[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}

// trueFirst compares for a sort.
func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}
