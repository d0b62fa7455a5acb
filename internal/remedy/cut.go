package remedy

import (
	"context"
	"slices"

	"secret-audit/internal/inventory"
	"secret-audit/internal/result"
)

// Cut finds a smallest set of changes after which nobody who counts reaches the Secrets.
func Cut(ctx context.Context, inv *inventory.Inventory, q Question) (*Outcome, error) {
	p := newPlanner(ctx, inv, q)
	end, shares := p.cover()
	end = p.prune(end)
	search := &exact{planner: p, best: end, whole: true, deepest: max(leastDepth, p.builds/buildsPerLevel)}
	search.below(p.start)
	end = search.best
	end.edits = slices.SortedStableFunc(slices.Values(end.edits), p.stockLast)

	plan := result.Plan{Exposure: p.start.exposure, ExposureAfter: end.exposure, Changes: []result.Change{}, Exact: search.whole && !p.spent()}
	plan.Method = "Exact: no smaller set of such changes does the same."
	if !plan.Exact {
		plan.Method = "A heuristic: these changes do what is shown, but the search reached its bound, so a smaller set may exist."
	}
	const mostMeasured = 25
	if len(end.edits) > mostMeasured {
		plan.Method += " Their total is measured, and each one's share of it is an estimate."
	}
	now := p.start
	for i, e := range end.edits {
		before, removes := now.inv, shares[e]
		if len(end.edits) <= mostMeasured {
			next := p.after(end.edits[:i+1])
			now, removes = next, now.exposure-next.exposure
		} else if e.action != dropSubject && e.action != changeSetting {
			before = end.inv
			if e.rule < len(inv.Roles[e.object].Rules) {
				before = inv
			}
		}
		plan.Changes = append(plan.Changes, p.describe(before, e, removes))
	}
	for _, c := range p.chains(end, len(end.readers), 1) {
		plan.Remaining = append(plan.Remaining, c.Access)
	}
	return p.outcome(plan, end), ctx.Err()
}

// cover breaks a chain of every reader in each round, by the edits that most chains share, until no chain can be broken.
func (p *planner) cover() (*state, map[edit]int) {
	const mostRounds, entriesEach = 60, 20
	now, shares := p.start, map[edit]int{}
	for range mostRounds {
		chains := p.chains(now, len(now.readers), entriesEach)
		score := map[edit]int{}
		for _, c := range chains {
			for _, e := range c.edits {
				score[e]++
			}
		}
		var round []edit
		for _, c := range chains {
			// One verb of several seldom closes a route: it is the choice only where nothing else is, or in the exact search.
			choices := slices.DeleteFunc(slices.Clone(c.edits), func(e edit) bool { return e.action == dropVerb && !closes(now, e) })
			if len(choices) == 0 {
				choices = c.edits
			}
			if taken := slices.IndexFunc(choices, func(e edit) bool { return shares[e] > 0 }); taken >= 0 {
				shares[choices[taken]]++
			} else if len(choices) > 0 {
				p.order(choices, score)
				round = append(round, choices[0])
				shares[choices[0]] = 1
			}
		}
		if len(round) == 0 || p.ctx.Err() != nil {
			break
		}
		now = p.with(now, round...)
	}
	return now, shares
}

// Verbs of one line give the same route.
var alike = [][]string{{"get", "list", "watch", "patch", "delete", "deletecollection"}, {"create", "update", "patch"}}

func closes(s *state, e edit) bool {
	rest := without(s.inv.Roles[e.object].Rules[e.rule].Verbs, e.word)
	return !slices.ContainsFunc(alike, func(verbs []string) bool {
		return slices.Contains(verbs, e.word) && slices.ContainsFunc(rest, func(verb string) bool { return slices.Contains(verbs, verb) })
	})
}

// prune drops the edits that later ones have made needless.
func (p *planner) prune(s *state) *state {
	if len(s.edits) > p.builds/2 {
		return s
	}
	for i := 0; i < len(s.edits) && !p.spent(); {
		if tried := p.after(slices.Delete(slices.Clone(s.edits), i, i+1)); tried.exposure == s.exposure {
			s = tried
		} else {
			i++
		}
	}
	return s
}

// exact looks for a smaller set than the best. Any set must break any one chain, so it tries each edit of one chain in turn.
type exact struct {
	*planner
	best *state
	// whole is false once some sets have been passed over.
	whole bool
	// deepest is the size of the largest set that is tried. The search holds a graph for each edit of a set.
	deepest int
}

const leastDepth, buildsPerLevel = 4, 25

func (x *exact) below(s *state) {
	if s.exposure <= x.best.exposure {
		if len(s.edits) < len(x.best.edits) {
			x.best = s
		}
		return
	}
	chains := slices.DeleteFunc(x.chains(s, len(s.readers), 1), func(c chain) bool { return len(c.edits) == 0 })
	for _, c := range chains {
		x.whole = x.whole && !slices.ContainsFunc(c.Path, func(step result.Step) bool { return step.Omitted > 0 })
	}
	// Where some access must stay, a chain need not be broken to do as well.
	x.whole = x.whole && (x.best.exposure == 0 || x.Secrets.Name != "*")
	if len(chains) == 0 {
		return
	}
	slices.SortStableFunc(chains, func(a, b chain) int { return len(a.edits) - len(b.edits) })
	needed, choices := len(s.edits)+disjoint(chains), chains[0].edits
	x.order(choices, nil)
	for _, e := range choices {
		if needed >= len(x.best.edits) || x.spent() {
			return
		}
		if needed > x.deepest {
			x.whole = false
			return
		}
		if !slices.Contains(s.edits, e) {
			x.below(x.with(s, e))
		}
	}
}

// disjoint counts chains that share no edit. Each needs one of its own.
func disjoint(chains []chain) int {
	count, used := 0, map[edit]bool{}
	for _, c := range chains {
		if slices.ContainsFunc(c.edits, func(e edit) bool { return used[e] }) {
			continue
		}
		count++
		for _, e := range c.edits {
			used[e] = true
		}
	}
	return count
}
