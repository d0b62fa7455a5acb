package addons

import (
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
)

// Right is a route that the rules of a role start.
type Right struct {
	Route api.Route
	// Local is set where it holds in the account's own namespace alone.
	Local bool
	// Name is the one object that the rule names. It is empty for all.
	Name string
}

var (
	directRoutes = []api.Route{api.Read, api.WriteResponse}
	// accountRoutes lead to every ServiceAccount of a namespace.
	accountRoutes = []api.Route{api.TokenRequest, api.TokenSecret, api.Operator}
	podRoutes     = slices.Concat(directRoutes, accountRoutes, []api.Route{
		api.PodCreate, api.WorkloadEdit, api.PodExec, api.PodEdit, api.PodAttach, api.EphemeralContainer, api.HostAccess, api.Storage,
	})
)

// coveredRoutes has, for each route that includes others, the routes that give no more than it does.
//
// An add-on's rules change with each release and with the chart's values, so they are compared by the routes that they
// start and not word for word. A release that adds get to list, or pods/exec to the right to create pods, gains nothing.
var coveredRoutes = map[api.Route][]api.Route{
	api.Read:          directRoutes,
	api.WriteResponse: directRoutes,
	api.TokenRequest:  accountRoutes,
	api.TokenSecret:   accountRoutes,
	api.HostAccess:    {api.Storage},
	api.PodCreate:     podRoutes,
	api.WorkloadEdit:  podRoutes,
}

// ComparesRules is false for an entry that knows its roles by their names alone.
func (s *Stock) ComparesRules() bool { return len(s.Routes)+len(s.LocalRoutes) > 0 }

// Allows reports whether the rules of a stock install give a right, or one that reaches as much.
func (s *Stock) Allows(right Right) bool {
	isDirect := slices.Contains(directRoutes, right.Route)
	if isDirect && len(s.SecretNames) > 0 && (right.Name == "" || !MatchesAny(s.SecretNames, right.Name)) {
		return false
	}
	return !s.ComparesRules() || coversRoute(s.Routes, right.Route) || right.Local && coversRoute(s.LocalRoutes, right.Route)
}

func coversRoute(listed []string, route api.Route) bool {
	return slices.ContainsFunc(listed, func(name string) bool {
		return name == ident.Any || api.Route(name) == route || slices.Contains(coveredRoutes[api.Route(name)], route)
	})
}
