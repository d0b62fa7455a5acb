package load

import (
	"fmt"
	"slices"
	"strings"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/source/live"
)

// missed is what a live reading did not list, of the kinds that an audit can do without.
// It is a note and no gap, and the rules that argue from absence hold back.
type missed struct {
	kinds []live.Kind
	// groups could not be discovered.
	groups []string
	// skipped is set by --skip custom-resources, which needs no note.
	skipped bool
}

func (x *missed) addTo(m *model.Model, forRules bool) {
	inv := m.Inventory
	var names []string
	for _, k := range x.kinds {
		inv.Unlisted = append(inv.Unlisted, inventory.Unlisted{Group: k.ShownGroup(), Kind: k.Kind})
		names = append(names, k.Qualified())
	}
	for _, group := range x.groups {
		inv.Unlisted = append(inv.Unlisted, inventory.Unlisted{Group: group, Kind: ident.Any})
		names = append(names, strings.Replace("the resources of "+group, ident.Any, "every custom group", 1))
	}
	if x.skipped {
		inv.Unlisted = append(inv.Unlisted, inventory.Unlisted{Group: ident.Any, Kind: ident.Any})
	}
	if len(names) == 0 {
		return
	}
	const named = 4
	slices.Sort(names)
	list := strings.Join(names[:min(len(names), named)], ", ")
	if len(names) > named {
		list += fmt.Sprintf(" and %d more kinds", len(names)-named)
	}
	note := "These could not be listed in the whole cluster: " + list + ". What they hold or name is unknown"
	if forRules {
		note += ", so no Secret is called unused"
	}
	m.Notes = append(m.Notes, note+".")
}
