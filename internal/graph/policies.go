package graph

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/admission"
	"secret-audit/internal/util/lists"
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
	// narrowed has the latest form of each of those edges. One that is gone leads to nil.
	narrowed map[*principal][]edge
	closedTo map[*principal][]closedRoute
	// levers holds what would undo some refusal, and freed who can pull each. refused holds who has been refused anything.
	levers  map[lever]bool
	freed   map[lever][]map[*vertex]bool
	refused map[*vertex]bool
	// isFreed holds who can pull some lever. The narrowings of all others are shared.
	isFreed map[*vertex]bool
	shared  map[narrowingKey]*narrowing
	// everyPrincipal lists the identities, and then what a name alone makes of some.
	everyPrincipal []*principal

	hubKeys map[*vertex]hubKey
	// anyNewPod is the hub of new pods in every namespace, or nil.
	anyNewPod         *vertex
	leadsToEverything map[*vertex]bool
	// atRisk has every role's vertex, and whether a policy may refuse one of its edges.
	atRisk map[*vertex]bool
	// copies holds one vertex for all equal copies.
	copies      map[string]*vertex
	copiesOf    map[*vertex][]*vertex
	secretNames map[string][]string
	podSets     map[*vertex]*podSet
}

// startPolicies is nil where no policy is enforced. It runs before the edges that lead on from Secrets are added,
// since it gives a vertex to each Secret that may have to be named where a wildcard stood.
func (b *builder) startPolicies() *policyPass {
	policies := admission.Of(b.inv, b.minor)
	if policies == nil {
		return nil
	}
	b.outnumbered = policies.Outnumbered()
	p := &policyPass{
		builder:  b,
		policies: policies,
		original: map[*principal][]edge{},
		levers:   map[lever]bool{},
		freed:    map[lever][]map[*vertex]bool{},
		isFreed:  map[*vertex]bool{},
		shared:   map[narrowingKey]*narrowing{},
		refused:  map[*vertex]bool{},
		atRisk:   make(map[*vertex]bool, len(b.roleHubs)),
		copies:   map[string]*vertex{},
		copiesOf: map[*vertex][]*vertex{},
		podSets:  map[*vertex]*podSet{},
	}
	for _, role := range b.roleHubs {
		p.atRisk[role] = slices.ContainsFunc(role.edges, func(e edge) bool { return p.mayRefuse(&e) })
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

// getsEverything reports whether a vertex leads to every Secret by steps that no policy closes. The other steps of such
// an identity change no answer but explain's, and it may have them in each of thousands of namespaces.
func (p *policyPass) getsEverything(v *vertex) bool {
	gets, known := p.leadsToEverything[v]
	if known || v.secrets != nil {
		return gets
	}
	p.leadsToEverything[v] = false // This ends a cycle, at the cost of some work that was not needed.
	gets = slices.ContainsFunc(v.edges, func(e edge) bool {
		isSeen := e.use != nil && e.use.route.Request != nil
		return e.level <= indirect && (isSeen && e.to == p.anyNewPod || !isSeen && p.getsEverything(e.to))
	})
	p.leadsToEverything[v] = gets
	return gets
}

func (p *policyPass) edgesOf(who *principal) []edge {
	if edges, changed := p.original[who]; changed {
		return edges
	}
	return who.edges
}

func (p *policyPass) run() {
	p.anyNewPod = p.hubs[hubKey{kind: "new pods"}]
	p.leadsToEverything = map[*vertex]bool{p.scopes[ident.Everything]: true}
	p.everyPrincipal = slices.Concat(p.made, p.unexpanded)
	p.narrowed = map[*principal][]edge{}
	p.closedTo = map[*principal][]closedRoute{}
	p.narrowAll(p.everyPrincipal)
	for p.freeUndoers() {
		p.narrowAll(lists.Filter(p.everyPrincipal, p.mayBeFreed))
	}
	p.closed = map[ident.Subject][]closedRoute{}
	for who, routes := range p.closedTo {
		p.closed[*who.subject] = append(p.closed[*who.subject], routes...)
	}
}

// mayBeFreed is false for an identity to which a further round would give the edges that it has.
func (p *policyPass) mayBeFreed(who *principal) bool {
	for group := range who.ancestors() {
		if p.isFreed[group.vertex] {
			return true
		}
	}
	return p.isFreed[who.vertex]
}

func (p *policyPass) narrowAll(principals []*principal) {
	pending := sets.New(principals...)
	for _, who := range principals {
		p.narrowIdentity(who, pending)
	}
}

// narrowIdentity replaces the edges of an identity that is pending, after those of its groups.
func (p *policyPass) narrowIdentity(who *principal, pending sets.Set[*principal]) {
	if !pending.Has(who) {
		return
	}
	pending.Delete(who)
	delete(p.narrowed, who)
	delete(p.closedTo, who)
	var heldGroups []*principal
	for group := range who.ancestors() {
		if p.narrowIdentity(group, pending); p.narrowed[group] != nil {
			heldGroups = append(heldGroups, group)
		}
	}
	if len(heldGroups) == 0 && !p.isAtRisk(who) || *who.subject != p.opts.Asked && p.getsEverything(who.vertex) {
		return
	}
	original := p.edgesOf(who)
	p.original[who] = original
	n := &heldIdentity{policyPass: p, who: who, caller: callerOf(who, original), askers: map[string]*admission.Asker{}, narrowings: p.shared}
	if p.isFreed[who.vertex] {
		n.narrowings = map[narrowingKey]*narrowing{}
	}
	edges := make([]edge, len(original))
	for i, e := range original {
		if edges[i] = n.edge(e); edges[i].to != e.to {
			p.narrowed[who] = edges
		}
	}
	if p.narrowed[who] == nil && len(heldGroups) == 0 {
		who.edges = original
		return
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
