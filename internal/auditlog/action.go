package auditlog

import (
	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/model/rbac"
)

// Each route declares its own action. These are the ones that other code asks for by name.
var (
	// Read is a get, list or watch of Secrets.
	Read = graph.LogActionOf(rbac.Request{Verb: "get", Resource: "secrets"})
	// RBACWrite makes or changes a role or a binding.
	RBACWrite = graph.LogActionOf(rbac.Request{Verb: "create", Group: kinds.RBACGroup, Resource: "roles"})
	// Delivery is a kubelet's Read of one Secret by name, which is how a pod is given it.
	Delivery = &graph.LogAction{Name: "delivery", Gives: graph.GivesSecrets}
)

// actionOf is nil for a request that has no bearing on Secrets.
func actionOf(subject ident.Subject, request rbac.Request) *graph.LogAction {
	action := graph.LogActionOf(request)
	if action == Read && subject.Kind == ident.KindNode && request.Name != "" {
		return Delivery
	}
	return action
}

func gainOf(action *graph.LogAction) graph.Gain {
	if action == nil {
		return graph.GivesNoSecret
	}
	return action.Gives
}
