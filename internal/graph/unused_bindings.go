package graph

import (
	"cmp"
	"iter"
	"slices"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/rbac"
)

// This file matches the requests of audit logs to the bindings that allow them.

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

// BindingsAllowing yields each binding that allows a caller a request, and may repeat one. With anyName, resourceNames do not count.
func (g *Graph) BindingsAllowing(c Caller, request rbac.Request, anyName bool) iter.Seq[SubjectBinding] {
	return func(yield func(SubjectBinding) bool) {
		who := g.principalOf(c.Subject)
		isMaster := c.Groups == nil && g.isMaster(who) || slices.Contains(c.Groups, ident.Masters.Name)
		if isMaster && !yield(SubjectBinding{Subject: ident.Masters}) {
			return
		}
		matches := func(rule *rbac.Rule) bool {
			return rbac.Matches(&rule.PolicyRule, request) || anyName && rbac.MatchesAnyName(&rule.PolicyRule, request)
		}
		for _, held := range g.grantsOfCaller(who, c, request.Namespace) {
			applies := held.appliesIn(request.Namespace) && (!held.ofCloud() || !c.Impersonated)
			if applies && slices.ContainsFunc(held.role.Rules, matches) && !yield(held.subjectBinding()) {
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
		for _, held := range group.grants {
			if c.Groups == nil || held.ofCloud() {
				grants = append(grants, held)
			}
		}
	}
	for _, name := range c.Groups {
		for _, group := range []ident.Subject{ident.Group(name), g.groupAliases[ident.Group(name)]} {
			if who := g.principals[group]; who != nil {
				grants = append(grants, who.grants...)
			}
		}
	}
	for _, principal := range c.Principals {
		for _, held := range g.principals[principal].grants {
			if held.personal() {
				grants = append(grants, held)
			}
		}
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

func (held *grant) subjectBinding() SubjectBinding {
	return SubjectBinding{Binding: held.binding.ID, Subject: *held.principal.subject}
}

// UsageStatus says whether a right was used.
type UsageStatus uint8

// The statuses. A route that needs several rights has the greatest of theirs.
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

// UsageLookup says whether a subject has used a right that a binding gives it.
type UsageLookup func(SubjectBinding, rbac.Request) UsageStatus

// UnusedBindings lists a subject's own bindings that have rights which start a route and were not used.
func (g *Graph) UnusedBindings(s ident.Subject, usage UsageLookup) []UnusedBinding {
	var all []UnusedBinding
	needed := g.None()
	for e, held := range g.principals[s].grantedSteps() {
		if e.level > indirect {
			continue
		}
		status, owner, unused := usageOf(e.rights(), held, usage)
		if status == Exercised {
			needed = needed.Union(g.reach(e.to, indirect))
		}
		if status != NotExercised || *owner.principal.subject != s {
			continue
		}
		i := slices.IndexFunc(all, func(other UnusedBinding) bool { return other.Binding == owner.binding })
		if i < 0 {
			i = len(all)
			all = append(all, UnusedBinding{Binding: owner.binding, Entry: owner.subject, Reach: g.None()})
		}
		reach := g.reach(e.to, indirect)
		if !reach.Empty() && !slices.Contains(all[i].Rights, unused) {
			all[i].Rights = append(all[i].Rights, unused)
		}
		all[i].Reach = all[i].Reach.Union(reach)
	}
	for i := range all {
		all[i].Reach = all[i].Reach.Minus(needed)
	}
	return slices.DeleteFunc(all, func(binding UnusedBinding) bool { return binding.Reach.Empty() })
}

// usageOf gives the status of a step's rights, and the first right that was not used with its grant.
// held is the grant that led to their role, where the rights were found in the role alone.
func usageOf(rights []right, held *grant, usage UsageLookup) (status UsageStatus, owner *grant, unused rbac.Request) {
	if len(rights) == 0 {
		return NotRecorded, nil, unused // The step is a login of an add-on's own.
	}
	for _, r := range rights {
		from := cmp.Or(held, r.grant)
		if from.binding == nil {
			continue // The role is yet to be bound, by the rights that are listed beside this one.
		}
		if one := usage(from.subjectBinding(), r.request()); one > status {
			status, owner, unused = one, from, r.request()
		}
	}
	return status, owner, unused
}
