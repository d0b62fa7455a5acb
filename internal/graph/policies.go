package graph

import (
	"maps"
	"slices"
	"strings"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/admission"
)

// Admission policy is laid over the finished graph. Roles and hubs are shared between identities, and a policy may treat
// each identity differently. So an identity that some policy holds gets copies of its roles, and of the hubs behind
// them, without the edges that the policy refuses:
//
//	group:devs ─▶ edit in prod ══▶ new pods ──▶ prod/*         before
//	group:devs ─▶ copy of edit ══▶ copy ──────▶ prod/cache     after a policy has closed prod/db
//
// A policy does not hold whoever can undo it, and who that is depends on the graph. So this starts with everybody held,
// and frees those who can undo a policy all the same, until there are no more.
type policyPass struct {
	*builder
	policies *admission.Policies
	// original has the edges of each principal that the pass has changed, as they were before.
	original map[*principal][]edge
	// narrowed has this round's form of each of those edges. One that is gone leads to nil.
	narrowed map[*principal][]edge
	// enforced holds where a binding has refused something, and freed whom it does not hold there.
	enforced map[enforcement]bool
	freed    map[enforcement]map[*vertex]bool

	hubKeys map[*vertex]hubKey
	// atRisk has every role's vertex, and whether a policy may refuse one of its edges.
	atRisk map[*vertex]bool
	// copies holds one vertex for all equal copies.
	copies      map[string]*vertex
	copiesOf    map[*vertex][]*vertex
	secretNames map[string][]string
	podSets     map[*vertex]*podSet
}

// enforcement is a binding in a namespace. The namespace is empty where its labels do not matter.
type enforcement struct {
	binding   *admission.Binding
	namespace string
}

func enforcementOf(binding *admission.Binding, namespace string) enforcement {
	if binding.SelectsByLabel() {
		return enforcement{binding, namespace}
	}
	return enforcement{binding: binding}
}

// startPolicies is nil where no policy can refuse a step. It runs before the edges that lead on from Secrets are added,
// since it gives a vertex to each Secret that may have to be named where a wildcard stood.
func (b *builder) startPolicies() *policyPass {
	policies := admission.Of(b.inv, b.minor)
	if policies == nil {
		return nil
	}
	p := &policyPass{
		builder:  b,
		policies: policies,
		original: map[*principal][]edge{},
		enforced: map[enforcement]bool{},
		freed:    map[enforcement]map[*vertex]bool{},
		atRisk:   make(map[*vertex]bool, len(b.roleHubs)),
		copies:   map[string]*vertex{},
		copiesOf: map[*vertex][]*vertex{},
		podSets:  map[*vertex]*podSet{},
	}
	someRisk := false
	for _, role := range b.roleHubs {
		p.atRisk[role] = slices.ContainsFunc(role.edges, func(e edge) bool { return p.mayRefuse(&e) })
		someRisk = someRisk || p.atRisk[role]
	}
	if !someRisk && !slices.ContainsFunc(p.everyPrincipal(), p.isAtRisk) {
		return nil
	}
	p.nameSecrets()
	p.hubKeys = make(map[*vertex]hubKey, len(b.hubs))
	for key, hub := range b.hubs {
		p.hubKeys[hub] = key
	}
	return p
}

func (p *policyPass) mayRefuse(e *edge) bool {
	if e.use == nil || e.use.route.Request == nil {
		return false
	}
	r := e.rights()[0]
	return p.policies.MayRefuse(e.use.route.Request(r), r.namespace)
}

func (p *policyPass) isAtRisk(who *principal) bool {
	return slices.ContainsFunc(p.edgesOf(who), func(e edge) bool { return p.atRisk[e.to] || p.mayRefuse(&e) })
}

func (p *policyPass) edgesOf(who *principal) []edge {
	if edges, changed := p.original[who]; changed {
		return edges
	}
	return who.edges
}

// everyPrincipal lists the identities, and then what a name alone makes of some.
func (p *policyPass) everyPrincipal() []*principal {
	all := slices.SortedFunc(maps.Values(p.principals), func(a, b *principal) int { return int(a.id - b.id) })
	return append(all, p.unexpanded...)
}

func (p *policyPass) run() {
	for again := true; again; again = p.freeUndoers() {
		p.narrowed = map[*principal][]edge{}
		p.closed = map[ident.Subject]map[closedStep]bool{}
		done := map[*principal]bool{}
		for _, who := range p.everyPrincipal() {
			p.narrowIdentity(who, done)
		}
	}
}

// narrowIdentity replaces an identity's edges, after those of its groups.
func (p *policyPass) narrowIdentity(who *principal, done map[*principal]bool) {
	if done[who] {
		return
	}
	done[who] = true
	var heldGroups []*principal
	for group := range who.ancestors() {
		if p.narrowIdentity(group, done); p.narrowed[group] != nil {
			heldGroups = append(heldGroups, group)
		}
	}
	if len(heldGroups) == 0 && !p.isAtRisk(who) {
		return
	}
	original := p.edgesOf(who)
	p.original[who] = original
	n := &heldIdentity{policyPass: p, who: who, caller: callerOf(who, original)}
	edges := make([]edge, len(original))
	for i, e := range original {
		if edges[i] = n.edge(e); edges[i].to != e.to {
			p.narrowed[who] = edges
		}
	}
	// A policy may let one member of a group do what it refuses to the others. That member then has the group's role as its own.
	n.quiet = true
	edges = slices.Clone(edges)
	for _, group := range heldGroups {
		for i, e := range p.original[group] {
			if theirs := p.narrowed[group][i].to; theirs != e.to {
				if own := n.edge(e); own.to != theirs {
					edges = append(edges, own)
				}
			}
		}
	}
	who.edges = slices.DeleteFunc(edges, func(e edge) bool { return e.to == nil })
}

