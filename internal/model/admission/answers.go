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
	answers   answers
}

// answers has the refusals of one sort of caller in one place, where every binding holds it.
type answers map[answerKey][]*Binding

type answerKey struct {
	Action
	how             How
	writesRevisions bool
	sortOfTarget    string
}

// Ask prepares the questions about a caller in a namespace.
func (p *Policies) Ask(caller Caller, namespace string) *Asker {
	a := &Asker{policies: p, caller: caller, namespace: namespace, place: p.placeOf(namespace)}
	a.findAnswers()
	return a
}

// SortOf is the same for the callers that no evaluation so far has told apart.
func (p *Policies) SortOf(caller Caller) string { return p.placeOf("").sortOf(caller, "") }

func (at *place) sortOf(caller Caller, namespace string) string {
	var key []byte
	for _, b := range at.bindings {
		key = b.policy.used.appendSortOfCaller(key, caller, namespace)
	}
	return string(key)
}

// findAnswers is called again after each evaluation, which may have told the caller from others of its sort.
func (a *Asker) findAnswers() {
	sort := a.place.sortOf(a.caller, a.namespace)
	if a.place.answers[sort] == nil {
		a.place.answers[sort] = answers{}
	}
	a.answers = a.place.answers[sort]
}

// Refusal is that of Policies, for a question that needs no Caller and no Namespace.
func (a *Asker) Refusal(q Question) []*Binding {
	q.Caller, q.Namespace = a.caller, a.namespace
	if q.Written != "" {
		return a.policies.Refusal(q)
	}
	key := func() answerKey {
		return answerKey{q.Action, q.Target.How, q.WritesRevisions, string(a.place.targets.appendSort(nil, q.Target.Name))}
	}
	refusing, known := a.answers[key()]
	if !known {
		held := q
		held.Frees = nil
		refusing = a.policies.Refusal(held)
		for _, b := range a.place.bindings {
			a.place.targets.add(&b.policy.used[targetPart])
		}
		a.findAnswers()
		a.answers[key()] = refusing
	}
	if q.Frees != nil && slices.ContainsFunc(refusing, q.Frees) {
		return a.policies.Refusal(q)
	}
	return refusing
}

// MayRefuse is false where the caller gets every target of an action that exists.
// It asks about a name that no policy mentions, and then about each that one has turned out to.
func (a *Asker) MayRefuse(action Action, exists func(Target) bool) bool {
	hows := action.hows()
	refuses := func(name string) bool {
		return slices.ContainsFunc(hows, func(how How) bool {
			target := Target{how, name}
			return (name == "" || exists(target)) && a.Refusal(Question{Action: action, Target: target}) != nil
		})
	}
	// A Secret's own name is known only in the question of a caller who may write just that one.
	if action.Resource == "secrets" || refuses("") {
		return true
	}
	for i := 0; i < len(a.place.targets.literals); i++ { // The list grows meanwhile.
		if refuses(a.place.targets.literals[i]) {
			return true
		}
	}
	return !a.place.targets.onlyCompares()
}
