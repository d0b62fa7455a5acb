package admission

import (
	"slices"
)

// Asker asks about one caller's requests in one namespace. Its answers are shared with all that the policies take for the same.
type Asker struct {
	policies  *Policies
	caller    Caller
	namespace string
	place     *place
	answers   *answers
	// has reports whether the namespace has an account or a Secret of a name, and isThere has that for each of the place's literals.
	has     func(name string) bool
	isThere []bool
}

// answers is what is known of one sort of caller in one place, where every binding holds it.
type answers struct {
	refusals map[answerKey][]*Binding
	// others is whether an action is refused for a name that no policy mentions.
	others map[Action]bool
}

type answerKey struct {
	Action
	how             How
	writesRevisions bool
	sortOfTarget    string
}

// Ask prepares the questions about a caller in a namespace.
func (p *Policies) Ask(caller Caller, namespace string, has func(name string) bool) *Asker {
	a := &Asker{policies: p, caller: caller, namespace: namespace, place: p.placeOf(namespace), has: has}
	a.findAnswers()
	return a
}

// SortOf is the same for the callers that no evaluation so far has told apart.
func (p *Policies) SortOf(caller Caller) string { return p.placeOf("").sortOf(caller, "") }

func (at *place) sortOf(caller Caller, namespace string) string {
	key := make([]byte, 0, 256)
	for _, b := range at.bindings {
		key = b.policy.used.appendSortOfCaller(key, caller, namespace)
	}
	return string(key)
}

// findAnswers is called again after each evaluation, which may have told the caller from others of its sort.
func (a *Asker) findAnswers() {
	sort := a.place.sortOf(a.caller, a.namespace)
	a.answers = a.place.answers.Of(sort, func() *answers {
		return &answers{refusals: map[answerKey][]*Binding{}, others: map[Action]bool{}}
	})
}

// Refusal is Policies.Refusal, with the Asker's caller and namespace filled in.
func (a *Asker) Refusal(q Question) []*Binding {
	q.Caller, q.Namespace = a.caller, a.namespace
	if q.Written != "" {
		return a.policies.Refusal(q)
	}
	key := func() answerKey {
		return answerKey{q.Action, q.Target.How, q.WritesRevisions, string(a.place.targets.appendSort(make([]byte, 0, 32), q.Target.Name))}
	}
	refusing, known := a.answers.refusals[key()]
	if !known {
		held := q
		held.Frees = nil
		refusing = a.policies.Refusal(held)
		for _, b := range a.place.bindings {
			a.place.targets.add(&b.policy.used[targetPart])
		}
		a.findAnswers()
		a.answers.refusals[key()] = refusing
	}
	if q.Frees != nil && slices.ContainsFunc(refusing, q.Frees) {
		return a.policies.Refusal(q)
	}
	return refusing
}

// MayRefuse is false where the caller gets every target of an action that the namespace has.
// It asks about a name that no policy mentions, and then about each name that a policy has compared a target with.
func (a *Asker) MayRefuse(action Action) bool {
	refusesOthers, known := a.answers.others[action]
	if !known {
		refusesOthers = a.policies.MayRefuse(action, a.namespace) && a.refuses(action, "")
		a.answers.others[action] = refusesOthers
	}
	// A Secret's own name is known only in the question of a caller who may write just that one.
	if refusesOthers || action.Resource == "secrets" {
		return true
	}
	targets := &a.place.targets
	for i := 0; i < len(targets.literals); i++ { // The list grows meanwhile.
		if i == len(a.isThere) {
			a.isThere = append(a.isThere, a.has(targets.literals[i]))
		}
		if a.isThere[i] && a.refuses(action, targets.literals[i]) {
			return true
		}
	}
	return !targets.onlyCompares()
}

func (a *Asker) refuses(action Action, name string) bool {
	return slices.ContainsFunc(action.hows(), func(how How) bool { return a.Refusal(Question{Action: action, Target: Target{how, name}}) != nil })
}
