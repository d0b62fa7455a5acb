package report

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/util/english"
)

// This file has what the formats of who-did share, its Markdown and its CSV.

// deedList is one list of an Activity.
type deedList struct {
	name, title string
	deeds       []api.LoggedAccess
	// routine names its routine deeds, where they are folded.
	routine string
}

func deedLists(d *api.Activity) []deedList {
	return []deedList{
		{"read", "Reads", d.Reads, "routine request"},
		{"step", "Steps that give Secrets without a read", d.Steps, "routine step"},
		{"denied", "Denied", d.Denied, "denied request"},
		{"delivery", "Fetched by kubelets for their pods, which is no read", d.Deliveries, "request"},
	}
}

// fold gives the deeds to show, and a line that counts the others.
func (l *deedList) fold(all bool) (shown []api.LoggedAccess, rest string) {
	first := slices.IndexFunc(l.deeds, func(d api.LoggedAccess) bool { return d.Routine })
	if all || first < 0 {
		return l.deeds, ""
	}
	var names []string
	requests := 0
	for _, d := range l.deeds[first:] {
		requests += d.Count
		names = append(names, joined(" ", d.Subject.String(), bracketed(d.Addon)))
	}
	slices.Sort(names)
	return l.deeds[:first], english.Count(requests, l.routine) + " by " + english.Some(slices.Compact(names), mostSubjects)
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
	var parts []string
	for _, link := range d.Behind {
		if link.How == api.ByToken {
			parts = append(parts, "with a token that "+link.Subject.String()+" requested")
		} else {
			parts = append(parts, "impersonated by "+link.Subject.String())
		}
	}
	if len(d.PerhapsBy) > 0 {
		parts = append(parts, "perhaps with a token that "+english.Some(subjectNames(d.PerhapsBy), mostSubjects)+" requested")
	}
	return strings.Join(parts, ", ")
}

func subjectNames(subjects []ident.Subject) []string {
	names := make([]string, len(subjects))
	for i, subject := range subjects {
		names[i] = subject.String()
	}
	return names
}

// originText says where the requests came from.
func originText(d *api.LoggedAccess) string {
	const named = 2
	return joined(", ", joined(" ", ifSet(strings.Join(d.Pods, ""), "from pod"), english.Some(d.Pods, named)), english.Some(d.Principals, named), unusualText(d))
}

// unusualText says how a subject's requests differ from its others, and where they came from.
func unusualText(d *api.LoggedAccess) string {
	const named = 2
	if len(d.Unusual) == 0 {
		return ""
	}
	var words []string
	for _, difference := range d.Unusual {
		if difference == api.UnknownOrigin {
			return "its address and client were not kept"
		}
		words = append(words, string(difference))
	}
	addresses := english.Some(d.Addresses, named)
	origin := joined(" ", english.Some(d.Clients, named), ifSet(addresses, "from"), addresses)
	return joined(": ", "unusual "+english.List(words), origin)
}

func deedText(d *api.LoggedAccess) string {
	target := d.Namespace + "/" + d.Name
	switch {
	case d.Name == "":
		target = joined(" ", ifSet(d.Namespace, "in"), d.Namespace)
	case d.Namespace == "":
		target = d.Name
	}
	did := joined(" ", cmp.Or(d.Phrase, d.Verb+" "+d.Resource), target)
	if d.Resource == "" {
		did = d.Verb + " " + d.Secrets.String()
	}
	if len(d.Holds) > 0 {
		did += ", which holds " + english.Some(scopeNames(d.Holds), mostSubjects)
	}
	if d.Failed {
		did += " (allowed, and then failed)"
	}
	return did
}

// lastText is empty for what happened within one second.
func lastText(d *api.LoggedAccess) string {
	if api.LogTime(d.Last) == api.LogTime(d.First) {
		return ""
	}
	return api.LogTime(d.Last)
}

func (p *page) activity(d *api.Activity, all bool) {
	p.line("## ", prose(activityHeadline(d)))
	p.gaps(d, markdownLimit/8)
	for _, list := range deedLists(d) {
		shown, rest := list.fold(all)
		head := "### " + list.title + "\n\n| Subject | Did | Times | First | Last |\n|---|---|--:|---|---|"
		p.list(head, len(shown), markdownLimit-longestItem, func(i int) string {
			deed := &shown[i]
			who := joined(" ", code(deed.Subject.String()), prose(joined(", ", behindText(deed), originText(deed))))
			return "| " + strings.Join([]string{who, prose(deedText(deed)), strconv.Itoa(deed.Count), api.LogTime(deed.First), lastText(deed)}, " | ") + " |"
		})
		if rest != "" && len(shown) == 0 {
			p.line("\n### ", list.title)
		}
		if rest != "" {
			p.line("\nLeft out: ", prose(rest), ".")
		}
	}
}

func activityCSV(d *api.Activity, row func(cells ...string)) {
	row("list", "subject", "by", "action", "verb", "resource", "namespace", "name", "count", "first", "last", "failed", "routine", "allowedBy")
	for _, list := range deedLists(d) {
		for _, deed := range list.deeds {
			if deed.Resource == "" {
				deed.Resource, deed.Namespace, deed.Name = "secrets", deed.Secrets.Namespace, deed.Secrets.Name
			}
			by := ""
			if deed.By.Name != "" {
				by = deed.By.String()
			}
			row(list.name, deed.Subject.String(), by, deed.Action, deed.Verb, deed.Resource, deed.Namespace, deed.Name, strconv.Itoa(deed.Count),
				api.LogTime(deed.First), api.LogTime(deed.Last), strconv.FormatBool(deed.Failed), strconv.FormatBool(deed.Routine), strings.Join(deed.AllowedBy, "; "))
		}
	}
}
