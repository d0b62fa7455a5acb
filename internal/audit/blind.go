package audit

import (
	"slices"
	"strings"

	"secret-audit/internal/inventory"
	"secret-audit/internal/kinds"
	"secret-audit/internal/model"
	"secret-audit/internal/result"
)

// blindness is what the base saw and the head did not. What lies there is not resolved, only out of sight.
type blindness struct {
	lists []inventory.Listing
	// files is set when a file or a rendering is a gap that the base does not have.
	files      bool
	noCompared bool
}

func blindSpots(head, base *model.Model) blindness {
	b := blindness{noCompared: base.Compared && !head.Compared}
	for _, gap := range head.Gaps {
		switch {
		case gapStatus(gap, base) == result.Existing && gap.Why == "forbidden", gap.Kind == "" && gapStatus(gap, base) == result.Existing:
		case gap.Kind != "":
			b.lists = append(b.lists, inventory.Listing{Kind: gap.Kind, Namespace: gap.Namespace})
		default:
			b.files = true
		}
	}
	// A namespace that is gone takes its objects with it.
	namespaces, allKnown := head.Inventory.NamespaceNames(), head.Inventory.Listed(kinds.Namespace, "")
	for _, l := range base.Inventory.Listings {
		_, exists := slices.BinarySearch(namespaces, l.Namespace)
		if len(head.Inventory.Listings) > 0 && !head.Inventory.Listed(l.Kind, l.Namespace) && (l.Namespace == "" || exists || !allKnown) {
			b.lists = append(b.lists, l)
		}
	}
	return b
}

// graph reports whether reach may be missing.
func (b blindness) graph() bool {
	return b.files || slices.ContainsFunc(b.lists, func(l inventory.Listing) bool { return l.Kind != kinds.ConfigMap && l.Kind != kinds.Ingress })
}

func (b blindness) hides(f *result.Finding) bool {
	switch {
	case b.files, f.Rule == copiedRule && b.noCompared:
		return true
	case f.IsAccess(), f.Rule == "dangling-binding":
		return b.graph()
	}
	// These rest on the object alone, and every other rule on several kinds.
	alone := f.Rule == "configmap-credential" || f.Rule == "last-applied-secret" || strings.HasSuffix(f.Rule, "-token-secret")
	return slices.ContainsFunc(b.lists, func(l inventory.Listing) bool {
		return (l.Namespace == "" || l.Namespace == f.Object.Namespace) && (l.Kind == f.Object.Kind || !alone)
	})
}

const copiedRule = "secret-value-copied"
