package admission

import (
	"slices"
	"strings"

	"github.com/google/cel-go/common/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"secret-audit/internal/model/inventory"
)

// part is a text of a Question that a policy may look at.
type part uint8

const (
	usernamePart part = iota
	groupsPart
	namespacePart
	targetPart
	writtenPart
	parts
)

// usage is what a policy's evaluations have done with the parts of their questions.
type usage struct {
	// literals holds the texts that each part was compared with.
	literals [parts]sets.Set[string]
	// whole is set for a part that went into any other operation.
	whole [parts]bool
}

func (u *usage) compare(p part, literal string) {
	if u.literals[p] == nil {
		u.literals[p] = sets.New[string]()
	}
	u.literals[p].Insert(literal)
}

func (u *usage) isNone() bool {
	return !slices.Contains(u.whole[:], true) && !slices.ContainsFunc(u.literals[:], func(s sets.Set[string]) bool { return len(s) > 0 })
}

// told is a text as far as the policy tells it from others.
func (u *usage) told(p part, text string) string {
	if u.whole[p] || u.literals[p].Has(text) {
		return text
	}
	// The name of any member of a group is empty too, and gets another verdict where the policy looks at whole names.
	return "\x00"
}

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
	name     string
	used     usage
	verdicts map[verdictKey]bool
	// valid is whether a server would accept it. It is looked at only once it would refuse something.
	valid func() bool
}

// verdictKey is the same for the questions that a policy cannot tell apart.
type verdictKey struct {
	shape
	params
	how             How
	unknownUsername bool
	parts           [parts]string
}

func (p *policy) keyOf(s shape, given params, q *Question) verdictKey {
	key := verdictKey{shape: s, params: given, how: q.Target.How, unknownUsername: q.Caller.UnknownUsername}
	key.parts[usernamePart] = p.used.told(usernamePart, q.Caller.Username)
	key.parts[namespacePart] = p.used.told(namespacePart, q.Namespace)
	key.parts[targetPart] = p.used.told(targetPart, q.Target.Name)
	if q.Written != "" {
		key.parts[writtenPart] = p.used.told(writtenPart, q.Written)
	}
	for _, group := range q.Caller.Groups {
		if p.used.told(groupsPart, group) == group {
			key.parts[groupsPart] += group + "\x00"
		}
	}
	if p.used.whole[groupsPart] {
		key.parts[groupsPart] += "all"
	}
	return key
}

func (p *policy) start(s shape, given params, q *Question, used *usage) *evaluation {
	scope, pod := s.inputs(q)
	parameter := map[params]value{noParams: types.NullValue, podParams: pod}[given]
	return &evaluation{scope: append(scope, binding{"params", parameter}), variables: p.Variables, results: map[string]value{}, used: used}
}

// mayRefuse is false where the policy surely lets some request of a shape through, whoever sends it and whatever it names.
// That rules out most policies, which are about images or resources, at the cost of one evaluation.
func (p *policy) mayRefuse(s shape, given params, how How) bool {
	var used usage
	e := p.start(s, given, &Question{Namespace: "any", Target: Target{How: how, Name: "any"}, Written: "any"}, &used)
	return slices.ContainsFunc(p.Validations, func(validation string) bool { return isBool(e.text(validation), false) }) || !used.isNone()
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
