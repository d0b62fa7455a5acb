package report

import (
	"cmp"
	"maps"
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
)

// This file arranges a review for people to read. The table, Markdown and HTML all show this one arrangement.

const reviewTitle = "Access review of Kubernetes Secrets"

type reviewLayout struct {
	*api.Review
	Facts   []reviewFact
	Summary []string
	// Parts are what somebody signs: the cluster-wide readers, and then each owner's namespaces.
	Parts []*reviewPart
	// Changes has the gained and lost entries, and ChangeLines tells of them and of groups' members.
	Changes     []reviewRow
	ChangeLines []string
	Folded      []foldedReaders
}

type reviewFact struct{ Name, Value string }

type reviewPart struct {
	Title string
	// Namespaces is empty for the cluster-wide readers.
	Namespaces []string
	Rows       []reviewRow
	Unexpected int
	// Remark says what the rows mean, or that there are none.
	Remark string
}

type reviewRow struct {
	*api.Access
	// Change is gained, lost or empty.
	Change string
	// People are a group's members, on its first row in a table.
	People []string
}

const (
	gained = "gained"
	lost   = "lost"
)

// Verdict is whether the row is expected, and why. What is lost needs none.
func (r reviewRow) Verdict() string {
	if r.Change == lost {
		return ""
	}
	return joined(": ", expectedText(r.Access), r.Reason)
}

// Unexpected reports whether the row is access that is held, and that the settings do not expect.
func (r reviewRow) Unexpected() bool { return !r.Expected && r.Change != lost }

// Grant names the binding and role that the chain starts with.
func (r reviewRow) Grant() string {
	grant, _ := firstGrant(r.Path)
	return grant
}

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
	rows := make([]reviewRow, len(r.Access))
	for i := range r.Access {
		a := &r.Access[i]
		rows[i] = reviewRow{Access: a, Change: changes[key{a.Subject, a.Secrets, a.Level}]}
	}
	return sortedRows(rows)
}

func changedRows(entries []api.Access, change string) []reviewRow {
	rows := make([]reviewRow, len(entries))
	for i := range entries {
		rows[i] = reviewRow{Access: &entries[i], Change: change}
	}
	return sortedRows(rows)
}

func sortedRows(rows []reviewRow) []reviewRow {
	slices.SortStableFunc(rows, func(a, b reviewRow) int {
		return cmp.Or(trueFirst(!a.Expected, !b.Expected), a.Level.Rank()-b.Level.Rank(), a.Subject.Compare(b.Subject), a.Secrets.Compare(b.Secrets))
	})
	return rows
}

func layOutReview(r *api.Review, options *Options) *reviewLayout {
	var shown, folded []reviewRow
	for _, row := range reviewRows(r) {
		if row.Builtin && !options.Builtin || row.Addon != "" && !options.Addons {
			folded = append(folded, row)
		} else {
			shown = append(shown, row)
		}
	}
	l := &reviewLayout{Review: r, Facts: reviewFacts(r), Parts: reviewParts(r, shown), Folded: foldReaders(&r.Header, folded)}
	l.Summary = reviewSummary(r, shown, folded)
	if r.Base != "" {
		l.Changes = withPeople(slices.Concat(changedRows(r.Gained, gained), changedRows(r.Lost, lost)))
		l.ChangeLines = reviewChangeLines(r)
	}
	return l
}

// reviewParts puts the owners with unexpected access first, and the namespaces that have no owner last.
func reviewParts(r *api.Review, rows []reviewRow) []*reviewPart {
	wide := &reviewPart{Title: "Cluster-wide readers"}
	byOwner := map[string]*reviewPart{}
	byNamespace := map[string]*reviewPart{ident.Any: wide}
	for _, ns := range r.Namespaces {
		if byOwner[ns.Owner] == nil {
			byOwner[ns.Owner] = &reviewPart{Title: "Owner: " + ns.Owner}
		}
		part := byOwner[ns.Owner]
		part.Namespaces = append(part.Namespaces, ns.Name)
		byNamespace[ns.Name] = part
	}
	if unowned := byOwner[""]; unowned != nil {
		unowned.Title = "No known owner"
	}
	for _, row := range rows {
		part := byNamespace[row.Secrets.Namespace]
		part.Rows = append(part.Rows, row)
		if row.Unexpected() {
			part.Unexpected++
		}
	}
	parts := []*reviewPart{wide}
	for _, owner := range slices.SortedFunc(maps.Keys(byOwner), func(a, b string) int {
		return cmp.Or(trueFirst(byOwner[a].Unexpected > 0, byOwner[b].Unexpected > 0), trueFirst(a != "", b != ""), cmp.Compare(a, b))
	}) {
		parts = append(parts, byOwner[owner])
	}
	for _, part := range parts {
		part.Rows = withPeople(part.Rows)
		part.Remark = partRemark(part, r.SawAll(api.TopicAccess))
	}
	return parts
}

func withPeople(rows []reviewRow) []reviewRow {
	named := map[ident.Subject]bool{}
	for i := range rows {
		if !named[rows[i].Subject] {
			rows[i].People = rows[i].Members
		}
		named[rows[i].Subject] = true
	}
	return rows
}

// partRemark never says "nobody" of an input that was seen in part.
func partRemark(part *reviewPart, complete bool) string {
	switch wide := len(part.Namespaces) == 0; {
	case len(part.Rows) == 0 && !complete:
		return "These readers are unknown: none is in what was seen."
	case wide && len(part.Rows) == 0:
		return "There is none beside add-ons and Kubernetes itself."
	case wide:
		return "This access holds in every namespace, and is not repeated under each owner."
	case len(part.Rows) == 0:
		return "Only the cluster-wide readers, add-ons and Kubernetes itself can read Secrets here."
	}
	return "The cluster-wide readers have access here too."
}
