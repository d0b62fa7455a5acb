package snapshot

import (
	_ "embed"
	"maps"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"secret-audit/internal/api"
	"secret-audit/internal/model"
	"secret-audit/internal/model/addons"
	"secret-audit/internal/model/inventory"
)

// sourcesOf says, by add-on, where an input's settings were sought. Of readings that differ, what they share counts.
func sourcesOf(inv *inventory.Inventory) map[string]addons.Sources {
	all := map[string]addons.Sources{}
	for i := range inv.Readings {
		fields := &inv.Readings[i]
		switch shared, seen := all[fields.Addon]; {
		case fields.Sought == nil:
		case !seen:
			all[fields.Addon] = maps.Clone(fields.Sought)
		default:
			for name, places := range shared {
				if others := fields.Sought[name]; !slices.Equal(places, others) {
					shared[name] = slices.DeleteFunc(slices.Clone(places), func(place string) bool { return !slices.Contains(others, place) })
				}
			}
		}
	}
	return all
}

//go:embed version2_sources.yaml
var version2File []byte

// version2Sources is what version 2 would have recorded of the built-in add-ons. Those added since were sought nowhere.
// A user's own add-on has no entry, and so is taken to have been described then as it is now.
func version2Sources() map[string]addons.Sources {
	var all map[string]addons.Sources
	if err := yaml.Unmarshal(version2File, &all); err != nil {
		panic("snapshot: " + err.Error())
	}
	for _, a := range addons.Catalogue(nil) {
		if all[a.Name] == nil {
			all[a.Name] = addons.Sources{}
		}
	}
	return all
}

// restoreSources makes unknown each setting that a snapshot's writer did not seek. Where it kept nothing of a kind that
// an add-on reads today, no object is left to hold a route, so that is a gap.
func restoreSources(m *model.Model, recorded map[string]addons.Sources) {
	inv := m.Inventory
	for i := range inv.Readings {
		inv.Readings[i].Sought = recorded[inv.Readings[i].Addon]
	}
	for _, a := range addons.Catalogue(nil) {
		sources, isRecorded := recorded[a.Name]
		if !isRecorded {
			continue
		}
		for _, setting := range a.Settings {
			for _, kind := range setting.Of {
				group, name := path.Split(string(kind))
				unread := inventory.Unlisted{Group: strings.TrimSuffix(group, "/"), Kind: name}
				if group != "" && !sources.Has(kind) && mayHold(inv, unread) {
					m.AddGaps(unreadKindGap(inv, unread))
				}
			}
		}
	}
}

// mayHold reports whether the input may have had objects of a custom kind. A server says which kinds it has.
// Of files, only the API groups of their objects are known.
func mayHold(inv *inventory.Inventory, kind inventory.Unlisted) bool {
	isServed := slices.ContainsFunc(inv.Resources, func(r inventory.Resource) bool { return r.Group == kind.Group && r.Kind == kind.Kind })
	askedServer := inv.Version != "" && len(inv.Resources) > 0
	return isServed || !askedServer && slices.Contains(inv.APIGroups, kind.Group)
}

func unreadKindGap(inv *inventory.Inventory, kind inventory.Unlisted) api.Gap {
	gap := model.UnlistedGap(inv, kind)
	gap.Why = "the snapshot does not record their settings"
	gap.Hint = "take the snapshot again"
	return gap
}
