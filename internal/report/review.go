package report

import (
	"cmp"
	"maps"
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/util/lists"
)

// This file sorts the entries of a review into rows and parts.

// reviewPart is what somebody signs: the cluster-wide readers, or the other readers of one owner's namespaces.
type reviewPart struct {
	title string
	// namespaces is empty for the cluster-wide readers.
	namespaces []string
	rows       []reviewRow
	unexpected int
	// remark says what the rows mean, or that there are none.
	remark string
}

type reviewRow struct {
	*api.Access
	// change is gained, lost or empty.
	change string
}

const (
	gained = "gained"
	lost   = "lost"
)

// verdict says whether the row is expected, and why. Lost access has no verdict.
func (r reviewRow) verdict() string {
	if r.change == lost {
		return ""
	}
	return joined(": ", expectedText(r.Access), r.Reason)
}

// unexpected reports whether the row is access that is held, and that the settings do not expect.
func (r reviewRow) unexpected() bool { return !r.Expected && r.change != lost }

// reviewRows has a row for each entry: the unexpected first, and then the direct.
func reviewRows(r *api.Review) []reviewRow {
	type key struct {
		subject ident.Subject
		secrets ident.Scope
		level   api.Level
	}
	changes := map[key]string{}
	for _, a := range r.Gained {
		changes[key{a.Subject, a.Secrets, a.Level}] = gained
	}
	rows := changedRows(r.Access, "")
	for i, row := range rows {
		rows[i].change = changes[key{row.Subject, row.Secrets, row.Level}]
	}
	return rows
}

// changedRows gives entries one change, and sorts them as reviewRows says.
func changedRows(entries []api.Access, change string) []reviewRow {
	rows := make([]reviewRow, len(entries))
	for i := range entries {
		rows[i] = reviewRow{Access: &entries[i], change: change}
	}
	slices.SortStableFunc(rows, func(a, b reviewRow) int {
		return cmp.Or(lists.TrueFirst(!a.Expected, !b.Expected), a.Level.Rank()-b.Level.Rank(), a.Subject.Compare(b.Subject), a.Secrets.Compare(b.Secrets))
	})
	return rows
}

// reviewParts puts the owners with unexpected access first, and the namespaces that have no owner last.
func reviewParts(r *api.Review, rows []reviewRow) []*reviewPart {
	wide := &reviewPart{title: "Cluster-wide readers"}
	byOwner := map[string]*reviewPart{}
	byNamespace := map[string]*reviewPart{ident.Any: wide}
	for _, ns := range r.Namespaces {
		if byOwner[ns.Owner] == nil {
			byOwner[ns.Owner] = &reviewPart{title: "Owner: " + ns.Owner}
		}
		part := byOwner[ns.Owner]
		part.namespaces = append(part.namespaces, ns.Name)
		byNamespace[ns.Name] = part
	}
	if unowned := byOwner[""]; unowned != nil {
		unowned.title = "No known owner"
	}
	for _, row := range rows {
		part := byNamespace[row.Secrets.Namespace]
		part.rows = append(part.rows, row)
		if row.unexpected() {
			part.unexpected++
		}
	}
	parts := []*reviewPart{wide}
	for _, owner := range slices.SortedFunc(maps.Keys(byOwner), func(a, b string) int {
		return cmp.Or(lists.TrueFirst(byOwner[a].unexpected > 0, byOwner[b].unexpected > 0), lists.TrueFirst(a != "", b != ""), cmp.Compare(a, b))
	}) {
		parts = append(parts, byOwner[owner])
	}
	for _, part := range parts {
		part.remark = partRemark(part, r.SawAll(api.TopicAccess))
	}
	return parts
}

// partRemark never says "nobody" of an input that was seen in part.
func partRemark(part *reviewPart, complete bool) string {
	switch wide := len(part.namespaces) == 0; {
	case len(part.rows) == 0 && !complete:
		return "These readers are unknown: none is in what was seen."
	case wide && len(part.rows) == 0:
		return "There is none beside add-ons and Kubernetes itself."
	case wide:
		return "This access holds in every namespace, and is not repeated under each owner."
	case len(part.rows) == 0:
		return "Only the cluster-wide readers, add-ons and Kubernetes itself can read Secrets here."
	}
	return "The cluster-wide readers have access here too."
}
