package graph

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/admission"
	"secret-audit/internal/util/lists"
)

// heldIdentity makes one identity's copies.
type heldIdentity struct {
	*policyPass
	who    *principal
	caller admission.Caller
	// quiet is set while the edges are a group's, whose closed routes are recorded for the group.
	quiet bool

	askers     map[string]*admission.Asker
	narrowings map[narrowingKey]*narrowing
	// class is equal for identities to which the policies refuse the same. It is empty until it is needed, and after each evaluation.
	class string

	// question is that of the edge at hand, and found is what has been refused behind that edge so far.
	question admission.Question
	found    *narrowing
}

// narrowing is what is left behind a route's edge, and what was taken away.
type narrowing struct {
	left   *vertex
	closed []closedStep
}

type narrowingKey struct {
	to             *vertex
	action         admission.Action
	written, class string
}

// These rights bear on what a refusal closes.
var (
	createRevisions = permissionTo("create", "apps", "controllerrevisions")
	createAccounts  = permissionTo("create", "", "serviceaccounts")
)

// edge is an edge of an identity or a role without what policies refuse. It leads to nil where they refuse all.
func (n *heldIdentity) edge(e edge) edge {
	switch {
	case n.atRisk[e.to]:
		e.to = n.copyOf(e.to, n.edge)
	case e.use != nil && e.use.route.Request != nil:
		r := e.rights()[0]
		n.question = admission.Question{Action: e.use.route.Request(r)}
		if r.permission.resource == "secrets" {
			n.question.Written = r.name
		}
		if r.namespace == "" && !n.policies.MayRefuse(n.question.Action, "") || r.namespace != "" && !n.mayBeRefused(r.namespace) {
			return e
		}
		found := n.narrowing(e.to, r.namespace)
		if found.left != e.to {
			n.refused[n.who.vertex] = true
		}
		if len(found.closed) > 0 && !n.quiet {
			n.closedTo[n.who] = append(n.closedTo[n.who], closedRoute{e.use.route.Name, found})
		}
		e.to = found.left
	}
	return e
}

// narrowing is worked out once for all identities of a class. A right in the whole cluster leads into every namespace.
func (n *heldIdentity) narrowing(to *vertex, namespace string) *narrowing {
	isShared := namespace == ""
	key := func() narrowingKey {
		if n.class == "" {
			namespacesOf := func(p *permission) []string {
				return lists.Map(n.who.all(p), func(r right) string { return r.namespace + "/" + r.name })
			}
			n.class = fmt.Sprint(n.policies.SortOf(n.caller), namespacesOf(createRevisions), namespacesOf(createAccounts))
		}
		return narrowingKey{to, n.question.Action, n.question.Written, n.class}
	}
	if isShared && n.narrowings[key()] != nil {
		return n.narrowings[key()]
	}
	n.found = &narrowing{}
	n.found.left = n.behind(to, namespace, nil)
	n.class = ""
	if isShared {
		n.narrowings[key()] = n.found
	}
	return n.found
}

func (n *heldIdentity) askerIn(namespace string) *admission.Asker {
	if n.askers[namespace] == nil {
		n.askers[namespace] = n.policies.Ask(n.caller, namespace, func(name string) bool {
			return n.principals[ident.Account(namespace, name)] != nil || n.scopes[ident.Scope{Namespace: namespace, Name: name}] != nil
		})
	}
	return n.askers[namespace]
}

// mayBeRefused is false where the identity gets all that a namespace has by the action at hand.
func (n *heldIdentity) mayBeRefused(namespace string) bool {
	return n.askerIn(namespace).MayRefuse(n.question.Action)
}

// may reports whether the identity has a permission in a namespace.
func (n *heldIdentity) may(p *permission, namespace string) bool {
	return slices.ContainsFunc(n.who.all(p), func(r right) bool { return r.namespace == "" || r.namespace == namespace })
}

// copyOf is a vertex with each edge narrowed. It is the vertex itself where none changes. A hub with no edge left is nil.
func (n *heldIdentity) copyOf(v *vertex, narrow func(edge) edge) *vertex {
	var edges []edge
	key := binary.AppendVarint(make([]byte, 0, 64), int64(v.id))
	for i, e := range v.edges {
		narrowed := narrow(e)
		if narrowed.to != e.to {
			if edges == nil {
				edges = append(make([]edge, 0, len(v.edges)), v.edges[:i]...)
			}
			key = binary.AppendVarint(key, int64(i))
			key = binary.AppendVarint(key, int64(cmp.Or(narrowed.to, v).id))
		}
		if edges != nil && narrowed.to != nil {
			edges = append(edges, narrowed)
		}
	}
	if edges == nil {
		return v
	}
	if _, isRole := n.atRisk[v]; len(edges) == 0 && !isRole {
		return nil
	}
	return n.sharedCopy(v, string(key), edges)
}

func (n *heldIdentity) sharedCopy(of *vertex, key string, edges []edge) *vertex {
	if n.copies[key] == nil {
		made := n.newVertex()
		made.edges = edges
		n.copies[key] = made
		n.copiesOf[of] = append(n.copiesOf[of], made)
	}
	return n.copies[key]
}
