package inventory

import (
	"cmp"
	"iter"
	"slices"

	"secret-audit/internal/ident"
)

type entered interface{ entry() Entry }

// Compare orders entries by object and place.
func (e Entry) Compare(f Entry) int {
	if order := e.ID.Compare(f.ID); order != 0 {
		return order
	}
	return e.Location.Compare(f.Location)
}

// section is one of an Inventory's slices, whatever the type of its items.
type section interface {
	sort()
	each(yield func(Entry) bool) bool
	// overlay replaces the section by a copy without the gone objects and with those of top.
	overlay(top section, gone map[ident.Object]bool)
}

type slice[T entered] struct{ items *[]T }

// sort also gives back the room that appending left over.
func (s slice[T]) sort() {
	if cap(*s.items) > len(*s.items) {
		*s.items = slices.Clip(slices.Clone(*s.items))
	}
	slices.SortStableFunc(*s.items, func(a, b T) int { return a.entry().Compare(b.entry()) })
}

func (s slice[T]) each(yield func(Entry) bool) bool {
	for _, item := range *s.items {
		if !yield(item.entry()) {
			return false
		}
	}
	return true
}

func (s slice[T]) overlay(top section, gone map[ident.Object]bool) {
	added, _ := top.(slice[T])
	kept := slices.DeleteFunc(slices.Clone(*s.items), func(item T) bool { return gone[item.entry().ID] })
	*s.items = slices.Concat(kept, *added.items)
}

func (inv *Inventory) sections() []section {
	return []section{
		slice[Namespace]{&inv.Namespaces}, slice[Node]{&inv.Nodes}, slice[Account]{&inv.Accounts}, slice[Group]{&inv.Groups},
		slice[Role]{&inv.Roles}, slice[Binding]{&inv.Bindings}, slice[Store]{&inv.Secrets}, slice[Store]{&inv.ConfigMaps},
		slice[Workload]{&inv.Workloads}, slice[Volume]{&inv.Volumes}, slice[Claim]{&inv.Claims}, slice[Link]{&inv.Links},
		slice[Reading]{&inv.Readings}, slice[Login]{&inv.Logins},
	}
}

// Sort puts every slice in order.
func (inv *Inventory) Sort() {
	slices.SortFunc(inv.Listings, Listing.compare)
	inv.Resources = slices.Compact(slices.SortedFunc(slices.Values(inv.Resources), func(a, b Resource) int {
		return cmp.Or(cmp.Compare(a.Group, b.Group), cmp.Compare(a.Kind, b.Kind))
	}))
	for _, s := range inv.sections() {
		s.sort()
	}
}

// SortIdentities is Sort for what a list of members or a cloud's export changes. It is safe on a shallow copy.
func (inv *Inventory) SortIdentities() {
	inv.Groups = slices.Clone(inv.Groups)
	inv.Roles = slices.Clone(inv.Roles)
	inv.Bindings = slices.Clone(inv.Bindings)
	for _, s := range []section{slice[Group]{&inv.Groups}, slice[Role]{&inv.Roles}, slice[Binding]{&inv.Bindings}} {
		s.sort()
	}
}

// Entries yields every object that is kept.
func (inv *Inventory) Entries() iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		for _, s := range inv.sections() {
			if !s.each(yield) {
				return
			}
		}
	}
}

// Overlay is the cluster after top is applied to it, and the objects of removed that top lacks are deleted.
// The pods of a workload that is replaced or deleted go with it.
func (inv *Inventory) Overlay(top, removed *Inventory) *Inventory {
	gone := map[ident.Object]bool{}
	for _, side := range []*Inventory{top, removed} {
		for e := range side.Entries() {
			gone[e.ID] = true
		}
	}
	owners := inv.Owners()
	for i := range inv.Workloads {
		if w := &inv.Workloads[i]; gone[owners.Top(w)] {
			gone[w.ID] = true
		}
	}
	merged := *inv
	merged.Objects = top.Objects
	merged.Platform = cmp.Or(inv.Platform, top.Platform)
	merged.Resources = slices.Concat(inv.Resources, top.Resources)
	merged.APIGroups = slices.Compact(slices.Sorted(slices.Values(slices.Concat(inv.APIGroups, top.APIGroups))))
	for i, s := range merged.sections() {
		s.overlay(top.sections()[i], gone)
	}
	merged.Cloud = cmp.Or(top.Cloud, inv.Cloud)
	merged.BindCloud()
	merged.Sort()
	return &merged
}

// Find returns the forms of one object in a sorted slice of an Inventory.
func Find[T entered](items []T, id ident.Object) []T {
	first, _ := slices.BinarySearchFunc(items, id, func(item T, id ident.Object) int { return item.entry().ID.Compare(id) })
	end := first
	for end < len(items) && items[end].entry().ID == id {
		end++
	}
	return items[first:end]
}
