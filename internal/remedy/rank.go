package remedy

import (
	"cmp"
	"context"
	"slices"

	"secret-audit/internal/ident"
	"secret-audit/internal/inventory"
	"secret-audit/internal/result"
)

const mostRanked = 10

// Rank finds the changes that remove the most exposure, one after another.
//
// Add-ons' own accounts have most of a cluster's exposure, and need it. So the changes that leave them alone come first,
// measured by what they take from everybody else.
func Rank(ctx context.Context, inv *inventory.Inventory, q Question) (*Outcome, error) {
	p := newPlanner(ctx, inv, q)
	plan := result.Plan{Exposure: p.start.exposure, Changes: []result.Change{}}
	plan.Method = "A heuristic: each change is the single one that removes the most, found by building the graph again with those above it made. " +
		"Access that two routes give stays until both go: name a Secret or a subject to cut all of its routes."
	now := p.start
	sparing := now.unmeant < now.exposure
	if sparing {
		plan.Method += " Changes to add-ons' own accounts come last."
	}
	for len(plan.Changes) < mostRanked {
		next := p.best(now, sparing)
		if next == nil && sparing {
			sparing = false
			continue
		}
		if next == nil {
			break
		}
		plan.Changes = append(plan.Changes, p.describe(now.inv, next.edits[len(next.edits)-1], now.exposure-next.exposure))
		now = next
	}
	if p.spent() {
		plan.Method += " The search reached its bound on work, so not every change was tried."
	}
	plan.ExposureAfter = now.exposure
	return p.outcome(plan, now), ctx.Err()
}

// best tries edits in the order of the most that each could remove, until none that is left can beat the best so far.
// With sparing, it leaves add-ons' own accounts out of both the edits and the count.
func (p *planner) best(now *state, sparing bool) *state {
	left := func(s *state) int {
		if sparing {
			return s.unmeant
		}
		return s.exposure
	}
	const readersAsked, entriesEach = 300, 20
	bound := map[edit]int{}
	var candidates []edit
	for _, c := range p.chains(now, readersAsked, entriesEach) {
		if sparing && p.addonOf(c.Subject) != "" {
			continue
		}
		if c.Secrets.Namespace == c.Subject.Namespace && slices.Contains(p.named[c.Subject], c.Secrets.Name) {
			continue // Its own workload is given that Secret anyway.
		}
		weight := max(1, now.graph.Set(c.Secrets).Intersect(now.graph.Set(p.Secrets)).Weight())
		if i := slices.IndexFunc(c.edits, func(e edit) bool { return e.action == restrictNames }); i >= 0 && len(c.Path) == 1 && c.Secrets.Name == ident.Any {
			c.edits = c.edits[i : i+1]
		}
		for _, e := range c.edits {
			if sparing && p.breaks(e) != "" {
				continue
			}
			if bound[e] == 0 {
				candidates = append(candidates, e)
			}
			bound[e] += weight
		}
	}
	p.order(candidates, bound)
	var best *state
	// Each round may spend its share, so that the first does not spend it all.
	for i, share := 0, max(2, p.builds/(mostRanked-len(now.edits))); i < len(candidates) && !p.spent(); i++ {
		if best != nil && (bound[candidates[i]] <= left(now)-left(best) || i >= share) {
			break
		}
		if tried := p.with(now, candidates[i]); left(tried) < left(cmp.Or(best, now)) {
			best = tried
		}
	}
	return best
}

// order puts the edits with the higher score first and, among equals, those that spare add-ons, and then the narrower.
func (p *planner) order(edits []edit, score map[edit]int) {
	breadth := make(map[edit]int, len(edits))
	for _, e := range edits {
		breadth[e] = p.breadth(e)
	}
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Or(score[b]-score[a], p.stockLast(a, b), breadth[a]-breadth[b]) })
}

// breadth estimates how many rights an edit takes, over all subjects.
func (p *planner) breadth(e edit) int {
	const wildcard = 50
	size := func(words []string) int {
		if slices.Contains(words, "*") {
			return wildcard
		}
		return len(words)
	}
	if e.action == changeSetting {
		return 0
	}
	if e.action == dropSubject {
		rights := 0
		for _, rule := range p.start.graph.Roles().Rules(p.inv.Bindings[e.object].Role) {
			rights += size(rule.Verbs) * size(rule.Resources)
		}
		return 2 * rights
	}
	role := &p.inv.Roles[e.object]
	rule, rights := &role.Rules[min(e.rule, len(role.Rules)-1)], 1
	switch e.action {
	case dropVerb:
		rights = 2 * size(rule.Resources)
	case dropResource:
		rights = 2 * size(rule.Verbs)
	}
	return len(p.holders.of(role.ID))*rights + 1
}
