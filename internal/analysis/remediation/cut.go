package remediation

import (
	"slices"

	"secret-audit/internal/api"
)

// Cut finds a smallest set of changes after which nobody who counts reaches the Secrets. Among sets of that size it
// looks for the one that takes the least meant access.
func (p *Planner) Cut() (*Outcome, error) { return p.solve(p.cut, 0) }

func (p *Planner) cut() (api.Plan, []edit) {
	p.permits = func(e edit) bool { return !p.cost(e).rightful && !p.cost(e).deniesUse }
	// A plan of more changes than this is not measured change by change.
	measured := max(Top, p.builds)
	end, shares, finished := p.cover()
	end = p.prune(end)
	search := newExact(p, end)
	search.below(p.basis)
	end, others := p.refine(search.best)
	edits := slices.SortedStableFunc(slices.Values(end.edits), func(a, b edit) int { return int(p.cost(a).risk - p.cost(b).risk) })

	plan := api.Plan{Exposure: p.basis.exposure, ExposureAfter: end.exposure, Changes: []api.Change{}, Exact: search.whole && finished, Stopped: !finished}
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
	now := p.basis
	for i, e := range edits {
		next := end
		if i+1 < len(edits) {
			next = p.after(edits[:i+1])
		}
		p.noteUsers(e, now, next)
		plan.Changes = append(plan.Changes, p.describe(edits[:i], e, now.exposure-next.exposure))
		if other, ok := others[e]; ok {
			instead := p.with(now, other)
			p.noteUsers(other, now, instead)
			plan.Alternatives = append(plan.Alternatives, api.Alternative{InsteadOf: i + 1, Change: p.describe(edits[:i], other, now.exposure-instead.exposure)})
		}
		now = next
	}
}

// cover traces every reader around the edits of those before it, and builds the graph to see what that missed, until
// no chain can be broken. It gives each edit's estimated share, and is false if it stopped sooner.
func (p *Planner) cover() (*state, map[edit]int, bool) {
	const mostRounds, mostChains = 60, 20_000
	now, shares := p.basis, map[edit]int{}
	for range mostRounds {
		m := newMask(now)
		var round []edit
		for _, r := range now.readers {
			if p.ctx.Err() != nil {
				return now, shares, false
			}
			t := p.trace(now, r, m, p.bySetting, mostChains)
			for i, e := range t.edits {
				if _, made := shares[e]; !made {
					round = append(round, e)
				}
				shares[e] += t.gains[i]
			}
		}
		if len(round) == 0 {
			return now, shares, true
		}
		now = p.with(now, round...)
	}
	return now, shares, false
}

// prune drops the edits that later ones have made needless, and those that another route, which must stay, makes useless.
func (p *Planner) prune(s *state) *state {
	if s.exposure == p.basis.exposure {
		return p.basis
	}
	if len(s.edits) < 2 || len(s.edits) > p.builds/2 {
		return s
	}
	for i := 0; i < len(s.edits) && !p.spent(); {
		if tried := p.after(slices.Delete(slices.Clone(s.edits), i, i+1)); tried.exposure <= s.exposure {
			s = tried
		} else {
			i++
		}
	}
	return s
}

// refine tries each edit's rivals in its place. It keeps the one that costs the least, and gives the next best.
func (p *Planner) refine(s *state) (*state, map[edit]edit) {
	// Even the largest cluster is worth this many graphs, so that a cut of one change is the gentlest.
	const leastTries, mostTries = 3, 6
	p.builds = max(p.builds, leastTries)
	others := map[edit]edit{}
	for i := range s.edits {
		taken := s.edits[i]
		rivals := slices.DeleteFunc(slices.Clone(p.rivals[taken]), func(e edit) bool { return slices.Contains(s.edits, e) || futile(s, e) })
		slices.SortStableFunc(rivals, func(a, b edit) int { return p.cost(a).compare(p.cost(b)) })
		tries := 0
		for _, rival := range rivals {
			// The rivals that are left cost more than this one, and so more than the next best.
			if other, ok := others[s.edits[i]]; p.spent() || tries == mostTries || ok && p.cost(other).compare(p.cost(rival)) <= 0 {
				break
			}
			tries++
			tried := p.after(slices.Replace(slices.Clone(s.edits), i, i+1, rival))
			switch {
			case tried.exposure > s.exposure:
			case p.cost(rival).compare(p.cost(s.edits[i])) < 0:
				// The earlier alternatives were measured beside the edit that now goes.
				others = map[edit]edit{rival: s.edits[i]}
				s = tried
			default:
				others[s.edits[i]] = rival
			}
		}
	}
	return s, others
}
