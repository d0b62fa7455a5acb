package report

import (
	"fmt"
	"slices"
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/util/english"
)

func (s *screen) explanation(e *api.Explanation) {
	certain, conditional := api.SplitConditional(e.Access)
	if !e.FoldConditional || s.wide {
		certain, conditional = e.Access, nil
	}
	switch {
	case len(e.Access) == 0 && e.SawAll(api.TopicAccess):
		s.say(plain, "", "There is no route from "+e.Subject.String()+" to "+e.Secrets.Phrase()+".")
	case len(e.Access) == 0:
		s.say(plain, "", "Whether "+e.Subject.String()+" reaches "+e.Secrets.Phrase()+" is unknown: nothing that was seen leads there.")
	case e.Access[0].Level == api.Conditional:
		s.say(bold, "", e.Subject.String()+" may reach "+e.Secrets.Phrase()+" by "+english.Count(len(e.Access), "conditional route"))
		s.branches("", grow(certain))
		s.conditionalRoutes(conditional)
	default:
		s.say(bold, "", e.Subject.String()+" reaches "+e.Secrets.Phrase()+" by "+english.Count(len(certain), "route"))
		s.branches("", grow(certain))
		if len(conditional) > 0 {
			s.blank()
			s.say(bold, "", "It may also by "+english.Count(len(conditional), "conditional route"))
			s.briefRoutes(conditional)
		}
	}
	if e.Cut {
		s.say(yellow, "", "The list is cut: there are more routes than these.")
	}
}

// firstOfEachCause picks the conditional routes that are shown.
func firstOfEachCause(routes []api.Access) []api.Access {
	const mostCauses = 3
	var shown []api.Access
	for _, cause := range foldByCondition(routes) {
		shown = append(shown, cause[0])
	}
	return shown[:min(len(shown), mostCauses)]
}

// conditionalRoutes shows the bindings and rules of each route, for an answer that has no certain one.
func (s *screen) conditionalRoutes(routes []api.Access) {
	shown := firstOfEachCause(routes)
	s.branches("", grow(shown))
	s.moreRoutes(len(routes) - len(shown))
}

// briefRoutes has a line for each route.
func (s *screen) briefRoutes(routes []api.Access) {
	shown := firstOfEachCause(routes)
	for _, route := range shown {
		s.say(cyan, bullet, chainText(route.Path))
	}
	s.moreRoutes(len(routes) - len(shown))
}

func (s *screen) moreRoutes(n int) {
	if n > 0 {
		s.say(faint, "+ ", english.Count(n, "more conditional route")+" (--conditional lists them)")
	}
}

// branch is a step that some routes share.
type branch struct {
	step *api.Step
	next []*branch
	// ends is the level of the route that ends here.
	ends api.Level
}

func grow(routes []api.Access) []*branch {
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
	all, alike := s.foldBranches(all)
	for i, b := range all {
		fork, below := "├─ ", "│  "
		if i == len(all)-1 && len(alike) == 0 {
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
	for i, line := range alike {
		if i == len(alike)-1 {
			s.hang(faint, trunk+"└─ ", trunk+"   ", line)
		} else {
			s.hang(faint, trunk+"├─ ", trunk+"│  ", line)
		}
	}
}

// foldBranches keeps the first few of the steps that one binding allows, and has a line for the rest.
// A right on every node's pods leads to dozens of accounts, and taking it away closes all of those routes.
func (s *screen) foldBranches(all []*branch) (kept []*branch, alike []string) {
	const mostShown, mostNamed = 3, 5
	if s.wide {
		return all, nil
	}
	var grants []string
	byGrant := map[string][]*branch{}
	for _, b := range all {
		grant := objectText(b.step.Binding)
		byGrant[grant] = append(byGrant[grant], b)
		switch n := len(byGrant[grant]); {
		case n <= mostShown || grant == "" || b.step.Setting != "":
			kept = append(kept, b)
		case !slices.Contains(grants, grant):
			grants = append(grants, grant)
		}
	}
	for _, grant := range grants {
		rest := slices.DeleteFunc(byGrant[grant], func(b *branch) bool { return slices.Contains(kept, b) })
		var accounts []string
		for _, b := range rest {
			if to := b.step.Becomes; to.Name != "" && !slices.Contains(accounts, to.String()) {
				accounts = append(accounts, to.String())
			}
		}
		line := joined(", to ", "… and "+english.Count(len(rest), "more way")+" by "+grant, english.Some(accounts, mostNamed))
		alike = append(alike, line+" (-o wide shows all)")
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
	if step.Condition != "" {
		lines = append(lines, "if "+step.Condition)
	}
	if step.Omitted > 0 {
		lines = append(lines, "… "+english.Count(step.Omitted, "more step")+" …")
	}
	return slices.DeleteFunc(lines, func(line string) bool { return line == "" })
}

func settingPlace(step *api.Step) string {
	if step.Through == nil {
		return ""
	}
	return step.Through.Location.String()
}
