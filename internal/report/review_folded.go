package report

import (
	"cmp"
	"maps"
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/util/english"
	"secret-audit/internal/util/lists"
)

// foldedReaders is the identities of one add-on, or of Kubernetes, that are alike in reach and in being expected.
type foldedReaders struct {
	title    string
	subjects []string
	secrets  []string
	verdict  string
	// unexpected is never set for Kubernetes, whose own access nobody chose.
	unexpected bool
}

func foldReaders(h *api.Header, rows []reviewRow) []foldedReaders {
	type key struct {
		addon, verdict string
		everything     bool
	}
	alike := map[key][]reviewRow{}
	for _, row := range rows {
		k := key{row.Addon, row.verdict(), row.Secrets == ident.Everything}
		if row.Builtin {
			k.verdict = "built in"
		}
		alike[k] = append(alike[k], row)
	}
	var all []foldedReaders
	for _, k := range slices.SortedFunc(maps.Keys(alike), func(a, b key) int {
		return cmp.Or(lists.TrueFirst(a.addon != "", b.addon != ""), cmp.Compare(a.addon, b.addon), lists.TrueFirst(a.everything, b.everything), cmp.Compare(a.verdict, b.verdict))
	}) {
		rows := alike[k]
		all = append(all, foldedReaders{
			title:      cmp.Or(addonOf(h, k.addon).Title, "Kubernetes"),
			subjects:   foldedSubjects(rows),
			secrets:    foldedSecrets(rows),
			verdict:    k.verdict,
			unexpected: rows[0].unexpected() && !rows[0].Builtin,
		})
	}
	slices.SortStableFunc(all, func(a, b foldedReaders) int { return lists.TrueFirst(a.unexpected, b.unexpected) })
	return all
}

// foldedSubjects counts nodes, which come and go, and names the rest.
func foldedSubjects(rows []reviewRow) []string {
	var names []string
	nodes := 0
	for _, subject := range rowSubjects(rows) {
		if subject.Kind == ident.KindNode {
			nodes++
		} else {
			names = append(names, subject.String())
		}
	}
	if nodes > 0 {
		names = append(names, english.Count(nodes, "node"))
	}
	return names
}

// foldedSecrets names a few scopes. The nodes of a cluster have thousands.
func foldedSecrets(rows []reviewRow) []string {
	const few = 8
	scopes, namespaces := map[string]bool{}, map[string]bool{}
	for _, row := range rows {
		scopes[row.Secrets.String()] = true
		namespaces[row.Secrets.Namespace] = true
	}
	switch {
	case len(scopes) <= few:
		return slices.Sorted(maps.Keys(scopes))
	case namespaces[ident.Any]:
		return []string{"some in every namespace"}
	}
	return []string{"some or all in " + english.Count(len(namespaces), "namespace")}
}