// callerOf is how an identity looks to a policy. As everywhere, a group stands for a member who is in no other.
func callerOf(who *principal, edges []edge) admission.Caller {
	subjects := []ident.Subject{*who.subject}
	for group := range who.ancestors() {
		subjects = append(subjects, *group.subject)
	}
	caller := admission.Caller{Groups: admission.GroupNames(subjects)}
	if who.subject.Kind != ident.KindGroup && *who.subject != ident.AnyNode {
		caller.Username = who.subject.Username()
	}
	hasOtherName := slices.ContainsFunc(edges, func(e edge) bool { return e.member && e.to.subject.Kind != ident.KindGroup })
	caller.UnknownUsername = hasOtherName || slices.ContainsFunc(who.grants, (*grant).ofCloud) || strings.HasPrefix(caller.Username, "arn:")
	return caller
}

// freeUndoers frees, from each binding that has refused something, the identities that can undo it. It reports whether any is new.
func (p *policyPass) freeUndoers() bool {
	if len(p.enforced) == 0 {
		return false
	}
	incoming := indexArrivals(p.vertices)
	readsAll := p.leadingTo(incoming, []*vertex{p.scopes[ident.Everything]})
	undoingRoles := p.undoingRoles()
	more := false
	p.undoers = map[string][]ident.Subject{}
	for at := range p.enforced {
		undoers := p.leadingTo(incoming, append(undoingRoles(at), p.principals[ident.Masters].vertex))
		// Whoever undoes a policy does so for the identities that it acts as, too. One who reads every Secret gains nothing by that.
		var acting []*vertex
		for v := range undoers {
			if v.subject == nil {
				continue
			}
			p.undoers[at.binding.Policy()] = append(p.undoers[at.binding.Policy()], *v.subject)
			if !readsAll[v] {
				acting = append(acting, v)
			}
		}
		maps.Copy(undoers, becomeFrom(acting))
		if p.freed[at] == nil {
			p.freed[at] = map[*vertex]bool{}
		}
		for who := range p.original {
			if undoers[who.vertex] && !p.freed[at][who.vertex] {
				p.freed[at][who.vertex] = true
				more = true
			}
		}
	}
	return more
}

// roleHolder is a vertex that has a role's rights somewhere: the role's own, or that of an identity which is bound to it.
// A role that leads to no Secret has no edge from those who hold it.
type roleHolder struct {
	role   *role
	vertex *vertex
}

// undoingRoles gives a function that lists the vertices whose roles can undo a binding, or get round it.
func (p *policyPass) undoingRoles() func(enforcement) []*vertex {
	holders := map[ruleScope][]roleHolder{}
	for key, hub := range p.roleHubs {
		holders[key.ruleScope] = append(holders[key.ruleScope], roleHolder{key.role, hub})
	}
	for _, who := range p.everyPrincipal() {
		for _, held := range who.grants {
			if held.binding != nil && held.level() <= indirect {
				holders[held.ruleScope] = append(holders[held.ruleScope], roleHolder{held.role, who.vertex})
			}
		}
	}
	return func(at enforcement) []*vertex {
		var found []*vertex
		undoing := at.binding.Undoing()
		for _, holder := range holders[ruleScope{cluster: true}] {
			// Whoever claims a group can be one that the policy lets through, and keep the rights of another.
			claimsGroups := len(holder.role.matches(impersonateGroups)) > 0
			if claimsGroups || holder.role.relabels(at.namespace) || slices.ContainsFunc(undoing, holder.role.Allows) {
				found = append(found, holder.vertex)
			}
		}
		for _, holder := range slices.Concat(holders[ruleScope{namespace: at.namespace}], holders[ruleScope{}]) {
			if holder.role.relabels(at.namespace) {
				found = append(found, holder.vertex)
			}
		}
		return found
	}
}

// relabels reports whether the role may change a Namespace's labels. It is false for the empty name.
func (r *role) relabels(namespace string) bool {
	return namespace != "" && slices.ContainsFunc([]*permission{editNamespaces, editNamespaceStatus, finalizeNamespaces}, func(edit *permission) bool {
		return slices.ContainsFunc(r.matches(edit), func(m match) bool { return m.name == "" || m.name == namespace })
	})
}

// leadingTo holds the vertices from which some ends, or copies of them, are reached on no condition. An end may be nil.
func (p *policyPass) leadingTo(incoming *arrivals, ends []*vertex) map[*vertex]bool {
	found := map[*vertex]bool{}
	queue := slices.DeleteFunc(slices.Clone(ends), func(v *vertex) bool { return v == nil })
	for _, end := range queue {
		queue = append(queue, p.copiesOf[end]...)
	}
	for len(queue) > 0 {
		v := queue[len(queue)-1]
		queue = queue[:len(queue)-1]
		if found[v] {
			continue
		}
		found[v] = true
		for _, in := range incoming.edges[incoming.first[v.id]:incoming.first[v.id+1]] {
			if from := p.vertices[in.from]; from.edges[in.index].level <= indirect {
				queue = append(queue, from)
			}
		}
	}
	return found
}

// becomeFrom holds the identities that some others can act as, on no condition. Being in a group is not acting as it.
func becomeFrom(queue []*vertex) map[*vertex]bool {
	seen, become := map[*vertex]bool{}, map[*vertex]bool{}
	for len(queue) > 0 {
		v := queue[len(queue)-1]
		queue = queue[:len(queue)-1]
		for i := range v.edges {
			e := &v.edges[i]
			if e.level > indirect {
				continue
			}
			if e.to.subject != nil && !e.member {
				become[e.to] = true
			}
			if !seen[e.to] {
				seen[e.to] = true
				queue = append(queue, e.to)
			}
		}
	}
	return become
}
