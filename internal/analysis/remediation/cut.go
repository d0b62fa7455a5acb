package remediation

import (
	"slices"

	"secret-audit/internal/api"
)

// Cut finds a smallest set of changes after which nobody who counts reaches the Secrets. Among sets of that size it
// looks for the one that takes the least meant access.
func (p *Planner) Cut() (*Outcome, error) {
	if p.goal.hasSubject() {
		return p.solve(p.cutSubject, 0)
	}
	p.permits = func(e edit) bool { return !p.cost(e).acceptedForGoal && !p.cost(e).deniesUse }
	return p.solve(p.cut, 0)
}

func (p *Planner) cut() (api.Plan, []edit) {
	// A plan of more changes than this is not measured change by change.
	measured := max(Top, p.buildsLeft)
	end, shares, finished := p.cover()
	end = p.prune(end)
	search := newExactSearch(p, end)
	search.below(p.baseline)
	end, others := p.refine(search.best)
	edits := slices.SortedStableFunc(slices.Values(end.edits), func(a, b edit) int { return int(p.cost(a).risk - p.cost(b).risk) })

	plan := api.Plan{Exposure: p.baseline.exposure, ExposureAfter: end.exposure, Changes: []api.Change{}, Exact: search.whole && finished, Stopped: !finished}
	plan.Method = "Exact: no smaller set of such changes does the same."
	if !plan.Exact {
		plan.Method = "A heuristic: these changes do what is shown, but the search reached its bound, so a smaller set may exist."
	}
	if finished {
		p.listRemaining(&plan, end)
	}
	if len(edits) <= measured {
		p.measure(&plan, edits, end, others)
		return plan, edits
	}
	plan.Method += sharesEstimated
	for i, e := range edits {
		change := p.describe(edits[:i], e, shares[e])
		change.Estimated = true
		plan.Changes = append(plan.Changes, change)
	}
	return plan, edits
}

// measure describes each edit, and the one that could stand in for it, with what it removes after those before it.
func (p *Planner) measure(plan *api.Plan, edits []edit, end *state, others map[edit]edit) {
	now := p.baseline
	for i, e := range edits {
		next := p.addMeasured(plan, now, edits, end)
		if other, ok := others[e]; ok {
			instead := p.with(now, other)
			p.noteUsers(other, now, instead)
			plan.Alternatives = append(plan.Alternatives, api.Alternative{InsteadOf: i + 1, Change: p.describe(edits[:i], other, now.exposure-instead.exposure)})
		}
		now = next
	}
}

// addMeasured adds to a plan the first of the edits that a state lacks, and gives the state after it. All of them lead to end.
func (p *Planner) addMeasured(plan *api.Plan, now *state, edits []edit, end *state) *state {
	next, e := end, edits[len(now.edits)]
	if len(now.edits)+1 < len(edits) {
		next = p.with(now, e)
	}
	p.noteUsers(e, now, next)
	plan.Changes = append(plan.Changes, p.describe(now.edits, e, now.exposure-next.exposure))
	return next
}

// cover traces every reader around the edits of those before it, and builds the graph to see what that missed, until
// no chain can be broken. It gives each edit's estimated share, and is false if it stopped sooner.
func (p *Planner) cover() (*state, map[edit]int, bool) {
	const mostRounds, mostChains, mostUnfinished = 60, 20_000, 3
	now, shares := p.baseline, map[edit]int{}
	for range mostRounds {
		m := newMask(now)
		var round []edit
		unfinished := 0
		for _, r := range now.readers {
			if unfinished == mostUnfinished {
				break
			}
			if p.ctx.Err() != nil {
				return now, shares, false
			}
			t := p.trace(now, r, m, p.bySetting, mostChains)
			if t.unfinished {
				unfinished++
				continue
			}
			for i, e := range t.edits {
				if _, made := shares[e]; !made {
					round = append(round, e)
				}
				shares[e] += t.gains[i]
			}
		}
		if len(round) == 0 {
			return now, shares, unfinished == 0
		}
		now = p.with(now, round...)
		if unfinished > 0 {
			break
		}
	}
	return now, shares, false
}

// prune drops the edits that later ones have made needless, and those that another route, which must stay, makes useless.
func (p *Planner) prune(s *state) *state {
	if s.exposure == p.baseline.exposure {
		return p.baseline
	}
	if len(s.edits) < 2 || len(s.edits) > p.buildsLeft/2 {
		return s
	}
	for i := 0; i < len(s.edits) && !p.outOfBudget(); {
		if tried := p.after(slices.Delete(slices.Clone(s.edits), i, i+1)); tried.exposure <= s.exposure {
			s = tried
		} else {
			i++
		}
	}
	return s
}

// refine tries each edit's alternatives in its place. It keeps the one that costs the least, and gives the next best.
func (p *Planner) refine(s *state) (*state, map[edit]edit) {
	// Even the largest cluster is worth this many graphs, so that a cut of one change is the gentlest.
	const leastTries, mostTries = 3, 6
	p.buildsLeft = max(p.buildsLeft, leastTries)
	others := map[edit]edit{}
	for i := range s.edits {
		taken := s.edits[i]
		alternatives := slices.DeleteFunc(slices.Clone(p.alternatives[taken]), func(e edit) bool { return slices.Contains(s.edits, e) || leavesEquivalentVerb(s, e) })
		slices.SortStableFunc(alternatives, func(a, b edit) int { return p.cost(a).compare(p.cost(b)) })
		tries := 0
		for _, alternative := range alternatives {
			// The alternatives that are left cost more than this one, and so more than the next best.
			if other, ok := others[s.edits[i]]; p.outOfBudget() || tries == mostTries || ok && p.cost(other).compare(p.cost(alternative)) <= 0 {
				break
			}
			tries++
			tried := p.after(slices.Replace(slices.Clone(s.edits), i, i+1, alternative))
			switch {
			case tried.exposure > s.exposure:
			case p.cost(alternative).compare(p.cost(s.edits[i])) < 0:
				// The earlier alternatives were measured beside the edit that now goes.
				others = map[edit]edit{alternative: s.edits[i]}
				s = tried
			default:
				others[s.edits[i]] = alternative
			}
		}
	}
	return s, others
}
