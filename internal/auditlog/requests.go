package auditlog

import "hash/maphash"

// requests remembers which requests were seen, and in which tally each was counted, in a table of a fixed size.
// Stages and overlapping exports come in any order, so nothing can be forgotten, and a map would grow with the log.
//
// The top bits of a request's hash choose its slot, and the others are kept in it beside the tally's number. Two of
// three million requests are then taken for one with a chance of about one in a hundred thousand.
type requests struct {
	seed  maphash.Seed
	slots []slot
	room  int
}

// slot is 0 while it is free.
type slot uint64

const (
	slotBits   = 22 // 32 MiB
	tallyBits  = 22
	tallyMask  = 1<<tallyBits - 1
	unanswered = tallyMask // The number of no tally.
	// mostRequests leaves a quarter of the slots free, so that a search stays short.
	mostRequests = 3 << (slotBits - 2)
)

// requestKey has more than the id, since a client may choose that, and could hide a request behind an earlier one.
type requestKey struct {
	id, caller, verb, resource, namespace string
	received                              int64
}

func newRequests() *requests {
	return &requests{seed: maphash.MakeSeed(), slots: make([]slot, 1<<slotBits), room: mostRequests}
}

// find gives a request's slot, in which a new request is unanswered. It is nil for a new request once the table is full.
func (r *requests) find(e *Event) (s *slot, isNew bool) {
	hash := maphash.Comparable(r.seed, requestKey{e.ID, e.Caller.Name, e.Request.Verb, e.Request.Resource, e.Request.Namespace, e.Received.Unix()})
	tag := slot(hash<<tallyBits | 1<<63)
	for i := hash >> (64 - slotBits); ; i = (i + 1) % uint64(len(r.slots)) {
		s = &r.slots[i]
		switch {
		case *s&^tallyMask == tag:
			return s, false
		case *s != 0:
		case r.room == 0:
			return nil, true
		default:
			r.room--
			*s = tag | unanswered
			return s, true
		}
	}
}

func (s *slot) tally() int { return int(*s & tallyMask) }

func (s *slot) setTally(number int) { *s = *s&^tallyMask | slot(number)&tallyMask } //nolint:gosec // It is an index.
