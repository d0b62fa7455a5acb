package remediation

import (
	"cmp"
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
)

// Top is how many changes a ranking has, unless more or fewer are asked for.
const Top = 10

// ranking is a greedy search: in each round it makes the bundle that removes the most for each of its edits.
type ranking struct {
	*Planner
	plan api.Plan
	// harmful holds the edits that turned out to take meant access, and useless the bundles that removed nothing.
	harmful map[edit]bool
	useless map[string]bool
	// trails are kept from round to round, until their reader's reach changes.
	trails map[ident.Subject]traced
}

// Rank finds the changes that remove the most exposure and take nothing that is meant. It ends once it has top of them,
// but never between changes that work only together.
func (p *Planner) Rank(top int) (*Outcome, error) {
	// An overlay does not count what a narrowed binding keeps, which is a small part of what it loses.
	const tolerated = 0.1
	return p.solve(func() (api.Plan, []edit) { return p.rank(top) }, tolerated)
}

func (p *Planner) rank(top int) (api.Plan, []edit) {
	r := &ranking{Planner: p, harmful: map[edit]bool{}, useless: map[string]bool{}, trails: map[ident.Subject]traced{}}
	p.permits = r.permitted
	r.plan = api.Plan{Exposure: p.basis.exposure, Changes: []api.Change{}}
	for p.basis.exposure > 0 && p.ctx.Err() == nil {
		if len(r.plan.Changes) >= top {
			r.plan.Stopped = true
			break
		}
		spare := max(0, p.builds) / (top - len(r.plan.Changes) + 1)
		best := r.best(spare, true)
		if best == nil && r.plan.Stopped {
			best = r.best(spare, false)
		}
		if best == nil {
			break
		}
		r.take(best)
	}
	r.plan.ExposureAfter = p.basis.exposure
	r.plan.Method = "A heuristic: the changes that remove the most come first, each measured with those above it made. None takes access that is meant."
	switch {
	case len(r.plan.Changes) >= top && r.plan.Stopped:
		r.plan.Method += " More may follow: raise --top, or run fix again once these are made."
	case r.plan.Stopped:
		r.plan.Method += " The search reached its bound on work, so other changes may remove more: name a namespace, a Secret or a subject."
	default:
		p.listRemaining(&r.plan, p.basis)
	}
	return r.plan, p.basis.edits
}

func (r *ranking) permitted(e edit) bool {
	c := r.cost(e)
	if c.ownPlace || c.deniesUse || r.harmful[e] {
		return false
	}
	// An add-on's account that was given more is to lose only that.
	return c.risk != breaksAddon || !slices.ContainsFunc(r.losers(e), func(at seat) bool {
		_, seat := r.stockSeat(at)
		_, whole := r.basis.graph.Stock(at.subject)
		return seat && !whole
	})
}

// worth is what some edits remove, and at what cost.
type worth struct {
	gain, edits int
	cost        cost
}

// compare puts the better first.
func (w worth) compare(v worth) int {
	return cmp.Or(w.cost.rank()-v.cost.rank(), v.gain*w.edits-w.gain*v.edits, w.edits-v.edits, w.cost.compare(v.cost))
}

// best measures bundles in the order of their estimates, until none that is left is likely to beat the best so far.
// It builds no more than spare graphs once it has one that helps.
func (r *ranking) best(spare int, shortcut bool) *state {
	const mostFailures = 20
	var best *state
	var bestWorth worth
	failures := 0
	queue, whole := r.bundles(shortcut)
	for len(queue) > 0 && r.ctx.Err() == nil {
		b := queue[0]
		queue = queue[1:]
		if best != nil && (spare <= 0 || bestWorth.compare(b.worth) <= 0) {
			break
		}
		if failures >= mostFailures && r.spent() {
			whole = false
			break
		}
		spare--
		tried := r.try(b)
		edits := tried.edits[len(r.basis.edits):]
		w := worth{gain: r.basis.exposure - tried.exposure, edits: len(edits), cost: r.total(edits)}
		harmful := slices.IndexFunc(edits, func(e edit) bool { return r.losesMeant(e, r.basis, tried) })
		switch {
		case harmful >= 0:
			failures++
			r.useless[b.key] = true
			r.harmful[edits[harmful]] = true
			clear(r.trails)
			queue, whole = r.bundles(shortcut)
		case w.gain <= 0:
			failures++
			r.useless[b.key] = true
		case best == nil || w.compare(bestWorth) < 0:
			best, bestWorth = tried, w
		}
	}
	r.plan.Stopped = best == nil && !whole
	return best
}

// try measures a bundle. Where the new graph shows its reader a route that the old one hid, that is closed too.
func (r *ranking) try(b *bundle) *state {
	const mostHidden = 4
	tried := r.with(r.basis, b.edits...)
	for range mostHidden {
		left, reads := tried.reader(b.reader)
		if !reads || tried.exposure < r.basis.exposure {
			break
		}
		more := r.trace(tried, left, newMask(tried), r.bySetting, longestTrail)
		last := slices.IndexFunc(more.gains, func(gain int) bool { return gain > 0 })
		if last < 0 {
			break
		}
		tried = r.with(tried, more.edits[:last+1]...)
	}
	return tried
}

// take adds a measured bundle to the plan, with what each of its edits removes.
func (r *ranking) take(end *state) {
	now := r.basis
	for i := len(now.edits); i < len(end.edits); i++ {
		next, e := end, end.edits[i]
		if i+1 < len(end.edits) {
			next = r.after(end.edits[: i+1 : i+1])
		}
		r.noteUsers(e, now, next)
		r.plan.Changes = append(r.plan.Changes, r.describe(now.edits, e, now.exposure-next.exposure))
		now = next
	}
	if len(end.edits) == len(r.basis.edits)+1 {
		r.offerAlternative(end)
	}
	r.rebase(end)
}

// offerAlternative measures the next best edit of the chain that the last change breaks, and offers it if it removes as much.
func (r *ranking) offerAlternative(end *state) {
	taken := end.edits[len(end.edits)-1]
	i := slices.IndexFunc(r.rivals[taken], func(e edit) bool {
		return e != taken && !slices.Contains(end.edits, e) && r.permitted(e) && !futile(r.basis, e) && r.cost(e).risk <= r.cost(taken).risk
	})
	if i < 0 || r.spent() {
		return
	}
	rival := r.rivals[taken][i]
	if tried := r.with(r.basis, rival); tried.exposure <= end.exposure && !r.losesMeant(rival, r.basis, tried) {
		change := r.describe(r.basis.edits, rival, r.basis.exposure-tried.exposure)
		r.plan.Alternatives = append(r.plan.Alternatives, api.Alternative{InsteadOf: len(end.edits), Change: change})
	}
}
