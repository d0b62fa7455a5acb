package report

import (
	"fmt"
	"slices"
	"strings"

	"secret-audit/internal/ident"
	"secret-audit/internal/result"
)

func (s *screen) entries(indent string, entries []result.Access, withSubject, withSecrets bool) {
	columns := []struct {
		name string
		on   bool
	}{{"SUBJECT", withSubject}, {"SECRETS", withSecrets}, {"LEVEL", true}, {"HOW", true}, {"GRANTED BY", s.wide}}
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
				text(subjectText(a), membersText(a.Members)), text(secretsText(a)), graded(a.Level), text(chainText(a.Path)), text(joined(" ", grant, at.String())),
			}[i])
		}
	}
	s.table(indent, header, rows)
}

func membersText(members []string) string {
	if len(members) == 0 {
		return ""
	}
	return "(" + someOf(members, 5) + ")"
}

// foldBuiltin takes out the entries of Kubernetes' own identities, and counts those.
func foldBuiltin(entries []result.Access) ([]result.Access, int) {
	own := map[ident.Subject]bool{}
	entries = slices.DeleteFunc(slices.Clone(entries), func(a result.Access) bool {
		if a.Builtin {
			own[a.Subject] = true
		}
		return a.Builtin
	})
	return entries, len(own)
}

func (s *screen) accessList(list *result.AccessList) {
	entries, builtin, ofSubject := list.Access, 0, list.Subject.Name != ""
	if !s.Builtin && !ofSubject {
		entries, builtin = foldBuiltin(entries)
	}
	if len(list.Groups) > 0 {
		s.say(plain, "", "You are "+list.Subject.String()+", in the groups "+someOf(list.Groups, 8)+".")
	}
	if len(entries) > 0 {
		s.entries("", entries, !ofSubject, !list.Secrets.IsOne() || s.wide)
	} else {
		s.say(plain, "", noAccess(list))
	}
	if builtin > 0 {
		s.say(faint, "", "+ "+count(builtin, "built-in Kubernetes identity")+" (--builtin lists them)")
	}
	s.conditional(list.ConditionalOmitted, "conditional entry")
	if list.Consumers == nil {
		return
	}
	s.blank()
	if len(list.Consumers) == 0 && list.Complete {
		s.say(plain, "", "Nothing in the input uses it.")
	} else if len(list.Consumers) == 0 {
		s.say(plain, "", "What uses it is unknown: nothing that was seen does.")
	}
	var rows [][]cell
	for _, c := range list.Consumers {
		rows = append(rows, []cell{text(c.Object.String()), text(c.How), text(c.Container), text(c.Location.String())})
	}
	s.table("", []string{"USED BY", "HOW", "CONTAINER", ""}, rows)
}

// noAccess never says "nobody" of an input that was seen in part.
func noAccess(list *result.AccessList) string {
	secrets := "a Secret" + where(list.Secrets)
	if list.Secrets.IsOne() {
		secrets = list.Secrets.Phrase()
	}
	switch ofSubject := list.Subject.Name != ""; {
	case ofSubject && list.Complete:
		return list.Subject.String() + " can read no Secret" + where(list.Secrets) + "."
	case ofSubject:
		return "Whether " + list.Subject.String() + " can read " + secrets + " is unknown: nothing that was seen lets it."
	case list.Complete:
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

func (s *screen) conditional(n int, noun string) {
	if n > 0 {
		s.say(faint, "", "+ "+count(n, noun)+" (--conditional lists them)")
	}
}

func (s *screen) explanation(e *result.Explanation) {
	switch {
	case len(e.Access) == 0 && e.Complete:
		s.say(plain, "", "There is no route from "+e.Subject.String()+" to "+e.Secrets.Phrase()+".")
	case len(e.Access) == 0:
		s.say(plain, "", "Whether "+e.Subject.String()+" reaches "+e.Secrets.Phrase()+" is unknown: nothing that was seen leads there.")
	default:
		s.say(bold, "", e.Subject.String()+" reaches "+e.Secrets.Phrase()+" by "+count(len(e.Access), "route"))
		s.branches("", grow(e.Access))
	}
	if e.Cut {
		s.say(yellow, "", "The list is cut: there are more routes than these.")
	}
	s.conditional(e.ConditionalOmitted, "conditional route")
}

// branch is a step that some routes share.
type branch struct {
	step *result.Step
	next []*branch
	// ends is the level of the route that ends here.
	ends result.Level
}

func grow(routes []result.Access) []*branch {
	root := &branch{}
	for _, route := range routes {
		at := root
		for i := range route.Path {
			step := &route.Path[i]
			j := slices.IndexFunc(at.next, func(b *branch) bool {
				return slices.Equal(stepLines(b.step), stepLines(step)) && b.step.Text == step.Text
			})
			if j < 0 {
				j = len(at.next)
				at.next = append(at.next, &branch{step: step})
			}
			at = at.next[j]
		}
		at.ends = route.Level
	}
	return root.next
}

func (s *screen) branches(trunk string, all []*branch) {
	const deepest = 30 // Characters. A longer chain goes on straight down.
	for i, b := range all {
		fork, below := "├─ ", "│  "
		if i == len(all)-1 {
			fork = "└─ "
			below = "   "
		}
		inner := trunk + below
		s.hang(styles[string(b.step.Level)], trunk+fork, inner, joined("  ", b.step.Text, bracketed(string(b.ends))))
		margin := inner + "  "
		if len(b.next) > 0 {
			margin = inner + "│ "
		}
		for _, line := range stepLines(b.step) {
			// A command must stay whole to be pasted.
			if strings.HasPrefix(line, "kubectl ") {
				s.raw(margin + s.paint(faint, Printable(line)))
			} else {
				s.hang(plain, margin, margin, line)
			}
		}
		if len([]rune(inner)) > deepest && len(all) == 1 {
			inner = trunk
		}
		s.branches(inner, b.next)
	}
}

func stepLines(step *result.Step) []string {
	var lines []string
	for _, right := range step.Rights() {
		lines = append(lines, joined("  ", grantText(&right), right.Location.String()))
		if rule := right.Rule; rule != nil {
			names := strings.Join(rule.ResourceNames, ", ")
			if rule.MoreNames > 0 {
				names += fmt.Sprintf(" and %d more", rule.MoreNames)
			}
			line := joined(" named ", "rule: "+strings.Join(rule.Verbs, ", ")+" on "+strings.Join(rule.Resources, ", "), names)
			lines = append(lines, joined("  ", line, rule.Location.String()))
		}
		lines = append(lines, right.Check)
	}
	if step.Condition != "" {
		lines = append(lines, "if "+step.Condition)
	}
	if step.Omitted > 0 {
		lines = append(lines, "… "+count(step.Omitted, "more step")+" …")
	}
	return slices.DeleteFunc(lines, func(line string) bool { return line == "" })
}
