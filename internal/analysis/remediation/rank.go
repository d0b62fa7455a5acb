package remediation

import (
	"cmp"
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
)

// Top is how many changes a ranking has, unless more or fewer are asked for.
const Top = 10

// ranking is a greedy search: in each round it makes the group that removes the most for each of its edits.
type ranking struct {
	*Planner
	plan api.Plan
	// harmful holds the edits that turned out to take meant access, and useless the groups that removed nothing.
	harmful map[edit]bool
	useless map[string]bool
	// sequences are kept from round to round, until their reader's reach changes.
	sequences map[ident.Subject]tracedReader
}

// Rank finds the changes that remove the most exposure and take nothing that is meant. It ends once it has top of them,
// but never between changes that work only together.
func (p *Planner) Rank(top int) (*Outcome, error) {
	// An overlay does not count what a narrowed binding keeps, which is a small part of what it loses.
	const tolerated = 0.1
	return p.solve(func() (api.Plan, []edit) { return p.rank(top) }, tolerated)
}

func (p *Planner) rank(top int) (api.Plan, []edit) {
	r := &ranking{Planner: p, harmful: map[edit]bool{}, useless: map[string]bool{}, sequences: map[ident.Subject]tracedReader{}}
	p.permits = r.permitted
	r.plan = api.Plan{Exposure: p.baseline.exposure, Changes: []api.Change{}}
	for p.baseline.exposure > 0 && p.ctx.Err() == nil {
		if len(r.plan.Changes) >= top {
			r.plan.Stopped = true
			break
		}
		spare := max(0, p.buildsLeft) / (top - len(r.plan.Changes) + 1)
		best := r.best(spare, true)
		if best == nil && r.plan.Stopped {
			best = r.best(spare, false)
		}
		if best == nil {
			break
		}
		r.take(best)
	}
	r.plan.ExposureAfter = p.baseline.exposure
	r.plan.Method = "A heuristic: the changes that remove the most come first, each measured with those above it made. None takes access that is meant."
	switch {
	case len(r.plan.Changes) >= top && r.plan.Stopped:
		r.plan.Method += " More may follow: raise --top, or run fix again once these are made."
	case r.plan.Stopped:
		r.plan.Method += " The search reached its bound on work, so other changes may remove more: name a namespace, a Secret or a subject."
	default:
		p.listRemaining(&r.plan, p.baseline)
	}
	return r.plan, p.baseline.edits
}

func (r *ranking) permitted(e edit) bool {
	c := r.cost(e)
	if c.ownsNamespace || c.deniesUse || r.harmful[e] {
		return false
	}
	// An add-on's account that was given more is to lose only that.
	return c.risk != breaksAddon || !slices.ContainsFunc(r.affected(e), func(at boundSubject) bool {
		_, bindingIsStock := r.stockAddon(at)
		_, allAreStock := r.baseline.graph.Stock(at.subject)
		return bindingIsStock && !allAreStock
	})
}

// score is what some edits remove, and at what cost.
type score struct {
	gain, edits int
	cost        cost
}

// compare puts the better first.
func (w score) compare(v score) int {
	return cmp.Or(int(w.cost.risk-v.cost.risk), v.gain*w.edits-w.gain*v.edits, w.edits-v.edits, w.cost.compare(v.cost))
}

// best measures groups in the order of their estimates, until none that is left is likely to beat the best so far.
// It builds no more than spare graphs once it has one that helps.
func (r *ranking) best(spare int, shortcut bool) *state {
	const mostFailures = 20
	var best *state
	var bestScore score
	failures := 0
	queue, whole := r.groups(shortcut)
	for len(queue) > 0 && r.ctx.Err() == nil {
		b := queue[0]
		queue = queue[1:]
		if best != nil && (spare <= 0 || bestScore.compare(b.score) <= 0) {
			break
		}
		if failures >= mostFailures && r.outOfBudget() {
			whole = false
			break
		}
		spare--
		tried := r.try(b)
		edits := tried.edits[len(r.baseline.edits):]
		w := score{gain: r.baseline.exposure - tried.exposure, edits: len(edits), cost: r.total(edits)}
		harmful := slices.IndexFunc(edits, func(e edit) bool { return r.losesAccepted(e, r.baseline, tried) })
		switch {
		case harmful >= 0:
			failures++
			r.useless[b.key] = true
			r.harmful[edits[harmful]] = true
			clear(r.sequences)
			queue, whole = r.groups(shortcut)
		case w.gain <= 0:
			failures++
			r.useless[b.key] = true
		case best == nil || w.compare(bestScore) < 0:
			best, bestScore = tried, w
		}
	}
	r.plan.Stopped = best == nil && !whole
	return best
}

// try measures a group. Where the new graph shows its reader a route that the old one hid, that is closed too.
func (r *ranking) try(b *editGroup) *state {
	const mostHidden = 4
	tried := r.with(r.baseline, b.edits...)
	for range mostHidden {
		left, reads := tried.reader(b.reader)
		if !reads || tried.exposure < r.baseline.exposure {
			break
		}
		more := r.trace(tried, left, newMask(tried), r.bySetting, longestSequence)
		last := slices.IndexFunc(more.gains, func(gain int) bool { return gain > 0 })
		if last < 0 {
			break
		}
		tried = r.with(tried, more.edits[:last+1]...)
	}
	return tried
}

// take adds a measured group to the plan, with what each of its edits removes.
func (r *ranking) take(end *state) {
	for now := r.baseline; now != end; {
		now = r.addMeasured(&r.plan, now, end.edits, end)
	}
	if len(end.edits) == len(r.baseline.edits)+1 {
		r.offerAlternative(end)
	}
	r.rebase(end)
}

// offerAlternative measures the next best edit of the chain that the last change breaks, and offers it if it removes as much.
func (r *ranking) offerAlternative(end *state) {
	taken := end.edits[len(end.edits)-1]
	i := slices.IndexFunc(r.alternatives[taken], func(e edit) bool {
		return e != taken && !slices.Contains(end.edits, e) && r.permitted(e) && !leavesEquivalentVerb(r.baseline, e) && r.cost(e).risk <= r.cost(taken).risk
	})
	if i < 0 || r.outOfBudget() {
		return
	}
	alternative := r.alternatives[taken][i]
	if tried := r.with(r.baseline, alternative); tried.exposure <= end.exposure && !r.losesAccepted(alternative, r.baseline, tried) {
		change := r.describe(r.baseline.edits, alternative, r.baseline.exposure-tried.exposure)
		r.plan.Alternatives = append(r.plan.Alternatives, api.Alternative{InsteadOf: len(end.edits), Change: change})
	}
}
