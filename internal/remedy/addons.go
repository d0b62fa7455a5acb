package remedy

import (
	"slices"
	"strings"

	"secret-audit/internal/ident"
	"secret-audit/internal/result"
)

// settingEdits lists the settings of add-ons that would break a chain, and remembers whom each lets in.
func (p *planner) settingEdits(a *result.Access) []edit {
	var edits []edit
	for i := range a.Path {
		through := a.Path[i].Parts.Through
		if through == nil || through.Cause == "" {
			continue
		}
		if p.settings[through.Cause] == nil {
			p.settings[through.Cause] = &setting{Through: through, users: map[ident.Subject]bool{}}
		}
		p.settings[through.Cause].users[a.Subject] = true
		edits = append(edits, edit{action: changeSetting, word: through.Cause})
	}
	return edits
}

// setting opens an add-on's route.
type setting struct {
	*result.Through
	// users are the subjects whose chains are known to take that route.
	users map[ident.Subject]bool
}

// closedBy lists the causes of the routes that some edits close.
func closedBy(edits []edit) []string {
	var causes []string
	for _, e := range edits {
		if e.action == changeSetting {
			causes = append(causes, e.word)
		}
	}
	return causes
}

func (p *planner) describeSetting(c *result.Change, e edit) {
	s := p.settings[e.word]
	// The search follows only the subjects that were asked about, and a setting closes its route to all.
	closed := p.after([]edit{e}).graph
	for _, subject := range p.original.Subjects() {
		if !p.original.BoundReach(subject, result.Indirect).Minus(closed.BoundReach(subject, result.Indirect)).Empty() {
			s.users[subject] = true
		}
	}
	c.Object = s.Object
	c.Location = s.Location
	c.Addon = s.Addon
	c.Text = strings.TrimSuffix(s.Fix, ".")
	c.AlsoTakes = []string{"the route through " + s.Title}
	for subject := range s.users {
		c.Affects = append(c.Affects, subject)
	}
	slices.SortFunc(c.Affects, ident.Subject.Compare)
}

// addonOf names the add-on whose own account a subject is, at its stock reach before any edit.
func (p *planner) addonOf(s ident.Subject) string {
	addon, known := p.stock[s]
	if !known {
		addon, _ = p.original.Stock(s)
		p.stock[s] = addon
	}
	return addon.Name
}

// outcome completes a plan with the add-ons whose stock rights its changes take.
func (p *planner) outcome(plan result.Plan, end *state) *Outcome {
	for _, addon := range p.stock {
		named := slices.ContainsFunc(plan.Changes, func(c result.Change) bool { return c.Addon == addon.Name })
		if addon.Name != "" && named && !slices.Contains(plan.Addons, addon) {
			plan.Addons = append(plan.Addons, addon)
		}
	}
	slices.SortFunc(plan.Addons, func(a, b result.Addon) int { return strings.Compare(a.Name, b.Name) })
	return &Outcome{Plan: plan, state: end}
}

// breaks names the add-on that an edit takes stock rights from, if it takes from nobody else. It may need them to work.
func (p *planner) breaks(e edit) string {
	switch e.action {
	case changeSetting:
		return ""
	case dropSubject:
		return p.addonOf(e.subject)
	}
	holders := p.holders.of(p.inv.Roles[e.object].ID)
	if len(holders) == 0 || slices.ContainsFunc(holders, func(s ident.Subject) bool { return p.addonOf(s) == "" }) {
		return ""
	}
	return p.addonOf(holders[0])
}

// stockLast orders edits so that those which may break an add-on come after the others.
func (p *planner) stockLast(a, b edit) int {
	return min(len(p.breaks(a)), 1) - min(len(p.breaks(b)), 1)
}
