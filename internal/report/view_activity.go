package report

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/report/render"
	"secret-audit/internal/util/english"
	"secret-audit/internal/util/lists"
)

func (v *view) activity(d *api.Activity) render.Page {
	const mostRows = 40
	var body render.Blocks
	for _, list := range loggedLists(d) {
		listed, routine := list.fold(v.foldsRoutine)
		shown := v.shown(len(listed), mostRows)
		section := render.Section{
			Heading: render.Say(render.Warning, list.title+":"),
			Body:    render.Blocks{v.loggedTable(listed[:shown]), andMore(len(listed)-shown, allShowsThem)},
		}
		if routine != "" {
			section.Body.Add(v.leftOut(routine + " (--all lists them)"))
		}
		body.Add(section)
	}
	return v.frame(d, title(activityHeadline(d)), body)
}

// foldsRoutine reports whether a request is routine, and no flag has asked for the requests of its subject.
func (v *view) foldsRoutine(a api.LoggedAccess) bool {
	isAskedFor := v.listsAll() || v.Addons && a.Addon != "" || v.Builtin && a.Addon == ""
	return a.Routine && !isAskedFor
}

func (v *view) loggedTable(accesses []api.LoggedAccess) render.Table {
	table := render.Table{Header: []string{"Subject", "Did", "Times", "When", "Allowed by", "From"}}
	for i := range accesses {
		a := &accesses[i]
		first, last := api.LogTime(a.First), api.LogTime(a.Last)
		if last == first {
			last = ""
		}
		table.Add(
			render.NewCell(render.Name(a.Subject.String()), render.Words(parenthesized(joined(", ", behindText(a), originText(a))))),
			cell(loggedText(a)),
			cell(strconv.Itoa(a.Count)),
			cell(first, prefixed("to ", last)),
			cell(strings.Join(a.AllowedBy, ", ")),
			cell(strings.Join(a.Addresses, ", "), parenthesized(strings.Join(a.Clients, ", "))),
		)
	}
	if !v.wide {
		table.Drop("Allowed by")
		table.Drop("From")
	}
	return table
}

// loggedList is one list of an Activity.
type loggedList struct {
	name, title string
	accesses    []api.LoggedAccess
	// routine names its routine accesses, where they are folded.
	routine string
}

func loggedLists(d *api.Activity) []loggedList {
	return []loggedList{
		{"read", "Reads", d.Reads, "routine request"},
		{"step", "Steps that give Secrets without a read", d.Steps, "routine step"},
		{"denied", "Denied", d.Denied, "denied request"},
		{"delivery", "Fetched by kubelets for their pods, which is no read", d.Deliveries, "request"},
	}
}

// fold gives the accesses to show, and a line that counts the others.
func (l *loggedList) fold(isFolded func(api.LoggedAccess) bool) (shown []api.LoggedAccess, rest string) {
	shown, routine := lists.SplitAt(l.accesses, isFolded)
	if len(routine) == 0 {
		return l.accesses, ""
	}
	var names []string
	requests := 0
	for _, a := range routine {
		requests += a.Count
		names = append(names, joined(" ", a.Subject.String(), bracketed(a.Addon)))
	}
	return shown, english.Count(requests, l.routine) + " by " + english.Some(lists.SortedSet(names), mostSubjects)
}

func activityHeadline(d *api.Activity) string {
	secrets := "Secrets" + where(d.Secrets)
	if d.Secrets.Name != ident.Any {
		secrets = d.Secrets.Phrase()
	}
	readers := map[ident.Subject]bool{}
	for i := range d.Reads {
		if !d.Reads[i].Routine {
			readers[d.Reads[i].Subject] = true
		}
	}
	switch {
	case len(readers) > 0 && !d.SawAll(api.TopicActivity):
		return "At least " + english.Count(len(readers), "subject") + " read " + secrets + " in the log's span."
	case len(readers) > 0:
		return english.Count(len(readers), "subject") + " read " + secrets + " in the log's span."
	case d.AuditLog == nil || !d.AuditLog.ShowsSecretReads || d.AuditLog.Events == 0:
		return "Who read " + secrets + " is unknown: the log cannot show it."
	case !d.SawAll(api.TopicActivity):
		return "Who read " + secrets + " is unknown: part of the log is missing, and the rest shows no read but routine ones."
	case len(d.Reads) > 0:
		return "The log shows only routine reads of " + secrets + " in its span."
	}
	return "The log shows no read of " + secrets + " in its span."
}

// behindText says who was really at work.
func behindText(a *api.LoggedAccess) string {
	parts := lists.Map(a.Behind, api.Link.Phrase)
	perhaps := between("perhaps with a token that ", english.Some(lists.Strings(a.PerhapsBy), mostSubjects), " requested")
	return joined(", ", append(parts, perhaps)...)
}

// originText says where the requests came from.
func originText(a *api.LoggedAccess) string {
	const named = 2
	return joined(", ", prefixed("from pod ", english.Some(a.Pods, named)), english.Some(a.Principals, named), unusualText(a))
}

// unusualText says how a subject's requests differ from its others, and where they came from.
func unusualText(a *api.LoggedAccess) string {
	const named = 2
	if len(a.Unusual) == 0 {
		return ""
	}
	if slices.Contains(a.Unusual, api.UnknownOrigin) {
		return "its address and client were not kept"
	}
	words := lists.Map(a.Unusual, func(difference api.Difference) string { return string(difference) })
	origin := joined(" ", english.Some(a.Clients, named), prefixed("from ", english.Some(a.Addresses, named)))
	return joined(": ", "unusual "+english.List(words), origin)
}

func loggedText(a *api.LoggedAccess) string {
	target := a.Namespace + "/" + a.Name
	switch {
	case a.Name == "":
		target = prefixed("in ", a.Namespace)
	case a.Namespace == "":
		target = a.Name
	}
	did := joined(" ", cmp.Or(a.Phrase, a.Verb+" "+a.Resource), target)
	if a.Resource == "" {
		did = a.Verb + " " + a.Secrets.String()
	}
	did += prefixed(", which holds ", english.Some(lists.Strings(a.Holds), mostSubjects))
	if a.Failed {
		did += " (allowed, and then failed)"
	}
	return did
}
