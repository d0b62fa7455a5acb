package load

import (
	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/util/lists"
)

// missed is what a live reading wanted and did not list, of the kinds that an audit can do without.
// Each is a tolerated gap, and the rules that argue from absence hold back.
type missed struct {
	// failed holds the gaps of the optional kinds whose lists failed.
	failed []api.Gap
	// groups could not be discovered.
	groups []string
	// skipped holds the resources that --skip kept from being listed.
	skipped []string
}

func (x *missed) addTo(m *model.Model) {
	inv := m.Inventory
	for _, gap := range x.failed {
		if gap.Group == "" && kinds.BuiltinRow(gap.Kind).OnlyCloses() {
			// The answer then misses no reader.
			m.Notes = lists.AppendNew(m.Notes, "Admission policies could not be listed, so the routes that they close are shown as open.")
			continue
		}
		// A record names no Secret, so without it a Secret can still be called unused.
		if gap.Group != "" || !kinds.BuiltinRow(gap.Kind).Record {
			inv.Unlisted = append(inv.Unlisted, inventory.Unlisted{Group: gap.Group, Kind: gap.Kind})
		}
		m.AddGaps(gap)
	}
	for _, group := range x.groups {
		unlisted := inventory.Unlisted{Group: group, Kind: ident.Any}
		inv.Unlisted = append(inv.Unlisted, unlisted)
		m.AddGaps(model.UnlistedGap(inv, unlisted))
	}
	for _, resource := range x.skipped {
		if resource == model.CustomResources {
			inv.Unlisted = append(inv.Unlisted, inventory.Unlisted{Group: ident.Any, Kind: ident.Any})
		}
		m.AddGaps(model.SkippedGap(resource))
	}
}
