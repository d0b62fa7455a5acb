package graph

import (
	"cmp"
	"slices"
	"strings"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/addons/installed"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/util/lists"
)

// metRoute is a route through an add-on for those whose further rights meet its condition. For example, a
// TriggerAuthentication sends a login only if a ScaledObject uses it, which is certain for whoever may write both.
type metRoute struct {
	addonRoute
	// further has, for each of the route's MetBy, the permissions of which one is needed.
	further [][]*permission
	// targets holds what targetsOf gave, by the namespace and the name of the right.
	targets map[ident.Scope][]metTarget
}

// metRouteOf is nil for a route whose condition no right meets.
func metRouteOf(through addonRoute) *metRoute {
	described := through.Met()
	if described == nil {
		return nil
	}
	met := &metRoute{addonRoute: through, targets: map[ident.Scope][]metTarget{}}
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
	if len(writes) == 0 {
		return
	}
	// A right that is needed beside the written object says in which namespaces a cluster-wide write is of use.
	partners := writes
	held := make([]rightsByNamespace, len(met.further))
	for i, permissions := range met.further {
		if met.MetBy[i].Account != "" {
			continue
		}
		rights := distinct(who.all(permissions...))
		if len(rights) == 0 {
			return
		}
		held[i] = byNamespace(rights)
		if met.MetBy[i].In == "" {
			partners = rights
		}
	}
	if met.Collects {
		partners = collects
	}
	done := map[*vertex]bool{}
	for p := range pairs(writes, partners) {
		write, usable := writeFor(p)
		if !usable {
			continue
		}
		for _, target := range b.targetsOf(route, met, write) {
			if done[target.vertex] {
				continue
			}
			further, found := target.furtherRights(held, p.namespace)
			if !found {
				continue
			}
			rights := []right{write}
			if met.Collects {
				rights = append(rights, p.b)
			}
			done[target.vertex] = who.addTogether(route, append(rights, further...), target.vertex, nil)
		}
	}
}

// rightsByNamespace has the rights that hold in every namespace under the empty name.
type rightsByNamespace map[string][]right

func byNamespace(rights []right) rightsByNamespace {
	grouped := rightsByNamespace{}
	for _, r := range rights {
		grouped[r.namespace] = append(grouped[r.namespace], r)
	}
	return grouped
}

// metTarget is what a route gives in one place, with where each further right is needed.
type metTarget struct {
	vertex *vertex
	needed []installed.NeededRight
}

// targetsOf lists the targets of a right that lead somewhere, and for which any other account has the rights that it needs.
func (b *builder) targetsOf(route *Route, met *metRoute, write right) []metTarget {
	key := ident.Scope{Namespace: write.namespace, Name: write.name}
	targets, known := met.targets[key]
	if known {
		return targets
	}
	for _, target := range met.Open(write.namespace, write.name, b.namespaces) {
		if target.MetBy == nil || !b.othersMay(met, target) {
			continue
		}
		v := b.newVertex()
		b.pack.fill(v, func() { b.linkTarget(v, route, met.addonRoute, target) })
		if len(v.edges) > 0 {
			targets = append(targets, metTarget{vertex: v, needed: target.MetBy})
		}
	}
	met.targets[key] = targets
	return targets
}

// othersMay reports whether the accounts that a target's further rights name are bound to those rights.
func (b *builder) othersMay(met *metRoute, target installed.RouteTarget) bool {
	for i, needed := range target.MetBy {
		if needed.Account.Name == "" {
			continue
		}
		allows := func(r right) bool {
			return r.grant.binding != nil && r.covers(cmp.Or(needed.Namespace, target.Namespace), needed.Name)
		}
		if !slices.ContainsFunc(b.identity(needed.Account).all(met.further[i]...), allows) {
			return false
		}
	}
	return true
}

// furtherRights picks from a writer's rights those that the target needs, for an object that is written in a namespace.
func (t metTarget) furtherRights(held []rightsByNamespace, namespace string) ([]right, bool) {
	var rights []right
	for i, needed := range t.needed {
		if needed.Account.Name != "" {
			continue
		}
		in := cmp.Or(needed.Namespace, namespace)
		candidates := slices.Concat(held[i][in], held[i][""])
		j := slices.IndexFunc(candidates, func(r right) bool { return r.covers(in, needed.Name) })
		if j < 0 {
			return nil, false
		}
		candidates[j].namespace = in
		rights = append(rights, candidates[j])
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
		for _, name := range lists.SortedSet(names) {
			v.link(b.secrets(namespace, name), nil)
		}
	})
}
