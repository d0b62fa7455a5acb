package graph

import (
	"slices"

	"secret-audit/internal/model/rbac"
)

// LogAction is a sort of request that bears on Secrets.
type LogAction struct {
	// Name is the field action of who-did.
	Name string
	// Requests are those that count as the action. They are the route's Permissions unless this is set.
	Requests []*permission
	Gives    Gain
	// Phrase comes before the object's name in who-did, as in "exec into pod". Without one, the verb and the resource do.
	Phrase string
}

// Gain is what a logged request gives its caller.
type Gain uint8

// The gains.
const (
	// GivesNoSecret is the gain of a request that gives at most further rights.
	GivesNoSecret Gain = iota
	// GivesSecrets is the Secrets that the request is for.
	GivesSecrets
	// GivesPod is the Secrets and the token that the named pod holds.
	GivesPod
	// GivesContainer is the named pod's token, and any Secret of its namespace.
	GivesContainer
	// GivesNewPod is the same, for a pod that the request makes.
	GivesNewPod
	// GivesWorkload is the tokens of the named workload's pods, and any Secret of its namespace.
	GivesWorkload
	// GivesToken is a token of the named ServiceAccount.
	GivesToken
	// GivesNode is all that the named node reaches.
	GivesNode
)

// LoggedResource is a resource, with its subresources, that audit policies often leave out.
type LoggedResource string

// The resources that a log is checked for.
const (
	LoggedPods     LoggedResource = "pods"
	LoggedAccounts LoggedResource = "serviceaccounts"
)

// LogActionOf is the action of the first route that a request takes. It is nil if there is none.
func LogActionOf(request rbac.Request) *LogAction {
	for _, route := range routes {
		if route.Log == nil {
			continue
		}
		requests := route.Log.Requests
		if requests == nil {
			requests = route.Permissions
		}
		if slices.ContainsFunc(requests, func(p *permission) bool { return p.includes(request) }) {
			return route.Log
		}
	}
	return nil
}
