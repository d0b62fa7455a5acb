package report

import (
	"fmt"
	"slices"
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/report/render"
	"secret-audit/internal/util/english"
	"secret-audit/internal/util/lists"
)

func (v *view) explanation(e *api.Explanation) render.Page {
	certain, conditional := api.SplitConditional(e.Access)
	if !e.FoldConditional || v.listsAll() {
		certain, conditional = e.Access, nil
	}
	shown := firstOfEachCause(conditional)
	var more render.Paragraph
	if n := len(conditional) - len(shown); n > 0 {
		more = v.leftOut(english.Count(n, "more conditional route") + " (--conditional lists them)")
	}
	subject, secrets := e.Subject.String(), e.Secrets.Phrase()
	var head, routes render.Block
	switch {
	case len(e.Access) == 0 && e.SawAll(api.TopicAccess):
		head = render.Title(say("There is no route from " + subject + " to " + secrets + "."))
	case len(e.Access) == 0:
		head = render.Title(say("Whether " + subject + " reaches " + secrets + " is unknown: nothing that was seen leads there."))
	case e.Access[0].Level == api.Conditional:
		head = title(subject + " may reach " + secrets + " by " + english.Count(len(e.Access), "conditional route"))
		routes = render.Blocks{v.branches(treeOf(slices.Concat(certain, shown))), more}
	default:
		head = title(subject + " reaches " + secrets + " by " + english.Count(len(certain), "route"))
		brief := render.Bullets(render.Accent, lists.Map(shown, func(route api.Access) string { return chainText(route.Path) })...)
		routes = render.Blocks{v.branches(treeOf(certain)), titled("It may also by "+english.Count(len(conditional), "conditional route"), brief), more}
	}
	if !v.screen {
		// The tree has several lines for each step, and a table one for each route.
		routes = v.accessTable(e.Access)
	}
	routes = render.Blocks{routes, v.closedRoutes(e.Closed)}
	if e.Cut {
		return v.frame(e, head, routes, render.Say(render.Warning, "The list is cut: there are more routes than these."))
	}
	return v.frame(e, head, routes)
}

func (v *view) branches(all []*branch) render.Blocks {
	var alike []string
	if !v.listsAll() {
		all, alike = foldBranches(all)
	}
	var items render.Blocks
	for _, b := range all {
		item := render.Item{Marker: render.Branch, Line: render.Say(styleOf(b.step.Level), joined("  ", b.step.Text, bracketed(string(b.ends))))}
		for _, line := range stepLines(b.step) {
			if strings.HasPrefix(line, "kubectl ") {
				item.Body.Add(render.Command{Line: line, Style: render.Faint})
			} else {
				item.Body.Add(say(line))
			}
		}
		item.Body.Add(v.branches(b.next))
		items.Add(item)
	}
	for _, line := range alike {
		items.Add(render.Item{Marker: render.Branch, Line: faint(line)})
	}
	return items
}

// firstOfEachCause picks the conditional routes that are shown.
func firstOfEachCause(routes []api.Access) []api.Access {
	const mostCauses = 3
	firsts := lists.Map(foldByCondition(routes), func(cause conditionalCause) api.Access { return cause[0] })
	return firsts[:min(len(firsts), mostCauses)]
}

// branch is a step that some routes share.
type branch struct {
	step *api.Step
	next []*branch
	// ends is the level of the route that ends here.
	ends api.Level
}

// treeOf joins routes for as long as they have the same steps.
func treeOf(routes []api.Access) []*branch {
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

// foldBranches keeps the first few of the steps that one binding allows, and has a line for the rest.
// A right on every node's pods leads to dozens of accounts, and taking it away closes all of those routes.
func foldBranches(all []*branch) (kept []*branch, alike []string) {
	const mostShown, mostNamed = 3, 5
	var grants []string
	byGrant := map[string][]*branch{}
	for _, b := range all {
		grant := objectText(b.step.Binding)
		byGrant[grant] = append(byGrant[grant], b)
		switch n := len(byGrant[grant]); {
		case n <= mostShown || grant == "" || b.step.Setting != "":
			kept = append(kept, b)
		default:
			grants = lists.AppendNew(grants, grant)
		}
	}
	for _, grant := range grants {
		rest := slices.DeleteFunc(byGrant[grant], func(b *branch) bool { return slices.Contains(kept, b) })
		accounts := lists.Distinct(nonEmpty(lists.Map(rest, func(b *branch) string { return subjectName(b.step.Becomes) })...))
		line := joined(", to ", "… and "+english.Count(len(rest), "more way")+" by "+grant, english.Some(accounts, mostNamed))
		alike = append(alike, line+allShowsThem)
	}
	return kept, alike
}

func stepLines(step *api.Step) []string {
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
	if step.Setting != "" {
		lines = append(lines, joined("  ", "opened by: "+step.Setting, settingPlace(step)))
	}
	lines = append(lines, prefixed("if ", step.Condition))
	if step.Omitted > 0 {
		lines = append(lines, "… "+english.Count(step.Omitted, "more step")+" …")
	}
	return nonEmpty(lines...)
}

func settingPlace(step *api.Step) string {
	if step.Through == nil {
		return ""
	}
	return step.Through.Location.String()
}
