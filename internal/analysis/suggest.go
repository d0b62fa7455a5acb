package analysis

import (
	"math"
	"strings"

	"github.com/agnivade/levenshtein"

	"secret-audit/internal/graph"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/util/lists"
)

// SecretNames lists, as NAMESPACE/NAME, the Secrets that the input holds or names.
func SecretNames(inv *inventory.Inventory) []string {
	var names []string
	for scope := range inv.UsedSecrets() {
		if scope.IsOne() {
			names = append(names, scope.String())
		}
	}
	for scope := range inv.Producers() {
		names = append(names, scope.String())
	}
	for _, secret := range inv.Secrets {
		names = append(names, secret.ID.Path())
	}
	return lists.SortedSet(names)
}

// SubjectNames lists the subjects that the input names.
func SubjectNames(g *graph.Graph) []string { return lists.Strings(g.Identities()) }

// DidYouMean suggests the nearest of some names, after a space, or is empty when none is near.
func DidYouMean(name string, known []string) string {
	if meant := Nearest(name, known); meant != "" {
		return " Did you mean " + meant + "?"
	}
	return ""
}

// Nearest is the name among some that another is most likely a slip for, or empty when none is near.
//
// A name is near if it takes few edits, in any case of letters: one for a short name such as db, and more for a longer
// one. So is the same name of another kind, in another namespace or behind a prefix such as oidc:, which comes last.
func Nearest(name string, known []string) string {
	own := lastPart(name)
	mostEdits := 1
	if len(own) > 3 {
		mostEdits = 2 + len(own)/12
	}
	best, fewest := "", math.MaxInt
	for _, candidate := range known {
		edits := math.MaxInt
		if lastPart(candidate) == own && own != name && own != "default" {
			edits = mostEdits + 1
		}
		if max(len(name)-len(candidate), len(candidate)-len(name)) <= mostEdits {
			if distance := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(candidate)); distance <= mostEdits {
				edits = distance
			}
		}
		isBetter := edits < fewest || edits == fewest && best != "" && candidate < best
		if candidate != name && candidate != "" && isBetter {
			best, fewest = candidate, edits
		}
	}
	return best
}

// lastPart is a name without its kind, namespace or prefix.
func lastPart(name string) string { return name[strings.LastIndexAny(name, ":/")+1:] }
