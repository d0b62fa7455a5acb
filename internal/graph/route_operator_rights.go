package graph

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/addons"
	"secret-audit/internal/model/addons/installed"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
)

// metRoute is a route through an add-on for those whose further rights meet its condition. For example, a
// TriggerAuthentication sends a login only if a ScaledObject uses it, which is certain for whoever may write both.
type metRoute struct {
	addonRoute
	// further has, for each of the route's MetBy, the permissions of which one is needed.
	further [][]*permission
	// targets holds what Open gave, by the namespace and the name of the right.
	targets map[ident.Scope][]installed.RouteTarget
}

// metRouteOf is nil for a route whose condition no right meets.
func metRouteOf(through addonRoute) *metRoute {
	described := through.Met()
	if described == nil {
		return nil
	}
	met := &metRoute{addonRoute: through, targets: map[ident.Scope][]installed.RouteTarget{}}
	met.Route = described
	for _, right := range described.MetBy {
		var permissions []*permission
		for _, resource := range right.Resources() {
			permissions = append(permissions, permissionTo(cmp.Or(strings.Join(right.Verbs, " "), writeVerbs), right.Group, resource))
		}
		met.further = append(met.further, permissions)
	}
	return met
}

// addCombinedEdges is for the routes through add-ons that need more than one right.
func addCombinedEdges(b *builder, route *Route, who *principal) {
	var collects []right
	for _, through := range b.addonRoutes {
		if through.permission == nil || !through.Collects && through.met == nil {
			continue
		}
		writes := who.all(through.permission)
		if len(writes) == 0 {
			continue
		}
		if through.Collects {
			if collects == nil {
				collects = collectingRights(who)
			}
			b.addCollectingEdges(route, who, through, writes, collects)
		}
		if through.met != nil {
			b.addMetEdges(route, who, through.met, writes, collects)
		}
	}
}

func collectingRights(who *principal) []right {
	rights := who.all(readSecrets)
	for _, create := range createPods {
		rights = append(rights, who.all(create)...)
	}
	return slices.DeleteFunc(rights, func(r right) bool { return r.name != "" })
}

// writeFor is the first right of a pair, in the pair's namespace unless what is written lies in none.
func writeFor(p pair) (right, bool) {
	write, usable := usableWrite(p.a)
	if !write.permission.clusterScoped {
		write.namespace = p.namespace
	}
	return write, usable
}

// addCollectingEdges is for the routes that put their result in a Secret, which the writer then reads or mounts.
func (b *builder) addCollectingEdges(route *Route, who *principal, through addonRoute, writes, collects []right) {
	done := map[string]bool{}
	for p := range pairs(writes, collects) {
		write, usable := writeFor(p)
		if !usable || done[write.namespace] {
			continue
		}
		if v := b.opened(route, through, write.namespace, write.name); len(v.edges) > 0 {
			done[write.namespace] = who.addTogether(route, []right{write, p.b}, v, nil) && write.name == ""
		}
	}
}

// addMetEdges adds an edge for each target of a route for which the principal has all the further rights.
func (b *builder) addMetEdges(route *Route, who *principal, met *metRoute, writes, collects []right) {
	// Whoever may do anything anywhere gains nothing.
	writes = slices.DeleteFunc(slices.Clone(writes), func(r right) bool { return r.grant.cluster && r.grant.role.AllowsEverything() })
	// A right that is needed beside the written object says in which namespaces a cluster-wide write is of use.
	partners := writes
	if met.Collects {
		partners = collects
	} else if i := slices.IndexFunc(met.MetBy, func(r addons.FurtherRight) bool { return r.In == "" }); i >= 0 {
		partners = who.all(met.further[i]...)
	}
	done := map[*vertex]bool{}
	for p := range pairs(writes, partners) {
		write, usable := writeFor(p)
		if !usable {
			continue
		}
		for i, target := range b.targetsOf(met, write) {
			further, found := b.furtherRights(who, met, target, p.namespace)
			if !found {
				continue
			}
			rights := []right{write}
			if met.Collects {
				rights = append(rights, p.b)
			}
			key := hubKey{met.id + " met " + strconv.Itoa(i), write.namespace, write.name}
			v := b.hub(key, func(v *vertex) { b.linkTarget(v, route, met.addonRoute, target) })
			if len(v.edges) > 0 && !done[v] {
				done[v] = who.addTogether(route, append(rights, further...), v, nil)
			}
		}
	}
}

func (b *builder) targetsOf(met *metRoute, write right) []installed.RouteTarget {
	key := ident.Scope{Namespace: write.namespace, Name: write.name}
	targets, known := met.targets[key]
	if !known {
		targets = slices.DeleteFunc(met.Open(write.namespace, write.name, b.namespaces), func(t installed.RouteTarget) bool { return t.MetBy == nil })
		met.targets[key] = targets
	}
	return targets
}

// furtherRights finds the principal's rights that meet a target's condition, for an object that is written in a namespace.
func (b *builder) furtherRights(who *principal, met *metRoute, target installed.RouteTarget, namespace string) ([]right, bool) {
	var rights []right
	for i, needed := range target.MetBy {
		holder, isWriter := who, needed.Account.Name == ""
		if !isWriter {
			holder = b.identity(needed.Account)
		}
		in := cmp.Or(needed.Namespace, namespace)
		held := holder.all(met.further[i]...)
		j := slices.IndexFunc(held, func(r right) bool { return r.covers(in, needed.Name) && (isWriter || r.grant.binding != nil) })
		if j < 0 {
			return nil, false
		}
		if isWriter {
			held[j].namespace = in
			rights = append(rights, held[j])
		}
	}
	return rights, true
}

// linkTokens leads to the accounts of a target whose tokens the controller may request.
func (b *builder) linkTokens(v *vertex, route *Route, target installed.RouteTarget) {
	controller := b.principals[target.Controller]
	isShown := func(g *grant) bool { return g.binding != nil && !g.missing }
	if controller == nil || !slices.ContainsFunc(controller.grants, isShown) && b.inv.Version == "" {
		target.Condition = strings.TrimPrefix(target.Condition+", and "+target.Through.Title+" may request their tokens", ", and ")
		b.linkGiven(v, route, target, b.accountsIn(target.Namespace, "", false))
		return
	}
	for _, r := range distinct(controller.all(requestTokens)) {
		within, meets := narrower(r.namespace, target.Namespace)
		switch {
		case !meets || r.grant.binding == nil:
		case r.name == "":
			b.linkGiven(v, route, target, b.accountsIn(within, "", false))
		default:
			named := target.ToNamedToken(ident.Account(cmp.Or(within, ident.Any), r.name))
			b.linkGiven(v, route, named, b.accountsIn(within, r.name, true))
		}
	}
}

// variablesIn leads to the Secrets that the workloads of a namespace, or of all, take as variables.
func (b *builder) variablesIn(namespace string) *vertex {
	return b.hub(hubKey{"variables", namespace, ""}, func(v *vertex) {
		if namespace == "" {
			for _, ns := range b.namespaces {
				v.link(b.variablesIn(ns), nil)
			}
			return
		}
		var names []string
		for _, set := range b.workloads.in[namespace] {
			for _, u := range set.Spec.Uses {
				isVariable := u.How == inventory.HowEnv || u.How == inventory.HowEnvFrom
				if isVariable && u.Kind == kinds.Secret && u.Name != "" && u.Name != ident.Any {
					names = append(names, u.Name)
				}
			}
		}
		for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
			v.link(b.secrets(namespace, name), nil)
		}
	})
}
