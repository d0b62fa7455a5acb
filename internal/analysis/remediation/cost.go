package remediation

import (
	"cmp"
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/addons/installed"
	"secret-audit/internal/model/kinds"
)

// risk sorts edits into those that are made first and those that are left to the last. An ordinary edit has 0.
// A ranking orders edits by their risk first, however much they remove.
type risk int

const (
	// inUse is that of narrowing a right to what an audit log shows of it.
	inUse risk = iota + 1
	// breaksOperator is that of taking a right from an account that reconciles custom kinds, and has no stock install to compare with.
	breaksOperator
	breaksAddon
	locksOut
)

// cost is what an edit takes beside the exposure.
type cost struct {
	risk risk
	// addon is the one that loses a right of its stock install.
	addon api.Addon
	// accepted counts the Secrets that those who lose a right are meant to reach, in the place where they lose it.
	accepted int
	// ownsNamespace is set when one of them is meant to reach a whole namespace there, so that all its rights there are its own.
	ownsNamespace bool
	// acceptedForGoal is set when one of them is meant to reach the Secrets that were asked about.
	acceptedForGoal bool
	// deniesUse is set when a request of the audit log would no longer be allowed.
	deniesUse bool
	// breadth estimates how many rights go, over all subjects.
	breadth int
}

// compareHarm orders edits by what they take that is needed.
func (c cost) compareHarm(d cost) int { return cmp.Or(int(c.risk-d.risk), c.accepted-d.accepted) }

func (c cost) compare(d cost) int { return cmp.Or(c.compareHarm(d), c.breadth-d.breadth) }

func (c cost) plus(d cost) cost {
	return cost{
		risk: max(c.risk, d.risk), addon: cmp.Or(c.addon, d.addon), accepted: c.accepted + d.accepted,
		ownsNamespace: c.ownsNamespace || d.ownsNamespace, acceptedForGoal: c.acceptedForGoal || d.acceptedForGoal, deniesUse: c.deniesUse || d.deniesUse,
		breadth: c.breadth + d.breadth,
	}
}

func (c cost) warning() string {
	switch {
	case c.risk == locksOut:
		return "The cluster is administered this way, and you may lock yourself out. Make sure of another way in first, or list the subject under expected."
	case c.risk == breaksOperator:
		return "An operator runs with this right, and may stop working without it. Narrow it in the operator's chart, or list the subject under expected."
	case c.ownsNamespace && c.risk < breaksAddon:
		return "This also takes access that is meant."
	}
	return ""
}

func (p *Planner) total(edits []edit) cost {
	var sum cost
	for _, e := range edits {
		sum = sum.plus(p.cost(e))
	}
	return sum
}

func (p *Planner) cost(e edit) cost {
	c, known := p.costs[e]
	if known {
		return c
	}
	for _, at := range p.affected(e) {
		c = c.plus(p.subjectCost(at, e))
	}
	if p.narrowsUse(e) {
		c.risk = max(c.risk, inUse)
	}
	c.deniesUse = !p.keepsUses(e)
	c.breadth = p.breadth(e)
	p.costs[e] = c
	return c
}

// affected lists the bound subjects that an edit takes a right from.
func (p *Planner) affected(e edit) []boundSubject {
	switch {
	case e.onBinding():
		return e.boundSubjects(p.inv)
	case e.onRole():
		return p.index.boundSubjects(p.inv.Roles[e.object].ID)
	}
	return nil
}

var clusterAdmin = ident.Object{Kind: kinds.ClusterRole, Name: "cluster-admin"}

func (p *Planner) scopeOf(at boundSubject) ident.Scope {
	return ident.EveryIn(cmp.Or(p.inv.Bindings[at.binding].ID.Namespace, ident.Any))
}

