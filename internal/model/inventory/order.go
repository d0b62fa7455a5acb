package inventory

import (
	"cmp"
	"iter"
	"slices"
	"sort"
	"sync"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/util/lists"
)

// entered points at an item. Items are large, and are compared where they lie.
type entered[T any] interface {
	*T
	entry() *Entry
}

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

type slice[T any, P entered[T]] struct{ items *[]T }

func sectionOf[T any, P entered[T]](items *[]T) section { return slice[T, P]{items} }

func (s slice[T, P]) entry(i int) *Entry { return P(&(*s.items)[i]).entry() }

func (s slice[T, P]) Len() int           { return len(*s.items) }
func (s slice[T, P]) Less(i, j int) bool { return s.entry(i).Compare(*s.entry(j)) < 0 }
func (s slice[T, P]) Swap(i, j int)      { (*s.items)[i], (*s.items)[j] = (*s.items)[j], (*s.items)[i] }

// sort also gives back the room that appending left over.
func (s slice[T, P]) sort() {
	if cap(*s.items) > len(*s.items) {
		*s.items = slices.Clip(slices.Clone(*s.items))
	}
	sort.Stable(s)
}

func (s slice[T, P]) each(yield func(Entry) bool) bool {
	for i := range *s.items {
		if !yield(*s.entry(i)) {
			return false
		}
	}
	return true
}

func (s slice[T, P]) overlay(top section, gone map[ident.Object]bool) {
	added, _ := top.(slice[T, P])
	kept := slices.DeleteFunc(slices.Clone(*s.items), func(item T) bool { return gone[P(&item).entry().ID] })
	*s.items = slices.Concat(kept, *added.items)
}

func (inv *Inventory) sections() []section {
	return []section{
		sectionOf(&inv.Namespaces), sectionOf(&inv.Nodes), sectionOf(&inv.Accounts), sectionOf(&inv.Groups),
		sectionOf(&inv.Roles), sectionOf(&inv.Bindings), sectionOf(&inv.Secrets), sectionOf(&inv.ConfigMaps),
		sectionOf(&inv.Workloads), sectionOf(&inv.Volumes), sectionOf(&inv.Claims), sectionOf(&inv.Links),
		sectionOf(&inv.Readings), sectionOf(&inv.Logins), sectionOf(&inv.Policies), sectionOf(&inv.PolicyBindings),
	}
}

// Sort puts every slice in order.
func (inv *Inventory) Sort() {
	inv.ClusterIDs = distinctClusters(inv.ClusterIDs)
	slices.SortFunc(inv.Listings, Listing.compare)
	inv.Resources = mergeResources(inv.Resources)
	inv.Sampled = mergeResources(inv.Sampled)
	var sorting sync.WaitGroup
	for _, s := range inv.sections() {
		sorting.Go(s.sort)
	}
	sorting.Wait()
}

// SortIdentities is Sort for what a list of members or a cloud's export changes. It is safe on a shallow copy.
func (inv *Inventory) SortIdentities() {
	inv.Groups = slices.Clone(inv.Groups)
	inv.Roles = slices.Clone(inv.Roles)
	inv.Bindings = slices.Clone(inv.Bindings)
	for _, s := range []section{sectionOf(&inv.Groups), sectionOf(&inv.Roles), sectionOf(&inv.Bindings)} {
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

// ObjectsOf holds the ID of every object that some inventories keep.
func ObjectsOf(inventories ...*Inventory) map[ident.Object]bool {
	ids := map[ident.Object]bool{}
	for _, inv := range inventories {
		for e := range inv.Entries() {
			ids[e.ID] = true
		}
	}
	return ids
}

// Overlay is the cluster after top is applied to it, and the objects of removed that top lacks are deleted.
// The pods of a workload that is replaced or deleted go with it.
func (inv *Inventory) Overlay(top, removed *Inventory) *Inventory {
	gone := ObjectsOf(top, removed)
	for i := range inv.Workloads {
		if w := &inv.Workloads[i]; gone[inv.TopOwner(w)] {
			gone[w.ID] = true
		}
	}
	merged := *inv
	merged.Objects = top.Objects
	merged.Platform = cmp.Or(inv.Platform, top.Platform)
	merged.ClusterIDs = slices.Concat(inv.ClusterIDs, top.ClusterIDs)
	merged.Resources = slices.Concat(inv.Resources, top.Resources)
	merged.Sampled = slices.Concat(inv.Sampled, top.Sampled)
	merged.APIGroups = lists.SortedSet(slices.Concat(inv.APIGroups, top.APIGroups))
	for i, s := range merged.sections() {
		s.overlay(top.sections()[i], gone)
	}
	merged.Cloud = cmp.Or(top.Cloud, inv.Cloud)
	merged.BindCloud()
	merged.Sort()
	return &merged
}

// Find returns the forms of one object in a sorted slice of an Inventory.
func Find[T any, P entered[T]](items []T, id ident.Object) []T {
	first := sort.Search(len(items), func(i int) bool { return P(&items[i]).entry().ID.Compare(id) >= 0 })
	end := first
	for end < len(items) && P(&items[end]).entry().ID == id {
		end++
	}
	return items[first:end]
}

// InNamespace returns the part of a sorted slice of an Inventory that lies in a namespace.
func InNamespace[T any, P entered[T]](items []T, namespace string) []T {
	first := sort.Search(len(items), func(i int) bool { return P(&items[i]).entry().ID.Namespace >= namespace })
	return leadingRun[T, P](items[first:], namespace)
}

// ByNamespace yields each namespace of a sorted slice of an Inventory, with the part that lies in it.
func ByNamespace[T any, P entered[T]](items []T) iter.Seq2[string, []T] {
	return func(yield func(string, []T) bool) {
		for rest := items; len(rest) > 0; {
			namespace := P(&rest[0]).entry().ID.Namespace
			run := leadingRun[T, P](rest, namespace)
			if !yield(namespace, run) {
				return
			}
			rest = rest[len(run):]
		}
	}
}

func leadingRun[T any, P entered[T]](items []T, namespace string) []T {
	end := 0
	for end < len(items) && P(&items[end]).entry().ID.Namespace == namespace {
		end++
	}
	return items[:end]
}

// Assumed lists the defaults that a slice of the inventory neither holds nor, by a listing of their kind, rules out.
func Assumed[T any, P entered[T]](inv *Inventory, items, defaults []T) []*T {
	var assumed []*T
	for i := range defaults {
		id := P(&defaults[i]).entry().ID
		if len(Find[T, P](items, id)) == 0 && !inv.Listed(id.Kind, id.Namespace) {
			assumed = append(assumed, &defaults[i])
		}
	}
	return assumed
}
