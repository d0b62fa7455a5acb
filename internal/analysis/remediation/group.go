package remediation

import (
	"fmt"
	"slices"
	"strings"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/rbac"
	"secret-audit/internal/util/lists"
)

// editGroup is edits that remove something only together: both bindings of a person who has two. Most have one edit.
type editGroup struct {
	edits []edit
	// key is the same for the same edits in any order.
	key string
	// reader is the first whose sequence led to it.
	reader ident.Subject
	// own is what its last edit takes from the readers whose sequences begin with just these edits.
	own   int
	score score
}

// tracedReader is a reader's sequences, and the weight of its reach when they were found.
type tracedReader struct {
	weight    int
	sequences []editSequence
}

// longestSequence bounds the chains that are followed for one reader in one round.
const longestSequence = 24

// groups lists what is worth measuring, the best estimate first. It reports whether every reader was followed to the end.
//
// Each start of a sequence that removes something is a group. Its estimate adds up all the groups within it, so a binding
// that a hundred readers' sequences lead to counts for them all. With shortcut, the narrowest readers are left out once all
// their reach together is less than one edit removes.
func (r *ranking) groups(shortcut bool) ([]*editGroup, bool) {
	found := groupSet{byKey: map[string]*editGroup{}, byLast: map[edit][]*editGroup{}}
	whole := true
	// Following readers may cost about as much in a round as building the graph. The rest wait for the next round.
	const leastWork = 300_000
	work, rest, most := leastWork+4*r.size, r.baseline.exposure, 0
	for _, reader := range r.baseline.readers {
		if shortcut && rest < most {
			whole = false
			break
		}
		rest -= reader.exposed.Weight()
		known := r.sequences[reader.subject]
		if known.weight != reader.exposed.Weight() || r.outdated(known) {
			if work <= 0 {
				whole = false
				continue
			}
			known = tracedReader{weight: reader.exposed.Weight(), sequences: r.sequencesOf(reader)}
			r.sequences[reader.subject] = known
			for _, t := range known.sequences {
				work -= t.work
			}
		}
		whole = whole && !slices.ContainsFunc(known.sequences, func(t editSequence) bool { return t.unfinished })
		for _, b := range found.add(reader.subject, known.sequences) {
			if !r.useless[b.key] && r.total(b.edits).risk == 0 {
				most = max(most, b.own/len(b.edits))
			}
		}
	}
	for _, b := range found.all {
		b.score = score{edits: len(b.edits), cost: r.total(b.edits), gain: b.estimate(found.byLast)}
	}
	all := slices.DeleteFunc(found.all, func(b *editGroup) bool { return r.useless[b.key] })
	slices.SortStableFunc(all, func(a, b *editGroup) int { return a.score.compare(b.score) })
	return all, whole
}

type groupSet struct {
	all    []*editGroup
	byKey  map[string]*editGroup
	byLast map[edit][]*editGroup
}

// add counts one reader's sequences, and gives their groups.
func (s *groupSet) add(reader ident.Subject, sequences []editSequence) []*editGroup {
	var counted []*editGroup
	for _, t := range sequences {
		for i, gain := range t.gains {
			if gain == 0 {
				continue
			}
			key := keyOf(t.edits[:i+1])
			b := s.byKey[key]
			if b == nil {
				b = &editGroup{edits: t.edits[:i+1], key: key, reader: reader}
				s.all = append(s.all, b)
				s.byKey[key] = b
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

func (b *editGroup) estimate(byLast map[edit][]*editGroup) int {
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

// outdated reports whether the plan has since changed an object that a sequence would.
func (r *ranking) outdated(known tracedReader) bool {
	for _, t := range known.sequences {
		for _, e := range t.edits {
			made := func(m edit) bool {
				return m == e || m.onBinding() && e.onBinding() && m.boundSubject() == e.boundSubject() || m.onRole() && e.onRole() && m.object == e.object
			}
			if slices.ContainsFunc(r.baseline.edits, made) {
				return true
			}
		}
	}
	return false
}

func (r *ranking) sequencesOf(reader reader) []editSequence {
	s := r.baseline
	if t, ok := r.extrasOfAddon(reader); ok {
		return []editSequence{t}
	}
	for _, name := range r.index.named[reader.subject] {
		// Its own workload is given that Secret anyway.
		reader.exposed = reader.exposed.Minus(s.graph.Set(ident.Scope{Namespace: reader.subject.Namespace, Name: name}))
	}
	follow := func(pick editPicker) editSequence { return r.trace(s, reader, newMask(s), pick, longestSequence) }
	sequences := []editSequence{follow(r.bySetting), follow(r.byRule)}
	if len(closedCauses(sequences[0].edits)) > 0 {
		sequences = append(sequences, follow(r.byBinding))
	}
	return sequences
}

// extrasOfAddon drops what an add-on's account has beyond its stock bindings. No chain need show those, since the stock
// ones may reach as much, but without them the account is the add-on's again.
func (r *ranking) extrasOfAddon(reader reader) (editSequence, bool) {
	var t editSequence
	stock := false
	for _, i := range r.index.bySubject[reader.subject] {
		e := edit{action: dropSubject, object: i, subject: reader.subject}
		if r.cost(e).risk == breaksAddon {
			stock = true
		} else if r.permitted(e) && !slices.Contains(r.baseline.edits, e) && !rbac.IsBootstrapGrant(&r.inv.Bindings[i], reader.subject) {
			t.edits = append(t.edits, e)
		}
	}
	if !stock || len(t.edits) == 0 {
		return t, false
	}
	t.gains = make([]int, len(t.edits))
	t.gains[len(t.gains)-1] = reader.exposed.Weight()
	return t, true
}

func keyOf(edits []edit) string {
	keys := lists.Map(edits, func(e edit) string {
		return fmt.Sprint(e.action, " ", e.object, e.rule, " ", e.subject.String(), " ", e.word)
	})
	slices.Sort(keys)
	return strings.Join(keys, "\n")
}
