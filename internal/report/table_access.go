package report

import (
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/util/english"
)

func (s *screen) entries(indent string, entries []api.Access, withSubject, withSecrets bool) {
	columns := []struct {
		name string
		on   bool
	}{{"SUBJECT", withSubject}, {"SECRETS", withSecrets}, {"LEVEL", true}, {"EXPECTED", anyExpected(entries)}, {"HOW", true}, {"GRANTED BY", s.wide}}
	var header []string
	rows := make([][]cell, len(entries))
	for i, column := range columns {
		if !column.on {
			continue
		}
		header = append(header, column.name)
		for j := range entries {
			a := &entries[j]
			grant, at := firstGrant(a.Path)
			rows[j] = append(rows[j], []cell{
				text(subjectText(a), membersText(a.Members)), text(secretsText(a)), graded(a.Level), text(expectedText(a)), text(chainText(a.Path)), text(joined(" ", grant, at.String())),
			}[i])
		}
	}
	s.table(indent, header, rows)
}

func membersText(members []string) string { return parenthesized(english.Some(members, 5)) }

// foldRoutes leaves a row for each entry where all was asked for.
func (s *screen) foldRoutes(entries []api.Access) ([]api.Access, []sharedRoute) {
	if s.All || s.wide {
		return entries, nil
	}
	return foldRoutes(entries)
}

// sharedRoute names every subject, since the question was who. It shows the chain of the first.
func (s *screen) sharedRoute(indent string, route sharedRoute) {
	inner := indent + gutter
	s.hang(styles[string(route[0].Level)], indent, inner, route.title()+":")
	s.say(plain, inner, english.List(route.subjects()))
	s.hang(cyan, inner, inner+gutter, "For example, "+route[0].Subject.String()+" "+chainText(route[0].Path))
	for _, setting := range settingsOf(route[0].Path) {
		s.hang(plain, inner, inner+gutter, "Opened by: "+setting)
	}
}

func (s *screen) accessList(list *api.AccessList) {
	readers := foldMeant(list, &s.Options)
	if len(list.Groups) > 0 {
		s.say(plain, "", "You are "+list.Subject.String()+", in "+groupsText(list.Groups)+".")
	}
	if len(readers.entries) == 0 {
		s.say(plain, "", noAccess(list))
	}
	// Beside other readers, who-can has only one line for the conditional ones.
	inFull := list.Subject.Name != "" || len(readers.entries) == 0 || s.wide
	entries, shared := s.foldRoutes(unexpectedFirst(readers.entries))
	s.entries("", entries, list.Subject.Name == "", !list.Secrets.IsOne() || s.wide)
	for i, route := range shared {
		if i > 0 || len(entries) > 0 {
			s.blank()
		}
		s.sharedRoute("", route)
	}
	if len(shared) > 0 {
		s.say(faint, "", "-o wide shows the chain of each.")
		s.blank()
	}
	if inFull && len(list.Conditional) > 0 {
		s.conditionalAccess(list, len(entries) > 0 && len(shared) == 0)
	}
	for _, left := range readers.leftOut {
		s.say(faint, "+ ", left.what+" ("+left.flag+" lists them)")
	}
	if line := conditionalFooter(list, inFull); line != "" {
		s.say(faint, "+ ", line)
	}
	if list.Consumers == nil {
		return
	}
	s.blank()
	var rows [][]cell
	for _, c := range list.Consumers {
		if c.Produces() {
			s.say(plain, "", "Produced by "+c.Object.String()+".")
			continue
		}
		rows = append(rows, []cell{text(c.Object.String()), text(c.How), text(c.Container), text(c.Location.String())})
	}
	if len(rows) == 0 && list.SawAll(api.TopicConsumers) {
		s.say(plain, "", "Nothing in the input uses it.")
	} else if len(rows) == 0 {
		s.say(plain, "", "What uses it is unknown: nothing that was seen does.")
	}
	s.table("", []string{"USED BY", "HOW", "CONTAINER", ""}, rows)
}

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
	switch ofSubject := list.Subject.Name != ""; {
	case ofSubject && len(list.Conditional) > 0:
		return list.Subject.String() + " may be able to read " + secrets + ", on a condition that the input does not show."
	case len(list.Conditional) > 0:
		return "Who can read " + secrets + " rests on conditions that the input does not show."
	case ofSubject && sawAll:
		return list.Subject.String() + " can read no Secret" + where(list.Secrets) + "."
	case ofSubject:
		return "Whether " + list.Subject.String() + " can read " + secrets + " is unknown: nothing that was seen lets it."
	case sawAll && slices.ContainsFunc(list.Access, func(a api.Access) bool { return a.Addon != "" }):
		return "Only add-ons and Kubernetes itself can read " + secrets + "."
	case slices.ContainsFunc(list.Access, func(a api.Access) bool { return a.Addon != "" }):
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