func (p *Planner) subjectCost(at boundSubject, e edit) cost {
	g, b := p.baseline.graph, &p.inv.Bindings[at.binding]
	var c cost
	if addon, ok := p.stockAddon(at); ok {
		c.risk = breaksAddon
		c.addon = addon
	} else if g.Addons().Reconciles(at.subject) != "" {
		c.risk = breaksOperator
	}
	administers := b.Role == clusterAdmin && at.subject.Kind == ident.KindGroup || isSharedAdminGrant(b, at.subject, g.Roles())
	if b.ID.Namespace == "" && administers && !impliedGroup(at.subject) {
		c.risk = locksOut
	}
	accepted := p.baseline.accepted(at.subject)
	there := accepted.Intersect(g.Set(p.scopeOf(at)))
	// An edit of a binding takes nothing meant where the subject keeps or has a RoleBinding in each such namespace.
	wide := e.onBinding() && b.ID.Namespace == "" && !accepted.Has(ident.Everything)
	if wide && (e.action == narrowBinding || len(p.acceptedNamespaces(at)) == 0) && !accepted.Has(p.goal.Secrets) {
		return c
	}
	c.accepted = there.Weight()
	if p.goal.hasSubject() {
		return c // cutSubject measures what the subject loses.
	}
	c.ownsNamespace = there.Namespaces() > 0
	c.acceptedForGoal = accepted.Has(p.goal.Secrets) || c.ownsNamespace && !p.goal.Secrets.IsOne()
	return c
}

// impliedGroup holds for the groups that the server puts everyone, or every account, in. Those are nobody's way in.
func impliedGroup(s ident.Subject) bool {
	parent, _ := s.Parent()
	return s.IsEveryone() || parent == ident.AllAccounts
}

// stockAddon names the add-on whose stock install has a bound subject. It holds too where the account has since been given more.
func (p *Planner) stockAddon(at boundSubject) (api.Addon, bool) {
	g, b := p.baseline.graph, &p.inv.Bindings[at.binding]
	if addon, ok := g.Stock(at.subject); ok {
		return addon, true
	}
	return g.Addons().Stock(at.subject, func() []installed.RouteBinding {
		return []installed.RouteBinding{{Binding: b.ID.Name, Role: b.Role.Name, Foreign: b.ID.Namespace != at.subject.Namespace}}
	})
}

func (p *Planner) breadth(e edit) int {
	const wildcard = 50
	size := func(words []string) int {
		if slices.Contains(words, "*") {
			return wildcard
		}
		return len(words)
	}
	switch {
	case e.onBinding():
		rights := 0
		for _, rule := range p.baseline.graph.Roles().Rules(p.inv.Bindings[e.object].Role) {
			rights += size(rule.Verbs) * size(rule.Resources)
		}
		if e.action == narrowBinding {
			return 2*rights - 1
		}
		return 2 * rights
	case e.onRole():
		rule, rights := &p.inv.Roles[e.object].Rules[e.rule], 1
		switch e.action {
		case dropVerb:
			rights = 2 * size(rule.Resources)
		case dropResource:
			rights = 2 * size(rule.Verbs)
		}
		return len(p.affected(e))*rights + 1
	case p.settings[e.word].Object.Name == "":
		// It is advice that names no object to edit, so an edit that does as much is better.
		return wildcard * wildcard
	}
	return 0
}

// losesAccepted reports whether a holder can no longer read some Secret that it is meant to. Where only some of a namespace
// is meant, that depends on the holder's other rights, and so is measured.
func (p *Planner) losesAccepted(e edit, before, after *state) bool {
	// These keep what is meant by adding it again, which an overlay does not show.
	if p.overlays && (e.action == narrowBinding || e.action == restrictNames) {
		return false
	}
	for _, at := range p.affected(e) {
		had := before.graph.ReachByOwnBindings(at.subject, api.Direct).Intersect(before.accepted(at.subject))
		for scope := range had.Scopes(p.scopeOf(at)) {
			if !after.graph.Reach(at.subject, api.Direct).Has(scope.Within(p.scopeOf(at))) {
				return true
			}
		}
	}
	return false
}
