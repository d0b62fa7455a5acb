package model

import (
	"cmp"
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
)

// CustomResources is the word by which --skip and a gap name every custom kind.
const CustomResources = "custom-resources"

// AddGaps adds gaps to the model, and leaves any copy of the model as it is.
func (m *Model) AddGaps(gaps ...api.Gap) { m.Gaps = SortGaps(slices.Concat(m.Gaps, gaps)) }

// SortGaps orders gaps, and makes one of those that differ only in their inputs.
func SortGaps(gaps []api.Gap) []api.Gap {
	order := func(a, b api.Gap) int {
		return cmp.Or(cmp.Compare(a.What, b.What), a.Location.Compare(b.Location), cmp.Compare(a.Why, b.Why))
	}
	slices.SortFunc(gaps, order)
	var distinct []api.Gap
	for _, gap := range gaps {
		if last := len(distinct) - 1; last >= 0 && order(distinct[last], gap) == 0 {
			distinct[last].Inputs = slices.Concat(distinct[last].Inputs, gap.Inputs)
		} else {
			distinct = append(distinct, gap)
		}
	}
	return distinct
}

// SkippedGap is the gap of a built-in resource that --skip names, or of CustomResources.
func SkippedGap(resource string) api.Gap {
	gap := api.Gap{What: resource, Reason: api.Skipped, Why: "skipped", Hint: "run without --skip " + resource, Tolerated: true}
	if resource == CustomResources {
		gap.Group, gap.Kind = ident.Any, ident.Any
		return gap
	}
	for row := range kinds.Rows() {
		if row.Builtin() && row.Resource == resource {
			gap.Kind = row.Kind
		}
	}
	return gap
}

// UnlistedGap is the gap of an optional kind or an API group that was not listed, where the cause is not known.
func UnlistedGap(inv *inventory.Inventory, unlisted inventory.Unlisted) api.Gap {
	gap := api.Gap{
		Reason: api.Unlisted, Why: "could not be listed", Tolerated: true,
		Group: unlisted.Group, Kind: unlisted.Kind, Namespace: unlisted.Namespace,
	}
	switch {
	case unlisted.Group == ident.Any:
		gap.What = CustomResources
	case unlisted.Kind == ident.Any:
		gap.What = "*." + unlisted.Group
	case unlisted.Group == "":
		gap.What = kinds.Type{Kind: unlisted.Kind}.GuessResource()
	default:
		gap.What = inv.ResourceOf(ident.Object{Group: unlisted.Group, Kind: unlisted.Kind}) + "." + unlisted.Group
	}
	return gap
}

// CloudGaps has the gap of a managed cluster whose cloud grants were not exported. It is not stored, since --identities
// can give the export with a snapshot.
func (m *Model) CloudGaps() []api.Gap {
	platform := m.Inventory.Platform
	if platform == "" || m.Inventory.Cloud != nil {
		return nil
	}
	return []api.Gap{{
		What: platform + "'s cloud IAM", Reason: api.Unexported, Tolerated: true,
		Why: "it can grant more than RBAC shows", Hint: "give an export of its grants to --identities",
	}}
}
