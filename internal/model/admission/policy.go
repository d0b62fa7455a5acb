package admission

import (
	"slices"
	"strings"

	"github.com/google/cel-go/common/types"

	"secret-audit/internal/model/inventory"
	"secret-audit/internal/util/cache"
)

// params says what a policy gets as its parameter.
type params uint8

const (
	noParams params = iota
	// unknownParams is an object whose content the inventory does not hold.
	unknownParams
	// podParams is each pod of the request's namespace, and so the one that is entered.
	podParams
)

// policy is a policy with the verdicts that it has given.
type policy struct {
	*inventory.PolicyRules
	name           string
	used           usage
	verdicts       map[verdictKey]bool
	mayRefuseShape cache.Map[shapeKey, bool]
	// valid is whether a server would accept it. It is looked at only once it would refuse something.
	valid func() bool
}

// verdictKey is the same for the questions that a policy cannot tell apart.
type verdictKey struct {
	shapeKey
	names string
}

type shapeKey struct {
	shape
	params
	how How
}

func (p *policy) keyOf(s shape, given params, q *Question) verdictKey {
	names := p.used.appendSortOfCaller(make([]byte, 0, 64), q.Caller, q.Namespace)
	names = p.used[targetPart].appendSort(names, q.Target.Name)
	if q.Written != "" {
		names = p.used[writtenPart].appendSort(names, q.Written)
	}
	return verdictKey{shapeKey{s, given, q.Target.How}, string(names)}
}

func (p *policy) start(s shape, given params, q *Question, used *usage) *evaluation {
	scope, pod := s.inputs(q)
	parameter := map[params]value{noParams: types.NullValue, podParams: pod}[given]
	return &evaluation{scope: append(scope, binding{"params", parameter}), variables: p.Variables, results: map[string]value{}, used: used}
}

// mayRefuse is false where the policy surely lets some request of a shape through, whoever sends it and whatever it names.
// That rules out most policies, which are about images or resources, at the cost of one evaluation.
func (p *policy) mayRefuse(s shape, given params, how How) bool {
	return p.mayRefuseShape.Of(shapeKey{s, given, how}, func() bool {
		var used usage
		e := p.start(s, given, &Question{Caller: Caller{Groups: []string{"any"}}, Namespace: "any", Target: Target{How: how, Name: "any"}, Written: "any"}, &used)
		fails := slices.ContainsFunc(p.Validations, func(validation string) bool { return isBool(e.text(validation), false) })
		return fails || slices.ContainsFunc(used[:], func(u partUsage) bool { return !u.isNone() })
	})
}

// refuses reports whether the policy refuses every request of a shape.
func (p *policy) refuses(s shape, given params, q *Question) bool {
	if verdict, known := p.verdicts[p.keyOf(s, given, q)]; known {
		return verdict
	}
	verdict := p.evaluate(p.start(s, given, q, &p.used)) && p.valid()
	p.verdicts[p.keyOf(s, given, q)] = verdict // The key may have changed, since the evaluation has told more names apart.
	return verdict
}

func (p *policy) evaluate(e *evaluation) bool {
	e.variables = nil // A server works out the conditions before the variables.
	for _, condition := range p.Conditions {
		if !isBool(e.text(condition), true) {
			return false
		}
	}
	e.variables = p.Variables
	fails := false
	for _, validation := range p.Validations {
		fails = isBool(e.text(validation), false) || fails
		// Where a failure refuses the request, an error does what the false result would.
		if fails && !p.IgnoresFailure {
			return true
		}
	}
	return fails && !e.uncertain
}

func (p *policy) compiles() bool {
	expressions := slices.Concat(p.Conditions, p.Validations)
	for _, variable := range p.Variables {
		expressions = append(expressions, variable.Expression)
	}
	return !slices.ContainsFunc(expressions, func(text string) bool { return strings.TrimSpace(text) == "" || !compiles(text) })
}
