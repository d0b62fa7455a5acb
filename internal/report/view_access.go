package report

import (
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/report/render"
	"secret-audit/internal/util/english"
	"secret-audit/internal/util/lists"
)

func (v *view) accessList(list *api.AccessList) render.Page {
	readers := foldOwnIdentities(list, &v.Options)
	var body render.Blocks
	if len(list.Groups) > 0 {
		body.Add(say("You are " + list.Subject.String() + ", in " + groupsText(list.Groups) + "."))
	}
	if len(readers.entries) == 0 {
		body.Add(say(noAccess(list)))
	}
	entries, shared := v.foldRoutes(unexpectedFirst(readers.entries))
	table := v.accessTable(entries)
	// A screen has the question just above its answer.
	if v.screen && list.Subject.Name != "" {
		table.Drop("Subject")
	}
	if v.screen && !v.wide && list.Secrets.IsOne() {
		table.Drop("Secrets")
	}
	routes := lists.Map(shared, func(route sharedRoute) render.Block { return apart(v.sharedRoute(route)) })
	body.Add(v.prominent(render.Blocks(routes), table))
	if len(shared) > 0 && v.screen {
		body.Add(faint("--all shows the chain of each."), render.Break{})
	}
	// Beside other readers, a screen has only one line for the conditional ones.
	inFull := list.Subject.Name != "" || len(readers.entries) == 0 || !v.folds()
	if inFull {
		conditional := titled("On a condition (--conditional has a row for each):", v.conditionalCauses(foldByCondition(list.Conditional), entryName(list), render.Bullet))
		conditional.Attached = len(entries) == 0
		body.Add(conditional)
	}
	for _, left := range readers.leftOut {
		body.Add(v.leftOut(left.what + " (" + left.flag + " lists them)"))
	}
	body.Add(v.leftOut(conditionalFooter(list, inFull)))
	body.Add(v.closedRoutes(list.Closed))
	if list.Consumers != nil && v.screen {
		body.Add(consumers(list))
	}
	heading := v.caption("Access to Secrets: " + english.Count(len(readers.entries), "entry"))
	return v.frame(list, title(heading), body)
}

func (v *view) accessTable(entries []api.Access) render.Table {
	table := render.Table{Header: []string{"Subject", "Secrets", "Level", "Expected", "How", "Granted by"}}
	for i := range entries {
		a := &entries[i]
		grant, at := firstGrant(a.Path)
		table.Add(
			render.NewCell(render.Name(subjectText(a)), render.Words(membersText(a.Members))),
			nameCell(secretsText(a)),
			gradeCell(a.Level),
			cell(expectedText(a)),
			cell(chainText(a.Path)),
			render.NewCell(render.Join(" ", render.Words(grant), render.Name(at.String()))),
		)
	}
	if !slices.ContainsFunc(entries, func(a api.Access) bool { return a.Expected }) {
		table.Drop("Expected")
	}
	if v.screen && !v.wide {
		table.Drop("Granted by")
	}
	return table
}

// foldRoutes leaves a row for each entry where all was asked for.
func (v *view) foldRoutes(entries []api.Access) ([]api.Access, []sharedRoute) {
	if v.listsAll() {
		return entries, nil
	}
	return foldRoutes(entries)
}

// sharedRoute shows the chain of the first subject. A screen names every subject, since the question was who.
func (v *view) sharedRoute(route sharedRoute) render.Block {
	first, most := &route[0], mostOnPage
	if v.screen {
		most = len(route)
	}
	return unmarked(render.Say(styleOf(first.Level), route.title()+":").Hanging(),
		render.Paragraph{Text: render.Names(route.subjects(), most)},
		render.Paragraph{Text: render.Name(first.Subject.String()).Between("For example, ", " "+chainText(first.Path)), Style: render.Accent}.Hanging(),
		openedBy(first.Path),
	)
}

func consumers(list *api.AccessList) render.Block {
	var body render.Blocks
	table := render.Table{Header: []string{"Used by", "How", "Container", ""}}
	for _, c := range list.Consumers {
		if c.How == api.HowProduces {
			body.Add(say("Produced by " + c.Object.String() + "."))
		} else {
			table.Add(nameCell(c.Object.String()), cell(c.How), cell(c.Container), nameCell(c.Location.String()))
		}
	}
	switch {
	case len(table.Rows) > 0:
		return apart(body, table)
	case list.SawAll(api.TopicConsumers):
		return apart(body, say("Nothing in the input uses it."))
	}
	return apart(body, say("What uses it is unknown: nothing that was seen does."))
}

func membersText(members []string) string { return parenthesized(english.Some(members, 5)) }

func groupsText(groups []string) string {
	if len(groups) == 1 {
		return "the group " + groups[0]
	}
	return "the groups " + english.Some(groups, 8)
}

// noAccess never says "nobody" of an input that was seen in part.
func noAccess(list *api.AccessList) string {
	secrets := "a Secret" + where(list.Secrets)
	if list.Secrets.IsOne() {
		secrets = list.Secrets.Phrase()
	}
	sawAll := list.SawAll(api.TopicAccess)
	hasAddons := slices.ContainsFunc(list.Access, func(a api.Access) bool { return a.Addon != "" })
	switch ofSubject := list.Subject.Name != ""; {
	case ofSubject && len(list.Conditional) > 0:
		return list.Subject.String() + " may be able to read " + secrets + ", on a condition that the input does not show."
	case len(list.Conditional) > 0:
		return "Who can read " + secrets + " rests on conditions that the input does not show."
	case ofSubject && sawAll:
		return list.Subject.String() + " can read no Secret" + where(list.Secrets) + "."
	case ofSubject:
		return "Whether " + list.Subject.String() + " can read " + secrets + " is unknown: nothing that was seen lets it."
	case sawAll && hasAddons:
		return "Only add-ons and Kubernetes itself can read " + secrets + "."
	case hasAddons:
		return "Who else can read " + secrets + " is unknown: what was seen has only add-ons and Kubernetes itself."
	case sawAll:
		return "No binding of yours lets anyone read " + secrets + "."
	}
	return "Who can read " + secrets + " is unknown: no reader is in what was seen."
}

func where(scope ident.Scope) string {
	if scope.Namespace == ident.Any {
		return ""
	}
	return " in " + scope.Namespace
}
