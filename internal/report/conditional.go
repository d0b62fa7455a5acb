package report

import (
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/report/render"
	"secret-audit/internal/util/english"
	"secret-audit/internal/util/lists"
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
	return lists.GroupBy[conditionalCause](entries, func(a api.Access) string {
		step := firstConditionalStep(a.Path)
		return step.Addon + " " + step.ConditionKind
	})
}

// names lists what the entries differ in, such as their subjects or their Secrets.
func (c conditionalCause) names(nameOf func(*api.Access) string) []string {
	return lists.Distinct(lists.Map(c, func(a api.Access) string { return nameOf(&a) }))
}

// conditionalCauses has an item for each cause, with the chain of its first entry. A checklist names every entry.
func (v *view) conditionalCauses(causes []conditionalCause, nameOf func(*api.Access) string, marker render.Marker) render.Blocks {
	const mostCauses, mostNamed = 5, 8
	var items render.Blocks
	shown := v.shown(len(causes), mostCauses)
	for _, cause := range causes[:shown] {
		names, label := cause.names(nameOf), "For example: "
		if len(cause) == 1 {
			label = "How: "
		}
		most := v.shown(len(names), mostNamed)
		if !v.screen && marker != render.Checkbox {
			most = mostOnPage
		}
		items.Add(render.Item{
			Marker: marker,
			Line:   render.Paragraph{Text: render.Names(names, most), Style: render.Accent},
			Body:   render.Blocks{say(chainText(cause[0].Path)).Labelled(label)},
		})
	}
	if rest := slices.Concat(causes[shown:]...); len(rest) > 0 {
		items.Add(faint("… and on other conditions (--all shows them): " + english.Some(rest.names(nameOf), mostNamed)))
	}
	return items
}

// entryName is what the entries of a list differ in.
func entryName(list *api.AccessList) func(*api.Access) string {
	if list.Subject.Name != "" {
		return secretsText
	}
	return subjectText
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
