package report

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/util/english"
	"secret-audit/internal/util/lists"
)

// This file has what the formats of who-did share, and its CSV.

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
	for _, d := range routine {
		requests += d.Count
		names = append(names, joined(" ", d.Subject.String(), bracketed(d.Addon)))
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
func behindText(d *api.LoggedAccess) string {
	parts := lists.Map(d.Behind, api.Link.Phrase)
	perhaps := between("perhaps with a token that ", english.Some(lists.Strings(d.PerhapsBy), mostSubjects), " requested")
	return joined(", ", append(parts, perhaps)...)
}

// originText says where the requests came from.
func originText(d *api.LoggedAccess) string {
	const named = 2
	return joined(", ", prefixed("from pod ", english.Some(d.Pods, named)), english.Some(d.Principals, named), unusualText(d))
}

// unusualText says how a subject's requests differ from its others, and where they came from.
func unusualText(d *api.LoggedAccess) string {
	const named = 2
	if len(d.Unusual) == 0 {
		return ""
	}
	if slices.Contains(d.Unusual, api.UnknownOrigin) {
		return "its address and client were not kept"
	}
	words := lists.Map(d.Unusual, func(difference api.Difference) string { return string(difference) })
	origin := joined(" ", english.Some(d.Clients, named), prefixed("from ", english.Some(d.Addresses, named)))
	return joined(": ", "unusual "+english.List(words), origin)
}

func loggedText(d *api.LoggedAccess) string {
	target := d.Namespace + "/" + d.Name
	switch {
	case d.Name == "":
		target = prefixed("in ", d.Namespace)
	case d.Namespace == "":
		target = d.Name
	}
	did := joined(" ", cmp.Or(d.Phrase, d.Verb+" "+d.Resource), target)
	if d.Resource == "" {
		did = d.Verb + " " + d.Secrets.String()
	}
	did += prefixed(", which holds ", english.Some(lists.Strings(d.Holds), mostSubjects))
	if d.Failed {
		did += " (allowed, and then failed)"
	}
	return did
}

func activityCSV(d *api.Activity, row func(cells ...string)) {
	row("list", "subject", "by", "action", "verb", "resource", "namespace", "name", "count", "first", "last", "failed", "routine", "allowedBy")
	for _, list := range loggedLists(d) {
		for _, access := range list.accesses {
			if access.Resource == "" {
				access.Resource, access.Namespace, access.Name = "secrets", access.Secrets.Namespace, access.Secrets.Name
			}
			row(list.name, access.Subject.String(), subjectName(access.By), access.Action, access.Verb, access.Resource, access.Namespace, access.Name, strconv.Itoa(access.Count),
				api.LogTime(access.First), api.LogTime(access.Last), strconv.FormatBool(access.Failed), strconv.FormatBool(access.Routine), strings.Join(access.AllowedBy, "; "))
		}
	}
}
