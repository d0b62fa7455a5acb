package graph

import (
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/model/admission"
)

// routes lists every route. Of two chains that are equally short and sure, the one whose route comes first is shown.
var routes = []*Route{
	read,
	writeResponse,
	cloudIdentity, // Its tokens must be there before any route enters a pod.
	podCreate,
	workloadEdit,
	podExec,
	podEdit,
	ephemeralContainer,
	tokenRequest,
	mintTokenSecret,
	repointTokenSecret,
	impersonate,
	impersonateConstrained,
	bind,
	escalate,
	certificate,
	nodeCertificate,
	nodeProxy,
	nodeAuthorizer,
	podAttach,
	hostAccess,
	storage,
	interceptWrites,
	operator,
	bootstrapToken,
	compromise,
	secretCopy,
	loginSecret,
	useTokenSecret,
}

// Route is one way of reaching Secrets or another identity. Each is declared in a file named route_NAME.go.
// Several may share a Name, as forms of one route. The comment of each is its text in docs/reference/routes.md.
type Route struct {
	Name api.Route
	// Level is that of a step which rests on no condition.
	Level level
	// Permissions each start the route by themselves. A route that needs none, or several together, lists none.
	Permissions []*permission
	Phrases     Phrases
	// Log is what an audit log shows of the route. It is nil if who-did and impact have no use for that.
	Log *LogAction
	// LoggedWith says which requests an audit log must hold before impact takes its silence on this route as evidence.
	LoggedWith LoggedResource
	// LeavesLog is set if, after this step, a chain needs no further request by its subject.
	LeavesLog bool
	// NeedsNoRequest is set if the Secrets at the end of the step are in the actor's hands already.
	NeedsNoRequest bool
	// KeepsNoToken is set if the actor gets no lasting credential of the identity that it becomes.
	KeepsNoToken bool

	// Request is what a step asks of the API server, given its first right. It is nil if admission never sees that.
	Request func(right) admission.Action

	// The fields below make the route's edges. Most routes set only LeadsTo.

	// LeadsTo is what a right to one of the Permissions gives, or nil for nothing.
	LeadsTo func(*builder, right) *vertex
	// If is the condition of the edges to what LeadsTo gives.
	If *detail
	// RoleEdges replaces LeadsTo where a role's edges take more work. It runs once for each role in each namespace.
	RoleEdges func(*builder, *Route, *principal)
	// IdentityEdges adds the edges that need several rights, which may come from several roles. It runs for each identity.
	IdentityEdges func(*builder, *Route, *principal)
	// EdgesFirst adds edges that need no binding. It runs once, before any role has its edges.
	EdgesFirst func(*builder, *Route)
	// EdgesLast runs once, after every role has its edges. Edges that lead on from Secrets are added then.
	EdgesLast func(*builder, *Route)
}

// always is the Request of a route that has only one.
func always(action admission.Action) func(right) admission.Action {
	return func(right) admission.Action { return action }
}

// RouteOf is the route that a step takes, or the first of its forms.
func RouteOf(step *api.Step) *Route {
	return routes[slices.IndexFunc(routes, func(route *Route) bool { return route.Name == step.Route })]
}

// RoleRoutes names the routes that the rules of a role can start, which is all but Compromise and CloudIdentity.
func RoleRoutes() []api.Route {
	var names []api.Route
	for _, route := range routes {
		if route.Name != api.Compromise && route.Name != api.CloudIdentity && !slices.Contains(names, route.Name) {
			names = append(names, route.Name)
		}
	}
	return names
}

// addRoleEdges adds the edges that single rights give.
func (b *builder) addRoleEdges(who *principal) {
	for _, route := range b.routes {
		if route.RoleEdges != nil {
			route.RoleEdges(b, route, who)
		}
		if route.LeadsTo == nil {
			continue
		}
		for _, p := range route.Permissions {
			if !p.appliesIn(b.minor) {
				continue
			}
			var room [2]right
			for _, r := range who.appendOwn(room[:0], p) {
				if to := route.LeadsTo(b, r); to != nil {
					who.add(route, r, to, route.If)
				}
			}
		}
	}
}

// addIdentityEdges runs to a fixpoint, because a route can give the principal a role whose rights complete another.
// Say ann may bind the role "approver", and may create CSRs. The first round finds bind, and adds "approver" to her grants.
// The second then finds certificate. Each round drops the edges of the one before, and the rounds end when no grant
// is added. They do end, since gain adds each role in each place once.
func (b *builder) addIdentityEdges(who *principal) {
	roleEdges := len(who.edges)
	for {
		grants := len(who.grants)
		who.edges = who.edges[:roleEdges]
		for _, route := range b.routes {
			if route.IdentityEdges != nil {
				route.IdentityEdges(b, route, who)
			}
		}
		if len(who.grants) == grants {
			return
		}
	}
}
