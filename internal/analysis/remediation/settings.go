package remediation

import (
	"maps"
	"slices"
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
)

// setting opens an add-on's route.
type setting struct {
	*api.Through
	// users are the subjects whose chains are known to take that route.
	users map[ident.Subject]bool
}

// settingEdits proposes the setting that opens a step, and remembers whom it lets in.
func (p *Planner) settingEdits(subject ident.Subject, step *api.Step) []edit {
	through := step.Through
	if through == nil || through.Cause == "" {
		return nil
	}
	if p.settings[through.Cause] == nil {
		p.settings[through.Cause] = &setting{Through: through, users: map[ident.Subject]bool{}}
	}
	p.settings[through.Cause].users[subject] = true
	return []edit{{action: changeSetting, word: through.Cause}}
}

// closedCauses lists the causes of the routes that some edits close.
func closedCauses(edits []edit) []string {
	var causes []string
	for _, e := range edits {
		if e.action == changeSetting {
			causes = append(causes, e.word)
		}
	}
	return causes
}

// noteUsers finds all who lose by a setting. The search follows only some subjects, and a setting closes its route to all.
func (p *Planner) noteUsers(e edit, before, after *state) {
	if e.action != changeSetting {
		return
	}
	for _, subject := range before.graph.Subjects() {
		if after.graph.ReachByOwnBindings(subject, api.Indirect).Weight() < before.graph.ReachByOwnBindings(subject, api.Indirect).Weight() {
			p.settings[e.word].users[subject] = true
		}
	}
}

func (p *Planner) describeSetting(c *api.Change, e edit) {
	s := p.settings[e.word]
	c.Object = s.Object
	c.Location = s.Location
	c.Addon = s.Addon
	c.Text = strings.TrimSuffix(s.Fix, ".")
	c.AlsoTakes = []string{"the route through " + s.Title}
	c.Affects = slices.SortedFunc(maps.Keys(s.users), ident.Subject.Compare)
}
