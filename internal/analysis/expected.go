package analysis

import (
	"fmt"
	"slices"

	"secret-audit/internal/allowlist"
	"secret-audit/internal/api"
	"secret-audit/internal/graph"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/settings"
	"secret-audit/internal/util/english"
)

// Expected lays the settings' allowlist over a graph that is compared with none.
func (r *Run) Expected(g *graph.Graph) *allowlist.Access {
	return allowlist.In(g, allowlist.Options{Settings: r.Settings, Today: r.Today})
}

// OwnerNotes says when the settings' owners mark no namespace, and which namespaces a change gives to another owner.
func OwnerNotes(owners settings.Owners, head, before *inventory.Inventory) []api.Note {
	if owners == (settings.Owners{}) || len(head.Namespaces) == 0 {
		return nil
	}
	var moved []string
	marked := false
	for _, ns := range head.Namespaces {
		name := ns.ID.Name
		marked = marked || owners.Of(head, name) != ""
		if before != nil && before.Namespace(name) != nil && owners.Of(before, name) != owners.Of(head, name) {
			moved = append(moved, fmt.Sprintf("%s (from %q to %q)", name, owners.Of(before, name), owners.Of(head, name)))
		}
	}
	const named = 5
	switch {
	case len(moved) > 0:
		return []api.Note{api.NewNote("The owner changes for %s. The new owner's access there is not yet taken as expected.",
			english.Some(slices.Compact(moved), named))}
	case !marked:
		return []api.Note{api.NewNote("No Namespace in the input has the %s that the settings' owners name.", owners.String())}
	}
	return nil
}
