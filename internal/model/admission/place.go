package admission

import (
	"slices"
	"strings"

	"secret-audit/internal/util/cache"
	"secret-audit/internal/util/lists"
)

// place is the bindings that hold in a namespace. Most namespaces have the same, and share what is found out about them.
type place struct {
	bindings []*Binding
	// candidates has the bindings that may refuse a shape, whoever sends it.
	candidates cache.Map[candidatesKey, []candidate]
	mayRefuse  cache.Map[Action, bool]
	// answers is by the sort of caller, and targets is what all the policies have done with targets.
	answers cache.Map[string, *answers]
	targets partUsage
}

type candidatesKey struct {
	shape
	how How
}

type candidate struct {
	*Binding
	params params
}

// placeOf has every binding for the empty namespace.
func (p *Policies) placeOf(namespace string) *place {
	if known := p.places[namespace]; known != nil {
		return known
	}
	bindings := lists.Filter(p.bindings, func(b *Binding) bool {
		return namespace == "" || b.definitions >= p.definitions[namespace] && b.holdsIn(p.inv, namespace)
	})
	names := strings.Join(lists.Map(bindings, func(b *Binding) string { return b.name }), " ")
	if p.distinctPlaces[names] == nil {
		p.distinctPlaces[names] = &place{bindings: bindings}
	}
	p.places[namespace] = p.distinctPlaces[names]
	return p.places[namespace]
}

func (at *place) candidatesFor(s shape, how How) []candidate {
	return at.candidates.Of(candidatesKey{s, how}, func() (found []candidate) {
		for _, b := range at.bindings {
			given, enforced := paramsOf(b.policy.PolicyRules, b.denial, s.Action)
			// The later shapes are asked about only once the first is refused, which is too seldom to be worth this sifting.
			if enforced && b.covers(s.Action) && (s != shapesOf(s.Action, how)[0] || b.policy.mayRefuse(s, given, how)) {
				found = append(found, candidate{b, given})
			}
		}
		return found
	})
}

// MayRefuse is false where no question about an action in a namespace can be answered with a refusal. The empty namespace is any.
func (p *Policies) MayRefuse(action Action, namespace string) bool {
	at := p.placeOf(namespace)
	return at.mayRefuse.Of(action, func() bool {
		return slices.ContainsFunc(action.hows(), func(how How) bool { return len(at.candidatesFor(shapesOf(action, how)[0], how)) > 0 }) ||
			podMakers[action.row().Kind] != "" && p.MayRefuse(createPod, namespace)
	})
}

// literalsOf lists, in order, the names with which some policies have compared a part.
func literalsOf(bindings []*Binding, of part) []string {
	var all []string
	for _, b := range bindings {
		all = append(all, b.policy.used[of].literals...)
	}
	return slices.DeleteFunc(lists.SortedSet(all), func(name string) bool { return name == "" })
}
