package graph

import (
	"iter"
	"slices"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/rbac"
)

// This file lays requests that were really made over the graph.

// Caller is who made a request, as an audit log has it.
type Caller struct {
	Subject ident.Subject
	// Groups is nil where the log records none. A person is then taken to be in any group.
	Groups []string
	// Principals are the cloud's that it signed in as. Their grants, and its own from a cloud, do not hold while it is Impersonated.
	Principals   []ident.Subject
	Impersonated bool
}

// SubjectBinding is a binding as one of its subjects has it. Its Binding is empty for membership of system:masters.
type SubjectBinding struct {
	Binding ident.Object
	Subject ident.Subject
}

// Holdings yields each holding that allows a caller a request, and may repeat one. With anyName, resourceNames do not count.
func (g *Graph) Holdings(c Caller, request rbac.Request, anyName bool) iter.Seq[SubjectBinding] {
	return func(yield func(SubjectBinding) bool) {
		who := g.principalOf(c.Subject)
		if (c.Groups == nil && g.isMaster(who) || slices.Contains(c.Groups, ident.Masters.Name)) && !yield(SubjectBinding{Subject: ident.Masters}) {
			return
		}
		matches := func(rule *rbac.Rule) bool {
			return rbac.Matches(&rule.PolicyRule, request) || anyName && rbac.MatchesAnyName(&rule.PolicyRule, request)
		}
		for _, held := range g.grantsOfCaller(who, c, request.Namespace) {
			applies := held.binding != nil && (held.namespace == "" || held.namespace == request.Namespace) && (held.binding.Cloud == nil || !c.Impersonated)
			if applies && slices.ContainsFunc(held.role.Rules, matches) && !yield(held.holding()) {
				return
			}
		}
	}
}

func (g *Graph) grantsOfCaller(who *principal, c Caller, namespace string) []*grant {
	var grants []*grant
	for from := who; from != nil; from = from.parent {
		grants = append(grants, from.grants...)
	}
	// A log knows better than any list which groups a caller had at the time, but not those that only a cloud's IAM sees.
	for _, group := range who.groups {
		grants = append(grants, slices.DeleteFunc(slices.Clone(group.grants), func(held *grant) bool { return c.Groups != nil && !held.ofCloud() })...)
	}
	for _, name := range c.Groups {
		for _, group := range []ident.Subject{ident.Group(name), g.twins[ident.Group(name)]} {
			if who := g.principals[group]; who != nil {
				grants = append(grants, who.grants...)
			}
		}
	}
	for _, principal := range c.Principals {
		grants = append(grants, slices.DeleteFunc(slices.Clone(g.principals[principal].grants), func(held *grant) bool { return !held.ofCloud() && !held.borrowed() })...)
	}
	if c.Groups == nil && c.Subject.Kind == ident.KindUser {
		for _, held := range slices.Concat(g.grants[""], g.grants[namespace]) {
			// The groups that Kubernetes binds by itself are those of machines, or are implied.
			if held.principal.subject.Kind == ident.KindGroup && !held.builtin {
				grants = append(grants, held)
			}
		}
	}
	return grants
}

func (held *grant) holding() SubjectBinding {
	return SubjectBinding{Binding: held.binding.ID, Subject: *held.principal.subject}
}

// UsageStatus says whether a right was used.
type UsageStatus uint8

// The answers. A route that needs several rights has the greatest of theirs.
const (
	Exercised UsageStatus = iota
	// NotRecorded is a right whose use the logs would not show.
	NotRecorded
	NotExercised
)

// UnusedBinding is a binding of a subject, with those of its rights that start a route and were not used.
type UnusedBinding struct {
	Binding *inventory.Binding
	// Entry is where it names the subject.
	Entry  *inventory.Subject
	Rights []rbac.Request
	// Reach is what those rights lead to, and none that the subject did use.
	Reach Set
}

// UnusedBindings lists a subject's own bindings that have such rights. exercised answers for a right of a holding.
func (g *Graph) UnusedBindings(s ident.Subject, exercised func(SubjectBinding, rbac.Request) UsageStatus) []UnusedBinding {
	var all []UnusedBinding
	needed := g.None()
	visit := func(e *edge, held *grant) {
		answer, owner, idle := exerciseOf(e.rights(), held, exercised)
		switch {
		case e.level > indirect:
		case answer == Exercised:
			needed = needed.Union(g.reach(e.to, indirect))
		case answer == NotExercised && *owner.principal.subject == s:
			i := slices.IndexFunc(all, func(other UnusedBinding) bool { return other.Binding == owner.binding })
			if i < 0 {
				i = len(all)
				all = append(all, UnusedBinding{Binding: owner.binding, Entry: owner.subject, Reach: g.None()})
			}
			if reach := g.reach(e.to, indirect); !reach.Empty() && !slices.Contains(all[i].Rights, idle) {
				all[i].Rights = append(all[i].Rights, idle)
			}
			all[i].Reach = all[i].Reach.Union(g.reach(e.to, indirect))
		}
	}
	for _, e := range g.principals[s].edges {
		switch {
		case !grantedEdge(&e):
		case e.grant == nil:
			visit(&e, nil)
		default:
			for i := range e.to.edges {
				visit(&e.to.edges[i], e.grant)
			}
		}
	}
	for i := range all {
		all[i].Reach = all[i].Reach.Minus(needed)
	}
	return slices.DeleteFunc(all, func(idle UnusedBinding) bool { return idle.Reach.Empty() })
}

// exerciseOf answers for a route's rights, and gives the first that was not used with its grant. held is the grant that
// led to their role, where they were found in the role alone.
func exerciseOf(rights []right, held *grant, exercised func(SubjectBinding, rbac.Request) UsageStatus) (answer UsageStatus, owner *grant, idle rbac.Request) {
	if len(rights) == 0 {
		return NotRecorded, nil, idle // It is a login of an add-on's own.
	}
	for _, r := range rights {
		from := held
		if from == nil {
			from = r.grant
		}
		if from.binding == nil {
			continue // It is yet to be bound, by the rights that are listed beside it.
		}
		if one := exercised(from.holding(), r.request()); one > answer {
			answer, owner, idle = one, from, r.request()
		}
	}
	return answer, owner, idle
}
