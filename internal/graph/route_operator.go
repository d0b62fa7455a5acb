package graph

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/addons"
	"secret-audit/internal/model/addons/installed"
)

// An operator turns what someone writes into pods, requests or reads of Secrets. The add-ons' data files say which permissions start
// this route, and what each gives. On EKS, writing the ConfigMap `kube-system/aws-auth` gives `system:masters`, as a conditional step.
//
// To close it, change the setting that the step names. Where it names none, treat the resource as you would treat pods.
var operator = &Route{
	Name:          api.Operator,
	Level:         indirect,
	Phrases:       Phrases{Action: "{request}", Reads: "has the operator read", Becomes: "acts as", ThroughAddon: addonOutcome},
	LeavesLog:     true,
	RoleEdges:     addOperatorEdges,
	IdentityEdges: addCombinedEdges,
	EdgesFirst:    addLoginEdges,
}

func addonOutcome(through *api.Through) api.Outcome {
	has := "has " + through.Title
	if through.Pods {
		return api.Outcome{Reads: has + " mount", Becomes: has + " run a pod as"}
	}
	return api.Outcome{Reads: has + " read", Becomes: has + " act as"}
}

var (
	editConfigMaps = permissionTo("update patch", "", "configmaps")
	mapsIAM        = when("the cluster is on EKS and maps IAM identities through aws-auth")
	collectsResult = when("the writer can read the Secret that the values are copied to")
)

// addonRoute is a route of an add-on's description, with the right that starts it. That is nil for a login of the add-on's own.
type addonRoute struct {
	*installed.Route
	permission *permission
	// id tells its hubs from those of other routes.
	id string
	// met is set where further rights meet the route's condition.
	met *metRoute
}

func addonRoutes(routes []*installed.Route) []addonRoute {
	var all []addonRoute
	for i, r := range routes {
		one := addonRoute{Route: r, id: "add-on " + strconv.Itoa(i)}
		if r.Resource != "" {
			one.permission = permissionTo(cmp.Or(strings.Join(r.Verbs, " "), writeVerbs), r.Group, r.Resource)
			one.permission.clusterScoped = r.ClusterScoped
			one.met = metRouteOf(one)
		}
		all = append(all, one)
	}
	return all
}

func addOperatorEdges(b *builder, route *Route, who *principal) {
	for _, through := range b.addonRoutes {
		if through.permission == nil {
			continue
		}
		var d *detail
		if through.Collects {
			d = collectsResult
		}
		for _, r := range who.own(through.permission) {
			r, usable := usableWrite(r)
			if !usable {
				continue
			}
			if v := b.opened(route, through, r.namespace, r.name); len(v.edges) > 0 {
				who.add(route, r, v, d)
			}
		}
	}
	for _, r := range who.own(editConfigMaps) {
		if r.covers("kube-system", "aws-auth") && (b.inv.Platform == "EKS" || r.name != "" && b.inv.Version == "") {
			r.namespace = "kube-system"
			r.name = "aws-auth"
			who.add(route, r, b.principals[ident.Masters].vertex, mapsIAM)
		}
	}
}

// addLoginEdges gives the subjects that an add-on's own login lets in what it does for them.
func addLoginEdges(b *builder, route *Route) {
	for _, through := range b.addonRoutes {
		if through.permission != nil {
			continue
		}
		if v := b.opened(route, through, "", ""); len(v.edges) > 0 {
			who := b.principals[through.Subject]
			who.edges = append(who.edges, edge{to: v, level: indirect, use: &use{route: route}})
		}
	}
}

// opened leads to what a route gives a right in a namespace and to a name. It has no edges where the route is closed.
func (b *builder) opened(route *Route, through addonRoute, namespace, name string) *vertex {
	return b.hub(hubKey{through.id, namespace, name}, func(v *vertex) {
		for _, o := range through.Open(namespace, name, b.namespaces) {
			b.linkTarget(v, route, through, o)
		}
	})
}

// linkTarget leads to what one target gives, as far as the controller has the right that the route needs.
func (b *builder) linkTarget(v *vertex, route *Route, through addonRoute, target installed.RouteTarget) {
	switch {
	case target.Gives == addons.GivesAccounts && through.Needs == addons.NeedsTokens:
		b.linkTokens(v, route, target)
	case b.controllerMay(target, through.Needs):
		b.linkGiven(v, route, target, b.given(target))
	}
}

// addonDetail describes a step through an add-on. The phrase is its condition, and is empty for a sure step.
func addonDetail(route *Route, through *api.Through, object ident.Object, phrase string) *detail {
	d := &detail{route: route, through: through, object: object}
	if phrase != "" {
		d.condition = &condition{phrase: phrase}
	}
	return d
}

// linkGiven adds a target's edge, unless it leads nowhere or its cause counts as mended.
func (b *builder) linkGiven(v *vertex, route *Route, target installed.RouteTarget, to *vertex) {
	if to == nil || slices.Contains(b.opts.Closed, target.Through.Cause) {
		return
	}
	v.link(to, addonDetail(route, target.Through, target.Written, target.Condition))
}

// controllerMay is false where the input binds the controller's account, and not to the right that a route needs.
func (b *builder) controllerMay(o installed.RouteTarget, needs string) bool {
	verb, resource, found := strings.Cut(needs, " ")
	if who := b.principals[o.Controller]; !found || who == nil || len(who.grants) == 0 {
		return true
	}
	request := RequestOf(&api.Right{Verb: verb, Resource: resource, Namespace: o.Namespace})
	if o.Gives == addons.GivesCluster {
		request.Namespace = ""
	}
	return b.Allows(o.Controller, request)
}

func (b *builder) given(o installed.RouteTarget) *vertex {
	switch o.Gives {
	case addons.GivesAccount:
		return b.identity(o.Account).vertex
	case addons.GivesAccounts:
		return b.accountsIn(o.Namespace, "", false)
	case addons.GivesPods:
		return b.newPods(o.Namespace)
	case addons.GivesVariables:
		return b.variablesIn(o.Namespace)
	case addons.GivesStored:
		return b.heldBy(o.Store)
	case addons.GivesSecrets:
		if o.Account.Name != "" {
			return b.readBy(o.Account, o.Namespace)
		}
		return b.secrets(o.Namespace, o.Name)
	}
	return b.secrets("", "")
}

// readBy leads to the Secrets of a namespace that an account may read. It is nil where there are none.
func (b *builder) readBy(account ident.Subject, namespace string) *vertex {
	v := b.hub(hubKey{"read by " + account.String(), namespace, ""}, func(v *vertex) {
		who := b.identity(account)
		for _, r := range who.all(readSecrets) {
			if within, meets := narrower(r.namespace, namespace); meets && r.grant.binding != nil {
				v.link(b.secrets(within, r.name), nil)
			}
		}
		if len(who.grants) == 0 && len(v.edges) == 0 && b.inv.Version == "" {
			v.link(b.secrets(namespace, ""), whenAbout("ServiceAccount {name} may read them", ident.Object{Name: account.Namespace + "/" + account.Name}))
		}
	})
	if len(v.edges) == 0 {
		return nil
	}
	return v
}
