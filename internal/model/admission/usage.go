package admission

import (
	"regexp"
	"slices"
	"strings"

	"github.com/google/cel-go/common/overloads"
	"k8s.io/apimachinery/pkg/util/sets"
)

// A cluster has thousands of callers, namespaces and Secrets, of which a policy tells a few sorts apart.
// So each evaluation records what it does with the names of its question, and its verdict serves all names of the same sort.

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
type usage [parts]partUsage

type partUsage struct {
	// literals lists the texts that the part was compared with, and isLiteral has the same.
	literals  []string
	isLiteral sets.Set[string]
	// probes are the other tests that were made of it, such as for a prefix.
	probes []probe
	// whole is set once the part has gone into any other operation.
	whole bool
}

type probe struct {
	function, argument string
	test               func(string) bool
}

func (u *partUsage) compare(literal string) {
	if u.isLiteral == nil {
		u.isLiteral = sets.New[string]()
	}
	if !u.isLiteral.Has(literal) {
		u.isLiteral.Insert(literal)
		u.literals = append(u.literals, literal)
	}
}

// probe gives the test that one of CEL's functions makes of a text. It is nil for any other function, and for a bad pattern.
func (u *partUsage) probe(function, argument string) func(string) bool {
	if i := slices.IndexFunc(u.probes, func(p probe) bool { return p.function == function && p.argument == argument }); i >= 0 {
		return u.probes[i].test
	}
	var test func(string) bool
	switch function {
	case overloads.StartsWith:
		test = func(text string) bool { return strings.HasPrefix(text, argument) }
	case overloads.EndsWith:
		test = func(text string) bool { return strings.HasSuffix(text, argument) }
	case overloads.Contains:
		test = func(text string) bool { return strings.Contains(text, argument) }
	case overloads.Matches:
		if pattern, err := regexp.Compile(argument); err == nil {
			test = pattern.MatchString
		}
	}
	if test != nil {
		u.probes = append(u.probes, probe{function, argument, test})
	}
	return test
}

// add takes over what another policy has done with the part.
func (u *partUsage) add(other *partUsage) {
	u.whole = u.whole || other.whole
	for _, literal := range other.literals {
		u.compare(literal)
	}
	for _, p := range other.probes {
		u.probe(p.function, p.argument)
	}
}

// onlyCompares reports whether the literals are all the names that the policy tells from the rest.
func (u *partUsage) onlyCompares() bool { return !u.whole && len(u.probes) == 0 }

func (u *partUsage) isNone() bool { return u.onlyCompares() && len(u.literals) == 0 }

// appendSort appends what the policy can tell of a text. An empty text is an unknown name, for which every probe is unknown too.
func (u *partUsage) appendSort(key []byte, text string) []byte {
	if u.whole || u.isLiteral.Has(text) || text == "" && len(u.probes) > 0 {
		return append(append(append(key, '='), text...), 0)
	}
	for _, p := range u.probes {
		if p.test(text) {
			key = append(key, 'y')
		} else {
			key = append(key, 'n')
		}
	}
	return append(key, 0)
}

// appendSortOfCaller appends what the policy can tell of who sends a request, and where.
func (u *usage) appendSortOfCaller(key []byte, caller Caller, namespace string) []byte {
	if caller.UnknownUsername {
		key = append(key, '?')
	}
	key = u[usernamePart].appendSort(key, caller.Username)
	key = u[namespacePart].appendSort(key, namespace)
	// An evaluation may count the groups, and look at none.
	for _, group := range caller.Groups {
		key = u[groupsPart].appendSort(key, group)
	}
	return append(key, '.')
}
