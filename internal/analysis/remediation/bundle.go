package remediation

import (
	"fmt"
	"slices"
	"strings"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/rbac"
)

// bundle is edits that remove something together: both bindings of a person who has two. Most have one edit.
type bundle struct {
	edits []edit
	// key is the same for the same edits in any order.
	key string
	// reader is the first whose trail led to it.
	reader ident.Subject
	// own is what its last edit takes from the readers whose trails begin with just these edits.
	own   int
	worth worth
}

// traced is a reader's trails, and the weight of its reach when they were found.
type traced struct {
	weight int
	trails []trail
}

// longestTrail bounds the chains that are followed for one reader in one round.
const longestTrail = 24

// bundles lists what is worth measuring, the best estimate first. It reports whether every reader was followed to the end.
//
// Each start of a trail that removes something is a bundle. Its estimate adds up all the bundles within it, so a binding
// that a hundred readers' trails lead to counts for them all. With shortcut, the narrowest readers are left out once all
// their reach together is less than one edit removes.
func (r *ranking) bundles(shortcut bool) ([]*bundle, bool) {
	found := bundleSet{byKey: map[string]*bundle{}, byLast: map[edit][]*bundle{}}
	whole := true
	// Following readers may cost about as much in a round as building the graph. The rest wait for the next round.
	const leastWork = 300_000
	work, rest, most := leastWork+4*r.size, r.basis.exposure, 0
	for _, reader := range r.basis.readers {
		if shortcut && rest < most {
			whole = false
			break
		}
		rest -= reader.unmeant.Weight()
		known := r.trails[reader.subject]
		if known.weight != reader.unmeant.Weight() || r.outdated(known) {
			if work <= 0 {
				whole = false
				continue
			}
			known = traced{weight: reader.unmeant.Weight(), trails: r.trailsOf(reader)}
			r.trails[reader.subject] = known
			for _, t := range known.trails {
				work -= t.work
			}
		}
		whole = whole && !slices.ContainsFunc(known.trails, func(t trail) bool { return t.unfinished })
		for _, b := range found.add(reader.subject, known.trails) {
			if !r.useless[b.key] && r.total(b.edits).rank() == 0 {
				most = max(most, b.own/len(b.edits))
			}
		}
	}
	for _, b := range found.all {
		b.worth = worth{edits: len(b.edits), cost: r.total(b.edits), gain: b.estimate(found.byLast)}
	}
	all := slices.DeleteFunc(found.all, func(b *bundle) bool { return r.useless[b.key] })
	slices.SortStableFunc(all, func(a, b *bundle) int { return a.worth.compare(b.worth) })
	return all, whole
}

type bundleSet struct {
	all    []*bundle
	byKey  map[string]*bundle
	byLast map[edit][]*bundle
}

// add counts one reader's trails, and gives their bundles.
func (s *bundleSet) add(reader ident.Subject, trails []trail) []*bundle {
	var counted []*bundle
	for _, t := range trails {
		for i, gain := range t.gains {
			if gain == 0 {
				continue
			}
			key := keyOf(t.edits[:i+1])
			b := s.byKey[key]
			if b == nil {
				b = &bundle{edits: t.edits[:i+1], key: key, reader: reader}
				s.all, s.byKey[key] = append(s.all, b), b
				s.byLast[t.edits[i]] = append(s.byLast[t.edits[i]], b)
			}
			if !slices.Contains(counted, b) {
				b.own += gain
				counted = append(counted, b)
			}
		}
	}
	return counted
}

func (b *bundle) estimate(byLast map[edit][]*bundle) int {
	gain := 0
	for _, e := range b.edits {
		for _, part := range byLast[e] {
			if !slices.ContainsFunc(part.edits, func(e edit) bool { return !slices.Contains(b.edits, e) }) {
				gain += part.own
			}
		}
	}
	return gain
}

// outdated reports whether the plan has since changed an object that a trail would.
func (r *ranking) outdated(known traced) bool {
	for _, t := range known.trails {
		for _, e := range t.edits {
			made := func(m edit) bool {
				return m == e || m.onBinding() && e.onBinding() && m.seat() == e.seat() || m.onRole() && e.onRole() && m.object == e.object
			}
			if slices.ContainsFunc(r.basis.edits, made) {
				return true
			}
		}
	}
	return false
}

func (r *ranking) trailsOf(reader reader) []trail {
	s := r.basis
	if t, ok := r.extrasOfAddon(reader); ok {
		return []trail{t}
	}
	for _, name := range r.index.named[reader.subject] {
		// Its own workload is given that Secret anyway.
		reader.unmeant = reader.unmeant.Minus(s.graph.Set(ident.Scope{Namespace: reader.subject.Namespace, Name: name}))
	}
	follow := func(pick style) trail { return r.trace(s, reader, newMask(s), pick, longestTrail) }
	trails := []trail{follow(r.bySetting), follow(r.byRule)}
	if len(closedBy(trails[0].edits)) > 0 {
		trails = append(trails, follow(r.byBinding))
	}
	return trails
}

// extrasOfAddon drops what an add-on's account has beyond its stock bindings. No chain need show those, since the stock
// ones may reach as much, but without them the account is the add-on's again.
func (r *ranking) extrasOfAddon(reader reader) (trail, bool) {
	var t trail
	stock := false
	for _, i := range r.index.bySubject[reader.subject] {
		e := edit{action: dropSubject, object: i, subject: reader.subject}
		if r.cost(e).risk == breaksAddon {
			stock = true
		} else if r.permitted(e) && !slices.Contains(r.basis.edits, e) && !rbac.IsBootstrapGrant(&r.inv.Bindings[i], reader.subject) {
			t.edits = append(t.edits, e)
		}
	}
	if !stock || len(t.edits) == 0 {
		return t, false
	}
	t.gains = make([]int, len(t.edits))
	t.gains[len(t.gains)-1] = reader.unmeant.Weight()
	return t, true
}

func keyOf(edits []edit) string {
	keys := make([]string, len(edits))
	for i, e := range edits {
		keys[i] = fmt.Sprint(e.action, " ", e.object, e.rule, " ", e.subject.String(), " ", e.word)
	}
	slices.Sort(keys)
	return strings.Join(keys, "\n")
}
