// Package diff gives the statuses between two models: of findings, of access and of gaps.
//
// A finding has its status by the first row that fits:
//
//	In the head  In the base                                            Status
//	yes          yes, but milder, or with another credential in it      new
//	yes          yes, but its subject has gained some of those Secrets  new
//	yes          yes                                                    existing
//	yes          no, but its subject had a worse one and gains nothing  existing
//	yes          no                                                     new
//	no           yes, but a worse one has taken its place               left out
//	no           yes, but the head could not have seen it               left out, and counted
//	no           yes                                                    resolved
//
// gaps.go has the table for gaps.
package diff

import (
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model"
)

// Findings is what the head's and the base's findings are compared by.
type Findings struct {
	// Gains reports whether a subject reaches anything in the head that it did not in the base.
	Gains func(ident.Subject) bool
	// Unseen reports whether the head could not have found what the base did.
	Unseen func(*model.Finding) bool
}

// Compare sets the status of the head's findings, and appends those that are resolved.
// It counts the base's findings that could not be checked. Both lists are sorted, worst first.
func (c Findings) Compare(head, base []*model.Finding) (all []*model.Finding, unchecked int) {
	p := pairing{head: head, base: base, partners: make([]*model.Finding, len(head)), taken: make([]bool, len(base))}
	byPlace := map[model.Place][]int{}
	for i, f := range base {
		byPlace[f.Place()] = append(byPlace[f.Place()], i)
	}
	p.pair(likenesses, byPlace, (*model.Finding).Place)
	p.pairInexact()
	worstBefore, worstNow := worstBySubject(base), worstBySubject(head)
	for i, f := range head {
		was := p.partners[i]
		same := was != nil && was.Severity.AtLeast(f.Severity) && !f.Widened && !newValue(f, was)
		before, had := worstBefore[f.Subject]
		narrowed := had && before.AtLeast(f.Severity) && f.Rank > 0 && !c.Gains(f.Subject)
		if same || narrowed {
			f.Status = api.Existing
		}
	}
	for i, f := range base {
		now, has := worstNow[f.Subject]
		overtaken := has && now.AtLeast(f.Severity) && c.Gains(f.Subject)
		switch {
		case p.taken[i], overtaken, f.Rank > 1:
		case c.Unseen(f):
			unchecked++
		default:
			f.Status = api.Resolved
			head = append(head, f)
		}
	}
	return head, unchecked
}

func worstBySubject(findings []*model.Finding) map[ident.Subject]api.Severity {
	worst := map[ident.Subject]api.Severity{}
	for _, f := range findings {
		if f.IsAccess() && worst[f.Subject] == "" {
			worst[f.Subject] = f.Severity
		}
	}
	return worst
}

// knowsValues is false for a finding from a snapshot, and for one that rests on no value.
func knowsValues(a, b *model.Finding) bool { return len(a.Marks) > 0 && len(b.Marks) > 0 }

func newValue(now, was *model.Finding) bool {
	return knowsValues(now, was) && slices.ContainsFunc(now.Marks, func(mark uint64) bool { return !slices.Contains(was.Marks, mark) })
}

// likenesses pair the findings at one place, such as the passwords of a list of users, the surest first.
var likenesses = []likeness{
	func(now, was *model.Finding) bool { return now.Key == was.Key && !newValue(now, was) },
	// Its sibling was renamed.
	func(now, was *model.Finding) bool { return knowsValues(now, was) && !newValue(now, was) },
	// Its value was replaced.
	func(now, was *model.Finding) bool { return now.Key == was.Key },
	// An item that is alone in its list has no key, and in a snapshot of version 1 none has.
	func(now, was *model.Finding) bool {
		return (was.Key == "" || now.Key == "") && len(was.Marks) == 0 && !now.IsAccess()
	},
}

// pairing holds, for each finding of the head, the base's finding that it is, if any. taken marks those of the base.
type pairing struct {
	head, base []*model.Finding
	partners   []*model.Finding
	taken      []bool
}

// likeness reports whether a finding of the head may be one of the base that has the same place.
type likeness func(now, was *model.Finding) bool

// pair tries each likeness in turn on the findings that have no partner yet. open lists the indexes of the base's
// findings by their placeOf, and loses those that are taken.
func (p *pairing) pair(likenesses []likeness, open map[model.Place][]int, placeOf func(*model.Finding) model.Place) {
	for _, alike := range likenesses {
		for i, now := range p.head {
			if p.partners[i] != nil {
				continue
			}
			place := placeOf(now)
			candidates := open[place]
			if at := slices.IndexFunc(candidates, func(j int) bool { return alike(now, p.base[j]) }); at >= 0 {
				p.partners[i] = p.base[candidates[at]]
				p.taken[candidates[at]] = true
				open[place] = slices.Delete(candidates, at, at+1)
			}
		}
	}
}
