package graph

import (
	"maps"
	"slices"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/admission"
)

// lever is something by which policies can be undone: a binding with its policy, or else the labels of one namespace.
type lever struct {
	binding   *admission.Binding
	namespace string
}

// frees reports whether an identity can undo a binding in a namespace, as far as is known yet.
func (p *policyPass) frees(binding *admission.Binding, namespace string, who *principal) bool {
	return p.canPull(lever{binding: binding}, who.vertex) || binding.SelectsByLabel() && p.canPull(lever{namespace: namespace}, who.vertex)
}

// canPull never forgets what an earlier round has found, so the rounds end.
func (p *policyPass) canPull(at lever, who *vertex) bool {
	return slices.ContainsFunc(p.freed[at], func(ofRound map[*vertex]bool) bool { return ofRound[who] })
}

// noteRefusal records the levers that would undo a refusal.
func (p *policyPass) noteRefusal(binding *admission.Binding, namespace string) {
	p.levers[lever{binding: binding}] = true
	if binding.SelectsByLabel() {
		p.levers[lever{namespace: namespace}] = true
	}
}

// freeUndoers finds who can pull each lever. It reports whether an identity that was refused something is new among them.
func (p *policyPass) freeUndoers() (more bool) {
	if len(p.levers) == 0 {
		return false
	}
	incoming := indexArrivals(p.vertices)
	readsAll := p.leadingTo(incoming, []*vertex{p.scopes[ident.Everything]})
	holders := p.roleHolders()
	p.undoers = map[string][]ident.Subject{}
	// Most levers can be pulled by the same roles.
	var pulling []*vertex
	var undoers map[*vertex]bool
	var subjects []ident.Subject
	for at := range p.levers {
		if next := holders.pulling(at); undoers == nil || !slices.Equal(next, pulling) {
			pulling = next
			undoers, subjects = p.undoersAmong(p.leadingTo(incoming, pulling), readsAll)
		}
		p.undoers[at.policy()] = append(p.undoers[at.policy()], subjects...)
		for v := range undoers {
			more = more || p.refused[v] && !p.canPull(at, v)
			p.isFreed[v] = true
		}
		p.freed[at] = append(p.freed[at], undoers)
	}
	if !more {
		p.incoming = incoming // The graph is final, and its chains need the same index.
	}
	return more
}

// undoersAmong takes the vertices that lead to a lever. It gives their subjects, and all identities that are thereby free.
func (p *policyPass) undoersAmong(leading, readsAll map[*vertex]bool) (freed map[*vertex]bool, subjects []ident.Subject) {
	freed = map[*vertex]bool{}
	// Whoever undoes a policy does so for the identities that it acts as, too. One who reads every Secret gains nothing by that.
	var acting []*vertex
	for v := range leading {
		if v.subject == nil {
			continue
		}
		freed[v] = true
		subjects = append(subjects, *v.subject)
		if !readsAll[v] {
			acting = append(acting, v)
		}
	}
	maps.Copy(freed, becomeFrom(acting))
	return freed, subjects
}

// policy is empty for a namespace's labels.
func (l lever) policy() string {
	if l.binding == nil {
		return ""
	}
	return l.binding.Policy()
}

// roleHolders has the vertices that have each role's rights: the role's own, and those of the identities that are bound to it.
// A role that leads to no Secret has no edge from those who hold it.
type roleHolders struct {
	masters   *vertex
	inCluster map[*role][]*vertex
	// relabelling has those that may relabel a namespace which their rule names, or in which they are bound. The empty name is any.
	relabelling map[string][]*vertex
}

func (p *policyPass) roleHolders() *roleHolders {
	h := &roleHolders{masters: p.principals[ident.Masters].vertex, inCluster: map[*role][]*vertex{}, relabelling: map[string][]*vertex{}}
	selectsByLabel := slices.ContainsFunc(slices.Collect(maps.Keys(p.levers)), func(l lever) bool { return l.binding == nil })
	add := func(r *role, at ruleScope, v *vertex) {
		if at.cluster {
			h.inCluster[r] = append(h.inCluster[r], v)
		}
		if selectsByLabel {
			for _, namespace := range r.relabels(at.namespace) {
				h.relabelling[namespace] = append(h.relabelling[namespace], v)
			}
		}
	}
	for key, hub := range p.roleHubs {
		add(key.role, key.ruleScope, hub)
	}
	for _, who := range p.everyPrincipal {
		for _, held := range who.grants {
			if held.binding != nil && held.level() <= indirect {
				add(held.role, held.ruleScope, who.vertex)
			}
		}
	}
	return h
}

// pulling lists the vertices whose rights pull a lever.
func (h *roleHolders) pulling(at lever) []*vertex {
	if at.binding == nil {
		return h.relabelling[at.namespace]
	}
	found := []*vertex{h.masters}
	if at.binding.SelectsByLabel() {
		found = append(found, h.relabelling[""]...)
	}
	undoing := at.binding.Undoing()
	for r, holders := range h.inCluster {
		// Whoever claims a group can be one that the policy lets through, and keep the rights of another.
		if len(r.matches(impersonateGroups)) > 0 || slices.ContainsFunc(undoing, r.Allows) {
			found = append(found, holders...)
		}
	}
	slices.SortFunc(found, func(a, b *vertex) int { return int(a.id - b.id) })
	return found
}

// relabels lists the Namespaces whose labels a role may change, where it is bound in one or, for the empty name, in all.
func (r *role) relabels(boundIn string) []string {
	var namespaces []string
	for _, edit := range []*permission{editNamespaces, editNamespaceStatus, finalizeNamespaces} {
		for _, m := range r.matches(edit) {
			if namespace, meets := narrower(m.name, boundIn); meets {
				namespaces = append(namespaces, namespace)
			}
		}
	}
	return namespaces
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
