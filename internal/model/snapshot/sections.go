package snapshot

import (
	"reflect"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"secret-audit/internal/model/inventory"
	"secret-audit/internal/util/columns"
)

// largeSections points at those lists of an inventory that grow with the cluster. From version 3 on they are stored in
// columns, and not in `inventory`, so that a question about a snapshot does not spend most of its time on reading.
func largeSections(inv *inventory.Inventory) map[string]any {
	return map[string]any{
		"namespaces": &inv.Namespaces,
		"nodes":      &inv.Nodes,
		"accounts":   &inv.Accounts,
		"roles":      &inv.Roles,
		"bindings":   &inv.Bindings,
		"secrets":    &inv.Secrets,
		"configMaps": &inv.ConfigMaps,
		"workloads":  &inv.Workloads,
	}
}

// pack moves the large sections out of a copy of the inventory.
func (b *body) pack() {
	b.Inventory = new(*b.Inventory)
	b.Sections = map[string]columns.Table{}
	for name, section := range largeSections(b.Inventory) {
		b.Sections[name] = columns.Pack(section)
		reflect.ValueOf(section).Elem().SetZero()
	}
}

// unpack moves them back. They share MaxSize of memory.
func (b *body) unpack() error {
	var work errgroup.Group
	var room atomic.Int64
	room.Store(MaxSize)
	sections := largeSections(b.Inventory)
	for name, table := range b.Sections {
		work.Go(func() error {
			if sections[name] == nil || !reflect.ValueOf(sections[name]).Elem().IsNil() {
				return columns.ErrDamaged
			}
			return table.Unpack(sections[name], &room)
		})
	}
	return work.Wait()
}
