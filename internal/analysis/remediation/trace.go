package remediation

import (
	"slices"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/rbac"
	"secret-audit/internal/util/lists"
)

// mask lays edits over a state's graph, so that a search goes around what they remove.
type mask struct {
	// built is the inventory that the graph points into, and inv the state's own.
	built, inv *inventory.Inventory
	grants     map[maskedGrant]bool
	// rules holds what has become of a rule. It may have been split in two.
	rules  map[*inventory.Rule][]inventory.Rule
	causes []string
}

type maskedGrant struct {
	binding *inventory.Binding
	holder  ident.Subject
}

func newMask(s *state) *mask {
	return &mask{built: s.graph.Inventory(), inv: s.inv, grants: map[maskedGrant]bool{}, rules: map[*inventory.Rule][]inventory.Rule{}}
}

func (m *mask) add(e edit) {
	switch {
	case e.onBinding():
		for _, at := range e.boundSubjects(m.built) {
			m.grants[maskedGrant{&m.built.Bindings[at.binding], at.subject}] = true
		}
	case e.onRole():
		rule := &m.built.Roles[e.object].Rules[e.rule]
		if m.rules[rule] == nil {
			m.rules[rule] = []inventory.Rule{m.inv.Roles[e.object].Rules[e.rule]}
		}
		e.rule = 0
		m.rules[rule] = e.rewrite(m.rules[rule])
	default:
		m.causes = append(m.causes, e.word)
	}
}

func (m *mask) Grant(binding *inventory.Binding, holder ident.Subject) bool {
	return m.grants[maskedGrant{binding, holder}]
}

func (m *mask) Right(rule *inventory.Rule, request rbac.Request) bool {
	now, edited := m.rules[rule]
	if !edited {
		return !rbac.Matches(&rule.PolicyRule, request)
	}
	return !slices.ContainsFunc(now, func(r inventory.Rule) bool { return rbac.Matches(&r.PolicyRule, request) })
}

func (m *mask) Setting(cause string) bool { return slices.Contains(m.causes, cause) }

func (p *Planner) pathAvoiding(s *state, r reader, blocks graph.Blocks) graph.PathAvoiding {
	return s.graph.PathAvoiding(r.subject, r.subject == p.goal.Subject, r.exposed, blocks)
}

// editPicker picks one of a chain's edits, which come in the order of their harm and then of blame.
type editPicker func(edits []edit) edit

// byRule picks an edit of a role, which serves all who hold it, and leaves them its other rules.
func (p *Planner) byRule(edits []edit) edit { return p.firstOf(edits, edit.onRole) }

// byBinding picks an edit of a binding, which ends at once all the routes that its role opens.
func (p *Planner) byBinding(edits []edit) edit { return p.firstOf(edits, edit.onBinding) }

// bySetting picks an add-on's setting, which closes its route to everyone, and else a binding.
func (p *Planner) bySetting(edits []edit) edit {
	if i := slices.IndexFunc(edits, func(e edit) bool { return e.action == changeSetting }); i >= 0 {
		return edits[i]
	}
	return p.byBinding(edits)
}

// firstOf picks the first edit that passes a test, if it does no more harm than the first of all.
func (p *Planner) firstOf(edits []edit, test func(edit) bool) edit {
	if i := slices.IndexFunc(edits, test); i >= 0 && p.cost(edits[i]).compareHarm(p.cost(edits[0])) == 0 {
		return edits[i]
	}
	return edits[0]
}

// editSequence is the edits that take a reader's reach, one chain after another.
type editSequence struct {
	edits []edit
	// gains holds what each edit is estimated to remove, after those before it. It is 0 where another route remains.
	gains []int
	// unfinished is set when the sequence ended at its bound.
	unfinished bool
	work       int
}

// trace follows a reader until no chain is left that can be broken, or for a number of chains. It adds its edits to the mask.
func (p *Planner) trace(s *state, r reader, m *mask, pick editPicker, chains int) editSequence {
	// Each chain is a search of its own, so a reader with thousands of bindings costs the square of their number.
	const mostWork = 10_000_000
	var t editSequence
	targets := r.exposed
	if s.floor != nil {
		targets = targets.Minus(p.goal.reach(s.floor, r.subject))
	}
	for chain := 0; chain < chains && t.work < mostWork; chain++ {
		d := p.pathAvoiding(s, reader{r.subject, targets}, m)
		t.work += d.Work
		if len(t.gains) > 0 {
			t.gains[len(t.gains)-1] += targets.Weight() - d.Reached.Weight()
		}
		if d.Reached.Empty() {
			return t
		}
		edits := lists.Filter(p.editsOf(s, &d.Chain), func(e edit) bool { return !slices.Contains(t.edits, e) })
		if useful := lists.Filter(edits, func(e edit) bool { return !leavesEquivalentVerb(s, e) }); len(useful) > 0 {
			edits = useful
		}
		targets = d.Reached
		if len(edits) == 0 {
			targets = targets.Minus(s.graph.Set(d.Chain.Secrets)).Minus(p.goal.reach(p.floor(s), r.subject))
			continue
		}
		e := pick(edits)
		m.add(e)
		t.edits = append(t.edits, e)
		t.gains = append(t.gains, 0)
	}
	t.unfinished = true
	return t
}
