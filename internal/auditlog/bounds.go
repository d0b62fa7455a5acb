package auditlog

import (
	"unique"

	"secret-audit/internal/graph"
)

// This file bounds what could grow with a log: objects' names, tokens and pods, which are new all the time.
//
// Every bound is one subject's own, so no subject's volume costs another's detail. A request past a bound is still
// counted, under its subject and its right, in a tally that says which detail it lacks.

type limits struct {
	// otherNames is the most names for one right that has no Action. A role with more names is no use to anyone.
	otherNames int
	// names is the most tallies with a name for one Action and verb, where the name bears on an answer.
	// incidentalNames is the same for the others, such as those of the pods that a controller creates.
	names, incidentalNames int
	// origins is the most tallies with an origin for one Action and verb.
	origins int
	// issuedTokens is the most token requests that are traced to one requester.
	issuedTokens int
	// podTokens and otherTokens are the most tallies that wait to learn who requested their token.
	// Nearly every pod's token was requested by a kubelet, so few of those are worth keeping.
	podTokens, otherTokens int
}

var defaultLimits = limits{
	otherNames:      32,
	names:           60_000,
	incidentalNames: 2_000,
	origins:         30_000,
	issuedTokens:    50_000,
	podTokens:       256,
	otherTokens:     10_000,
}

// budgetKey names one subject's share of the memory for one sort of request.
type budgetKey struct {
	caller string
	action string
	verb   string
	// right is set in place of action and verb for a request that has no Action.
	right unique.Handle[right]
}

// spending counts the tallies that have each detail.
type spending struct {
	names, origins, podTokens, otherTokens int
}

func (agg *Aggregator) spendingOf(key tallyKey) *spending {
	// The caller pays, so that whoever impersonates cannot use up another's share.
	budget := budgetKey{caller: key.actor.Value().caller()}
	if asked := key.right.Value(); asked.action == nil {
		budget.right = key.right
	} else {
		budget.action = asked.action.Name
		budget.verb = asked.request.Verb
	}
	if agg.spent[budget] == nil {
		agg.spent[budget] = &spending{}
	}
	return agg.spent[budget]
}

// open gives the number of the tally for a new key. For each limit that the subject has reached, it drops a detail from
// the key: the token, then the object's name, then the origin. It makes a tally only if the key is still new after that.
func (agg *Aggregator) open(key tallyKey) int {
	who, asked := key.actor.Value(), key.right.Value()
	spent := agg.spendingOf(key)

	_, traced := agg.issued[who.token]
	waiting, mostWaiting := &spent.otherTokens, agg.limits.otherTokens
	if who.pod != "" {
		waiting, mostWaiting = &spent.podTokens, agg.limits.podTokens
	}
	if who.token != "" && !traced && *waiting >= mostWaiting {
		agg.untraced[who.caller()] = true
		who.token = ""
		key.actor = unique.Make(who)
	}
	if number, known := agg.numbers[key]; known {
		return number
	}

	if key.object != "" && spent.names >= agg.limits.namesFor(asked.action) {
		key.object, key.namesDropped = "", true
		if nameMatters(asked.action) {
			agg.overflowed[who.caller()] = true
		}
	}
	if number, known := agg.numbers[key]; known {
		return number
	}

	if who.origin != (origin{}) && spent.origins >= agg.limits.origins {
		agg.overflowed[who.caller()] = true
		if !traced {
			who.token = ""
		}
		who.origin = origin{}
		key.actor, key.originDropped = unique.Make(who), true
	}
	if number, known := agg.numbers[key]; known {
		return number
	}

	if key.object != "" {
		spent.names++
	}
	if who.origin != (origin{}) {
		spent.origins++
	}
	if who.token != "" && !traced {
		*waiting++
	}
	agg.numbers[key] = len(agg.tallies)
	agg.tallies = append(agg.tallies, tally{tallyKey: key})
	return len(agg.tallies) - 1
}

func (l limits) namesFor(action *graph.LogAction) int {
	switch {
	case action == nil:
		return l.otherNames
	case nameMatters(action):
		return l.names
	}
	return l.incidentalNames
}

// nameMatters reports whether the object's name says which Secrets a request gave.
func nameMatters(action *graph.LogAction) bool {
	gain := gainOf(action)
	return gain != graph.GivesNoSecret && gain != graph.GivesNewPod && gain != graph.GivesWorkload
}
