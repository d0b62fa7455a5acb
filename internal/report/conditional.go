package report

import (
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/util/english"
)

// This file folds conditional entries by their cause, for impact, explain, access and who-can.

// conditionalCause is the entries whose first conditional steps rest on the same sort of condition.
type conditionalCause []api.Access

func firstConditionalStep(path []api.Step) *api.Step {
	for i := range path {
		if path[i].Level == api.Conditional {
			return &path[i]
		}
	}
	return &api.Step{}
}

// foldByCondition keeps the order of the entries. The objects that a condition is about do not tell causes apart.
func foldByCondition(entries []api.Access) []conditionalCause {
	var causes []conditionalCause
	places := map[string]int{}
	for _, entry := range entries {
		step := firstConditionalStep(entry.Path)
		key := step.Addon + " " + step.ConditionKind
		if _, known := places[key]; !known {
			places[key] = len(causes)
			causes = append(causes, nil)
		}
		causes[places[key]] = append(causes[places[key]], entry)
	}
	return causes
}

// names lists what the entries differ in, such as their subjects or their Secrets.
func (c conditionalCause) names(nameOf func(*api.Access) string) []string {
	var names []string
	listed := map[string]bool{}
	for i := range c {
		if name := nameOf(&c[i]); !listed[name] {
			listed[name] = true
			names = append(names, name)
		}
	}
	return names
}

// chain is the first entry's, with its conditions.
func (c conditionalCause) chain() (label, text string) {
	if len(c) == 1 {
		return "How: ", chainText(c[0].Path)
	}
	return "For example: ", chainText(c[0].Path)
}

func (c conditionalCause) markdown(nameOf func(*api.Access) string, most int) string {
	label, chain := c.chain()
	return codes(c.names(nameOf), most) + detail + label + prose(chain)
}

func (s *screen) conditionalCauses(causes []conditionalCause, nameOf func(*api.Access) string) {
	const mostCauses, mostNamed = 5, 8
	all := s.All || s.wide
	for i, cause := range causes {
		if i == mostCauses && !all {
			rest := slices.Concat(causes[i:]...)
			s.say(faint, gutter, "… and on other conditions (-o wide shows them): "+english.Some(rest.names(nameOf), mostNamed))
			return
		}
		names := cause.names(nameOf)
		if all {
			s.say(cyan, bullet, english.List(names))
		} else {
			s.say(cyan, bullet, english.Some(names, mostNamed))
		}
		label, chain := cause.chain()
		s.say(plain, body+label, chain)
	}
}

// entryName is what the entries of a list differ in.
func entryName(list *api.AccessList) func(*api.Access) string {
	if list.Subject.Name != "" {
		return secretsText
	}
	return subjectText
}

func (s *screen) conditionalAccess(list *api.AccessList, belowTable bool) {
	if belowTable {
		s.blank()
	}
	s.say(bold, "", "On a condition (--conditional has a row for each):")
	s.conditionalCauses(foldByCondition(list.Conditional), entryName(list))
}

// conditionalFooter is one line for the conditional entries that are not shown above it. It names the first cause.
func conditionalFooter(list *api.AccessList, shownAbove bool) string {
	const named, flag = 3, " (--conditional lists them)"
	rest := list.ConditionalOmitted
	switch {
	case shownAbove && len(list.Conditional) > 0:
		rest -= len(list.Conditional)
	case len(list.Conditional) > 0:
		cause := foldByCondition(list.Conditional)[0]
		line := english.Some(cause.names(subjectText), named) + ", if " + firstConditionalStep(cause[0].Path).Condition
		if rest > len(cause) {
			line += "; and " + english.Count(rest-len(cause), "more conditional entry")
		}
		return line + flag
	}
	if rest == 0 {
		return ""
	}
	return english.Count(rest, "conditional entry") + flag
}

func (p *page) conditionalAccess(list *api.AccessList) {
	causes := foldByCondition(list.Conditional)
	p.list("### On a condition\n", len(causes), markdownLimit-2000, func(i int) string {
		return "- " + causes[i].markdown(entryName(list), mostOnPage)
	})
}
