package remediation

import (
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
)

// exactSearch looks for a smaller set than the best. Any set must break any one chain, so it tries each edit of one chain in turn.
type exactSearch struct {
	*Planner
	best *state
	// staying are the readers whom no set cuts off, so that their chains need not be broken.
	staying map[ident.Subject]bool
	// whole is false once some sets have been passed over.
	whole bool
	// deepest is the size of the largest set that is tried. The search holds a graph for each edit of a set.
	deepest int
	// reserve is the builds that are left for what follows the search.
	reserve int
}

func newExactSearch(p *Planner, best *state) *exactSearch {
	const leastDepth, buildsPerLevel = 4, 25
	x := &exactSearch{Planner: p, best: best, staying: map[ident.Subject]bool{}, deepest: max(leastDepth, p.buildsLeft/buildsPerLevel), reserve: max(0, p.buildsLeft/4)}
	for _, r := range best.readers {
		x.staying[r.subject] = true
	}
	// Of several Secrets a reader may lose some and keep others, and then no one chain need be broken to do as well.
	x.whole = best.exposure == 0 || p.goal.Secrets.IsOne() || len(best.edits) <= 1
	return x
}

func (x *exactSearch) below(s *state) {
	if s.exposure <= x.best.exposure {
		if len(s.edits) < len(x.best.edits) {
			x.best = s
		}
		return
	}
	if len(s.edits)+1 >= len(x.best.edits) {
		return
	}
	chains := x.chains(s)
	if len(chains) == 0 {
		return
	}
	slices.SortStableFunc(chains, func(a, b []edit) int { return len(a) - len(b) })
	needed := len(s.edits) + disjoint(chains)
	for _, e := range chains[0] {
		if needed >= len(x.best.edits) {
			return
		}
		if needed > x.deepest || x.buildsLeft <= x.reserve || x.ctx.Err() != nil {
			x.whole = false
			return
		}
		if !slices.Contains(s.edits, e) {
			x.below(x.with(s, e))
		}
	}
}

// chains gives the edits of some chains that must be broken: for each reader, a few that have no edit in common.
func (x *exactSearch) chains(s *state) [][]edit {
	const each = 30
	var all [][]edit
	for _, r := range s.readers {
		m := newMask(s)
		for i := 0; i < each && !x.staying[r.subject]; i++ {
			d := x.pathAvoiding(s, r, m)
			if d.Reached.Empty() {
				break
			}
			x.whole = x.whole && !slices.ContainsFunc(d.Chain.Path, func(step api.Step) bool { return step.Omitted > 0 })
			edits := x.editsOf(s, &d.Chain)
			if len(edits) == 0 {
				break
			}
			all = append(all, edits)
			for _, e := range edits {
				m.add(e)
			}
		}
	}
	return all
}

// disjoint counts chains that share no edit. Each needs one of its own.
func disjoint(chains [][]edit) int {
	count, used := 0, map[edit]bool{}
	for _, edits := range chains {
		if slices.ContainsFunc(edits, func(e edit) bool { return used[e] }) {
			continue
		}
		count++
		for _, e := range edits {
			used[e] = true
		}
	}
	return count
}
