// Package lists has the operations on slices that the standard library lacks.
package lists

import (
	"cmp"
	"fmt"
	"slices"
)

// Map converts each of some items. It never returns nil.
func Map[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// Strings gives the String of each item.
func Strings[T fmt.Stringer](items []T) []string { return Map(items, T.String) }

// Filter copies the items that pass a test.
func Filter[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}

// SplitAt cuts a list before the first item that passes a test. from is nil where none does.
func SplitAt[T any](items []T, test func(T) bool) (before, from []T) {
	first := slices.IndexFunc(items, test)
	if first < 0 {
		return items, nil
	}
	return items[:first:first], items[first:]
}

// GroupBy gathers the items that have the same key. Each group stands where its first item stood.
func GroupBy[Group ~[]T, T any, Key comparable](items []T, keyOf func(T) Key) []Group {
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

// DistinctBy keeps the first of the items that have the same key.
func DistinctBy[T any, Key comparable](items []T, keyOf func(T) Key) []T {
	return Map(GroupBy[[]T](items, keyOf), func(group []T) T { return group[0] })
}

// Distinct keeps the first of the items that are equal.
func Distinct[T comparable](items []T) []T { return DistinctBy(items, func(item T) T { return item }) }

// SortedSet is a sorted copy that has each item once.
func SortedSet[T cmp.Ordered](items []T) []T {
	return slices.Compact(slices.Sorted(slices.Values(items)))
}

// AppendNew appends the items that are not zero, and are not in the list yet.
func AppendNew[T comparable](list []T, items ...T) []T {
	var zero T
	for _, item := range items {
		if item != zero && !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// TrueFirst compares for a sort.
func TrueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}
