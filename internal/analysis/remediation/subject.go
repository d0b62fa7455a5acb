package remediation

import (
	"slices"
	"sort"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
	"secret-audit/internal/util/cache"
	"secret-audit/internal/util/lists"
)

// This file keeps a cut for one subject to that subject's excess: it takes no right from another, and nothing that is meant.

func (goal *Goal) hasSubject() bool { return goal.Subject.Name != "" }

// Meant is Accepted, with the goal's subject also meant to have what its groups have and are meant to.
func (goal *Goal) Meant(g *graph.Graph) Accepted {
	accepted := goal.Accepted(g)
	return cached(func(s ident.Subject) graph.Set {
		meant := accepted(s)
		if s != goal.Subject {
			return meant
		}
		for _, group := range g.AllGroupsOf(s) {
			meant = meant.Union(accepted(group).Intersect(g.Reach(group, api.Indirect)))
		}
		switch {
		case !goal.OverrulesAccepted:
			return meant
		case meant.Has(ident.Everything):
			return g.None()
		}
		return meant.Minus(g.Set(ident.EveryIn(goal.Secrets.Namespace)))
	})
}

// LosesMeant reports whether the goal's subject has some meant access in one graph that it lacks in another, or has only
// less directly there. The graphs need not share their Sets.
func (goal *Goal) LosesMeant(before, after *graph.Graph, meant Accepted) bool {
	for _, level := range []api.Level{api.Direct, api.Indirect} {
		kept := after.Reach(goal.Subject, level)
		for scope := range before.Reach(goal.Subject, level).Intersect(meant(goal.Subject)).Scopes(ident.Everything) {
			if !kept.Has(scope) {
				return true
			}
		}
	}
	return false
}

func (p *Planner) losesMeant(after *graph.Graph) bool {
	return p.goal.LosesMeant(p.baseline.graph, after, p.baseline.accepted)
}

// cutSubject is cut with the edits that take only the subject's excess. Two edits that are harmless alone may take
// something meant together, such as a rule's get and its list. The later one is then ruled out, and the search runs again.
func (p *Planner) cutSubject() (api.Plan, []edit) {
	verdicts := cache.Map[edit, bool]{}
	p.permits = func(e edit) bool { return verdicts.Of(e, func() bool { return p.takesOnlyExcess(e) }) }
	for isFirst := true; ; isFirst = false {
		plan, edits := p.cut()
		if !isFirst {
			plan.Exact = false
			plan.Method = "A heuristic: these changes do what is shown, but a smaller set may exist."
		}
		if len(edits) == 0 || p.ctx.Err() != nil || !p.losesMeant(p.build(edits).graph) {
			return plan, edits
		}
		// More edits only take more, so the first that is too many can be found by halving.
		harmless := sort.Search(len(edits)-1, func(i int) bool { return p.losesMeant(p.build(edits[:i+1]).graph) })
		verdicts[edits[harmless]] = false
		p.baseline.floor, p.alternatives = nil, map[edit][]edit{}
	}
}

func (p *Planner) takesOnlyExcess(e edit) bool {
	isOther := func(at boundSubject) bool { return at.subject != p.goal.Subject }
	// A setting closes its route to everyone.
	if e.action == changeSetting || slices.ContainsFunc(p.affected(e), isOther) || p.cost(e).deniesUse {
		return false
	}
	// These keep what is meant by adding it again, which a mask does not show.
	if e.action == narrowBinding || e.action == restrictNames || p.baseline.accepted(p.goal.Subject).Empty() {
		return true
	}
	m := newMask(p.baseline)
	m.add(e)
	return !p.losesMeant(p.baseline.graph.Without(m))
}

// listObstacles gives a chain for each of the widest parts of what the subject keeps, and says why no change cuts it.
func (p *Planner) listObstacles(plan *api.Plan, s *state) {
	const mostShown = 50
	plan.Remaining, plan.Obstacles = nil, nil
	r, _ := s.reader(p.goal.Subject)
	for !r.exposed.Empty() && len(plan.Remaining) < mostShown {
		chain := p.pathAvoiding(s, r, nil).Chain
		rest := r.exposed.Minus(s.graph.Set(chain.Secrets))
		if len(chain.Path) == 0 || rest == r.exposed {
			break
		}
		r.exposed = rest
		plan.Remaining = append(plan.Remaining, chain)
		plan.Obstacles = lists.AppendNew(plan.Obstacles, p.obstacleTo(&chain))
	}
}

// obstacleTo looks at the first right of a chain, which is the only one that can be the subject's own.
func (p *Planner) obstacleTo(chain *api.Access) api.Obstacle {
	o := api.Obstacle{Reason: api.Unbound}
	for i := range chain.Path {
		step := &chain.Path[i]
		if through := step.Through; through != nil && through.Cause != "" {
			o.Setting = through.Fix
		}
		if _, isStock := p.baseline.graph.Stock(step.Actor); step.Actor != chain.Subject && step.Binding.Name != "" && !isStock {
			o.Through = step.Actor
		}
	}
	first := &chain.Path[0]
	for _, right := range first.Rights() {
		holder := right.Grantee(right.Holder(first.Actor))
		switch {
		case holder != chain.Subject:
			o.Reason, o.Binding, o.Group = api.OfGroup, right.Binding, holder
		case right.Binding.Name == "" || graph.IsBootstrapRight(&right, holder):
		case slices.ContainsFunc(p.bindingEdits(chainRight{Right: &right, holder: holder}), func(e edit) bool { return p.cost(e).deniesUse }):
			return api.Obstacle{Reason: api.InUse, Binding: right.Binding, Through: o.Through, Setting: o.Setting}
		default:
			return api.Obstacle{Reason: api.WithMeant, Binding: right.Binding, Through: o.Through, Setting: o.Setting}
		}
	}
	return o
}
