package analysis

import (
	"math"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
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
	slices.Sort(names)
	return slices.Compact(names)
}

// SubjectNames lists the subjects that the input names.
func SubjectNames(g *graph.Graph) []string {
	var names []string
	for _, subject := range g.Identities() {
		names = append(names, subject.String())
	}
	return names
}

// misspelt remarks on a Secret, namespace or subject that was asked about and that the input does not know.
// The answer stands all the same: it holds for one that is yet to be made.
func misspelt(g *graph.Graph, q Question) []api.Note {
	inv, secrets, subject := g.Inventory(), q.Secrets, q.Subject
	var notes []api.Note
	check := func(what, name string, known []string) {
		if !slices.Contains(known, name) {
			notes = append(notes, api.NewNote("The input does not name %s%s.%s", what, name, DidYouMean(name, known)))
		}
	}
	if inv.AccountMissing(subject) {
		notes = append(notes, api.NewNote("ServiceAccount %s/%s does not exist, so this is what it would read once it is created, or when it is impersonated.%s",
			subject.Namespace, subject.Name, DidYouMean(subject.String(), SubjectNames(g))))
	} else if subject.Name != "" && len(q.Groups) == 0 {
		check("", subject.String(), SubjectNames(g))
	}
	switch namespaces := inv.NamespaceNames(); {
	case secrets.Namespace == ident.Any:
	case secrets.Name == ident.Any, !slices.Contains(namespaces, secrets.Namespace):
		check("namespace ", secrets.Namespace, namespaces)
	case len(inv.Listings) == 0 || inv.Listed(kinds.Secret, secrets.Namespace):
		check("Secret ", secrets.String(), SecretNames(inv))
	}
	return notes
}

// DidYouMean suggests the nearest of some names, after a space, or is empty when none is near.
func DidYouMean(name string, known []string) string {
	if meant := nearest(name, known); meant != "" {
		return " Did you mean " + meant + "?"
	}
	return ""
}

// nearest is the name among some that another is most likely a slip for, or empty when none is near.
//
// A name is near if it takes few edits, in any case of letters: one for a short name such as db, and more for a longer
// one. So is the same name of another kind, in another namespace or behind a prefix such as oidc:, which comes last.
func nearest(name string, known []string) string {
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
