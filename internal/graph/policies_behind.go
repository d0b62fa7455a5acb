package graph

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/admission"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/util/lists"
)

// This file asks the policies about each account, Secret and pod that lies behind a route's edge.

// nameSecrets lists the Secrets that are named in each namespace where a policy may refuse one. Two graphs that are
// compared name the same, or a Secret that is merely new would be a gain.
func (p *policyPass) nameSecrets() {
	p.secretNames = map[string][]string{}
	atRisk := map[string]bool{}
	add := func(scope ident.Scope) {
		risk, known := atRisk[scope.Namespace]
		if !known {
			risk = slices.ContainsFunc(admission.Actions(), func(a admission.Action) bool { return a.NamesSecrets() && p.policies.MayRefuse(a, scope.Namespace) })
			atRisk[scope.Namespace] = risk
		}
		if risk && scope.IsOne() {
			p.secretNames[scope.Namespace] = append(p.secretNames[scope.Namespace], scope.Name)
		}
	}
	for _, inv := range []*inventory.Inventory{p.inv, p.opts.Before, p.opts.After} {
		if inv == nil {
			continue
		}
		for i := range inv.Secrets {
			add(inv.Secrets[i].Scope())
		}
		for scope := range inv.UsedSecrets() {
			add(scope)
		}
	}
	for _, scope := range append(slices.Clip(p.opts.Secrets), p.opts.AskedSecrets) {
		add(scope)
	}
	for _, namespace := range slices.Sorted(maps.Keys(p.secretNames)) {
		p.secretNames[namespace] = lists.SortedSet(p.secretNames[namespace])
		for _, name := range p.secretNames[namespace] {
			p.secrets(namespace, name)
		}
	}
}

// behind narrows what lies behind a route's edge, up to the Secrets and the identities at which its step ends.
// namespace is that of the request, and is empty until a hub says which it is. pod is the one that a container is added to.
func (n *heldIdentity) behind(v *vertex, namespace string, pod *podSet) *vertex {
	key, isHub := n.hubKeys[v]
	namespace = cmp.Or(namespace, key.namespace)
	next := func(e edge) edge {
		// An escape to the host, or an add-on's part in a step, needs nothing that the request names.
		if e.detail == nil || e.detail.route == nil && e.detail.through == nil {
			e.to = n.behind(e.to, namespace, pod)
		}
		return e
	}
	switch {
	case namespace != "" && !n.mayBeRefused(namespace):
		return v
	case v.subject != nil:
		isThere := v.subject.Kind == ident.KindAccount && v.subject.Namespace == namespace
		if isThere && n.refuses(namespace, admission.Target{How: admission.AsAccount, Name: v.subject.Name}, v) {
			return nil
		}
	case v.secrets != nil:
		if *v.secrets == ident.EveryIn(namespace) {
			return n.secretsOf(v, namespace, pod)
		}
	case isHub && namespace == "" && slices.ContainsFunc(v.edges, func(e edge) bool { return e.to == n.scopes[ident.Everything] }):
		// No set can stand for every Secret but a few, so a right to create pods in the whole cluster stays as it is.
	case isHub && key == hubKey{"existing account", namespace, ""}:
		return n.orOtherAccount(n.copyOf(v, next), v, namespace)
	case isHub:
		return n.copyOf(v, next)
	case n.podSetAt(v, namespace) != nil:
		if pod = n.podSets[v]; n.refusesEntry(pod, v) {
			return nil
		}
		if n.question.Action == admission.AddContainer {
			return n.copyOf(v, next)
		}
	}
	return v
}

// orOtherAccount is what is left of a namespace's accounts. Where a policy has refused each by its name, an account
// that the caller creates, or that the input lacks, still has the rights of their group.
func (n *heldIdentity) orOtherAccount(left, all *vertex, namespace string) *vertex {
	if left == all || left != nil && left.hasSureEdge() {
		return left
	}
	mayExist := !n.inv.Listed(kinds.ServiceAccount, namespace) || n.may(createAccounts, namespace)
	if !mayExist || n.refuses(namespace, admission.Target{How: admission.AsAccount}, nil) {
		return left
	}
	edges := []edge{{to: n.identity(ident.Account(namespace, "default")).parent.vertex}}
	if left != nil {
		edges = append(edges, edge{to: left})
	}
	return n.sharedCopy(all, fmt.Sprint("other account ", all.id, cmp.Or(left, all).id), edges)
}

func (n *heldIdentity) podSetAt(v *vertex, namespace string) *podSet {
	if _, known := n.podSets[v]; !known {
		n.podSets[v] = nil
		for _, set := range n.workloads.in[namespace] {
			for _, entered := range set.entered {
				if entered != nil {
					n.podSets[entered] = set
				}
			}
		}
	}
	return n.podSets[v]
}

// refusesEntry reports whether policies refuse the action on some pods, for their account or for a Secret that they name.
func (n *heldIdentity) refusesEntry(pod *podSet, entered *vertex) bool {
	namespace := pod.ID.Namespace
	return n.refuses(namespace, admission.Target{How: admission.AsAccount, Name: pod.Spec.Account}, entered) ||
		slices.ContainsFunc(pod.Spec.Uses, func(u inventory.PodReference) bool {
			return u.Kind == kinds.Secret && u.Name != ident.Any && n.refuses(namespace, admission.Target{How: admission.AnyReference, Name: u.Name}, entered)
		})
}

// secretsOf is the Secrets of a namespace that the action may still name.
func (n *heldIdentity) secretsOf(all *vertex, namespace string, pod *podSet) *vertex {
	how := admission.AnyReference
	if pod != nil {
		how = admission.NewContainerReference
	}
	key := binary.AppendVarint(nil, int64(all.id))
	var open []edge
	for _, name := range n.secretNames[namespace] {
		secret := n.secrets(namespace, name)
		// A new container can see what its pod holds already.
		isHeld := pod != nil && slices.ContainsFunc(pod.Spec.Uses, func(u inventory.PodReference) bool { return u.Kind == kinds.Secret && u.Name == name })
		if isHeld || !n.refuses(namespace, admission.Target{How: how, Name: name}, secret) {
			open = append(open, edge{to: secret})
			key = binary.AppendVarint(key, int64(secret.id))
		}
	}
	refusesOthers := n.refuses(namespace, admission.Target{How: how}, nil)
	if !refusesOthers && len(open) == len(n.secretNames[namespace]) {
		return all
	}
	if !refusesOthers && !n.inv.Listed(kinds.Secret, namespace) {
		open = append(open, edge{to: n.secrets(namespace, ident.Others)})
		key = append(key, ident.Others...)
	}
	if len(open) == 0 {
		return nil
	}
	return n.sharedCopy(all, string(key), open)
}

// refuses asks the policies about the action at hand, and records a refusal with the vertex that it closes, which may be nil.
func (n *heldIdentity) refuses(namespace string, target admission.Target, closes *vertex) bool {
	q, asker := n.question, n.askerIn(namespace)
	q.Target = target
	if n.isFreed[n.who.vertex] {
		q.Frees = func(b *admission.Binding) bool { return n.frees(b, namespace, n.who) }
	}
	refusing := asker.Refusal(q)
	if refusing != nil && q.Action.Group == "apps" && n.may(createRevisions, namespace) {
		q.WritesRevisions = true
		refusing = asker.Refusal(q)
	}
	for _, binding := range refusing {
		n.noteRefusal(binding, namespace)
		if closes != nil {
			n.found.closed = append(n.found.closed, closedStep{binding.Policy(), closes})
		}
	}
	return refusing != nil
}
