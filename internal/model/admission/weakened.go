package admission

import (
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
)

// Weakened has, for each policy of one inventory, a step that it refuses and that no policy of a later one does.
//
// It needs no binding of a role, since a repository may hold a policy and not the roles of those whom it keeps out.
// It asks about every name that a policy tells from others, and about one that none does.
func Weakened(before, after *inventory.Inventory, minor uint, wanted func(namespace string) bool) map[string]Question {
	c := &comparison{before: Of(before, minor), after: Of(after, minor), wanted: wanted, found: map[string]Question{}}
	if c.before == nil || samePolicies(before, after) && !slices.ContainsFunc(c.before.bindings, (*Binding).SelectsByLabel) {
		return nil
	}
	if c.after == nil {
		c.after = none(after)
	}
	// A further overlay changes no policy.
	c.before.definitions, c.after.definitions = nil, nil
	// Asking shows which further names the policies compare with.
	for known := -1; known < c.countLiterals(); {
		known = c.countLiterals()
		for _, namespace := range c.namespaces() {
			c.askIn(namespace)
		}
	}
	return c.found
}

func samePolicies(a, b *inventory.Inventory) bool {
	return slices.EqualFunc(a.Policies, b.Policies, func(p, q inventory.Policy) bool { return p.ID == q.ID && reflect.DeepEqual(p.Rules, q.Rules) }) &&
		slices.EqualFunc(a.PolicyBindings, b.PolicyBindings, func(p, q inventory.PolicyBinding) bool { return reflect.DeepEqual(p.Denies, q.Denies) })
}

type comparison struct {
	before, after *Policies
	wanted        func(namespace string) bool
	found         map[string]Question
}

// stranger is the name of a user and of a namespace that no policy mentions.
const stranger = "any-other"

func (c *comparison) bindings() []*Binding { return slices.Concat(c.before.bindings, c.after.bindings) }

func (c *comparison) countLiterals() int {
	count := 0
	for _, b := range c.bindings() {
		for _, used := range b.policy.used {
			count += len(used.literals)
		}
	}
	return count
}

// namespaces lists one of each sort that the policies tell apart. It leaves out those that the change removes.
func (c *comparison) namespaces() []string {
	named := sets.New(literalsOf(c.bindings(), namespacePart)...)
	all := named.Clone()
	for _, b := range c.before.bindings {
		for _, requirement := range b.namespaces {
			if requirement.Key() == inventory.NameLabel {
				all.Insert(requirement.ValuesUnsorted()...)
			}
		}
	}
	all.Delete(c.before.inv.NamespaceNames()...).Insert(c.after.inv.NamespaceNames()...)
	tellsAll := slices.ContainsFunc(c.bindings(), func(b *Binding) bool { return !b.policy.used[namespacePart].onlyCompares() })
	var sorts []string
	seen := map[[2]*place]bool{}
	for _, namespace := range append(sets.List(all), stranger) {
		if !c.wanted(namespace) {
			continue
		}
		sort := [2]*place{c.before.placeOf(namespace), c.after.placeOf(namespace)}
		if !seen[sort] || tellsAll || named.Has(namespace) {
			sorts = append(sorts, namespace)
		}
		seen[sort] = seen[sort] || !named.Has(namespace)
	}
	return sorts
}

func (c *comparison) askIn(namespace string) {
	there := slices.Concat(c.before.placeOf(namespace).bindings, c.after.placeOf(namespace).bindings)
	callers := []Caller{{Username: stranger, Groups: []string{ident.Authenticated.Name}}}
	for _, username := range literalsOf(there, usernamePart) {
		callers = append(callers, Caller{Username: username, Groups: GroupNames(ident.User(username).ImpliedGroups())})
	}
	for _, group := range literalsOf(there, groupsPart) {
		callers = append(callers, Caller{Username: stranger, Groups: []string{group, ident.Authenticated.Name}})
	}
	targets := append([]string{""}, literalsOf(there, targetPart)...)
	for _, action := range Actions() {
		if !c.before.MayRefuse(action, namespace) {
			continue
		}
		for _, caller := range callers {
			for _, how := range action.hows() {
				for _, target := range targets {
					c.ask(Question{Caller: caller, Namespace: namespace, Action: action, Target: Target{how, target}, WritesRevisions: true})
				}
			}
		}
	}
}

func (c *comparison) ask(q Question) {
	refusing := c.before.Refusal(q)
	if refusing == nil || c.after.Refusal(q) != nil {
		return
	}
	for _, b := range refusing {
		if _, has := c.found[b.Policy()]; !has {
			c.found[b.Policy()] = q
		}
	}
}

// String puts a question into words: "user:ann to create deployments in prod with Secret db".
func (q Question) String() string {
	who := ident.User(q.Caller.Username).String()
	if q.Caller.Username == stranger {
		who = ident.Group(q.Caller.Groups[0]).String()
	}
	where := " in " + q.Namespace
	if q.Namespace == stranger {
		where = ""
	}
	what := kinds.Secret
	if q.Target.How == AsAccount {
		what = kinds.ServiceAccount
	}
	with := " with " + what + " " + q.Target.Name
	if q.Target.Name == "" {
		with = ""
	}
	verb := strings.Replace(strings.ToLower(string(q.Action.Operation)), "connect", "use", 1)
	return who + " to " + verb + " " + q.Action.Resource + where + with
}
