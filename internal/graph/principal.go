package graph

import (
	"cmp"
	"iter"
	"slices"
	"sort"
	"strings"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/util/cache"
)

// ruleScope is where a role's rules hold.
type ruleScope struct {
	// namespace is empty for every namespace.
	namespace string
	// cluster is set when the rules also hold for cluster-scoped resources.
	cluster bool
}

// ruleScopeOf is where the rules of a binding hold, or those of a role that is looked at by itself.
func ruleScopeOf(id ident.Object) ruleScope {
	return ruleScope{namespace: id.Namespace, cluster: id.Namespace == ""}
}

// grant is a role that one subject holds.
type grant struct {
	ruleScope
	role      *role
	principal *principal
	// binding and subject are nil for a role that the principal has yet to bind or rewrite; needs says how it would.
	binding *inventory.Binding
	subject *inventory.Subject
	needs   []right
	builtin bool
	// missing is set when the binding names a role that does not exist.
	missing bool
}

func (g *grant) ofCloud() bool { return g.binding != nil && g.binding.Cloud != nil }

// borrowed reports whether the grant is that of a group which a change puts the principal in.
func (g *grant) borrowed() bool {
	if g.binding == nil {
		return false
	}
	named, _ := g.binding.Identity(*g.subject)
	return named != *g.principal.subject
}

// personal reports whether the grant comes with a person's sign-in, and not with the username alone.
func (g *grant) personal() bool { return g.ofCloud() || g.borrowed() }

// appliesIn reports whether a binding that exists gives the grant for requests in a namespace.
func (g *grant) appliesIn(namespace string) bool {
	return g.binding != nil && (g.namespace == "" || g.namespace == namespace)
}

// level is conditional for a cloud's grant that has a condition. The grant may be nil.
func (g *grant) level() level {
	if g != nil && g.ofCloud() && g.binding.Cloud.Condition != "" {
		return conditional
	}
	return direct
}

// principal is whatever has rights: an identity, or a role looked at by itself.
type principal struct {
	*vertex
	// Add to grants through hold, which sums up their roles in resources and namesObjects.
	grants       []*grant
	resources    resourceFilter
	namesObjects bool
	// parent is the group that the server puts it in, and groups are any others.
	parent *principal
	groups []*principal
	// narrow, when set, turns each right into those that may really be used.
	narrow func(right) []right

	// isInInput is set for a ServiceAccount whose object the input holds.
	isInInput bool
	expanded  bool
	gained    map[roleKey]bool
	inherited cache.Map[*permission, []right]
}

func (who *principal) hold(g *grant) {
	who.grants = append(who.grants, g)
	who.resources |= g.role.resources
	who.namesObjects = who.namesObjects || g.role.namesObjects
	who.inherited = nil
}

// own lists the rights to some permissions that the principal's own grants give.
func (who *principal) own(permissions ...*permission) []right {
	var found []right
	for _, p := range permissions {
		found = who.appendOwn(found, p)
	}
	return found
}

func (who *principal) appendOwn(found []right, p *permission) []right {
	if !who.resources.mayGive(p) {
		return found
	}
	for _, g := range who.grants {
		if p.clusterScoped && !g.cluster {
			continue
		}
		for _, m := range g.role.matches(p) {
			found = who.appendRight(found, right{permission: p, namespace: g.namespace, name: m.name, grant: g, rule: m.rule}, m.verbs)
		}
	}
	return found
}

// appendRight adds the right with the first of the verbs that can be used as widely as the rule allows.
func (who *principal) appendRight(found []right, r right, verbs []string) []right {
	for _, r.verb = range verbs {
		if who.narrow == nil {
			return append(found, r)
		}
		usable := who.narrow(r)
		found = append(found, usable...)
		if slices.ContainsFunc(usable, func(u right) bool { return u.covers(r.namespace, r.name) }) {
			break
		}
	}
	return found
}

// all lists the rights to some permissions that the principal has, its own first and then its groups'.
func (who *principal) all(permissions ...*permission) []right {
	found := who.own(permissions...)
	for group := range who.ancestors() {
		for _, p := range permissions {
			if group.resources.mayGive(p) {
				found = append(found, group.inherited.Of(p, func() []right { return group.own(p) })...)
			}
		}
	}
	return found
}

// ancestors yields every group that the principal is in, once.
func (who *principal) ancestors() iter.Seq[*principal] {
	return func(yield func(*principal) bool) {
		for _, group := range who.groups {
			if !yield(group) {
				return
			}
		}
		for group := who.parent; group != nil; group = group.parent {
			if !slices.Contains(who.groups, group) && !yield(group) {
				return
			}
		}
	}
}

func (who *principal) withAncestors() []*principal {
	return slices.AppendSeq([]*principal{who}, who.ancestors())
}

// held yields the principal's grants and its groups'.
func (who *principal) held() iter.Seq[*grant] {
	return func(yield func(*grant) bool) {
		for _, from := range who.withAncestors() {
			for _, g := range from.grants {
				if !yield(g) {
					return
				}
			}
		}
	}
}

// mayHaveNamedRight is false where no right of the principal is limited to a name, by a rule or by its impersonator's permit.
func (who *principal) mayHaveNamedRight() bool {
	for group := range who.ancestors() {
		if group.namesObjects {
			return true
		}
	}
	return who.namesObjects || who.narrow != nil
}

// brings reports whether the principal is the first to have these grants together.
// If one of its groups has them all, the route starts from that group.
func (who *principal) brings(grants []*grant) bool {
	sameGroup, implied := true, true
	for _, g := range grants {
		if g.principal == who || who.narrow != nil {
			return true
		}
		sameGroup = sameGroup && g.principal == grants[0].principal
		implied = implied && !slices.Contains(who.groups, g.principal)
	}
	return !sameGroup && !implied
}

// distinct keeps one of the like rights that come from roles which have yet to be bound. Whoever may bind any role
// has each right from dozens of them, and some routes try every combination of four rights.
func distinct(rights []right) []right {
	planned := func(r right) bool { return r.grant.binding == nil && r.permit == nil }
	if !slices.ContainsFunc(rights, planned) {
		return rights
	}
	type likeness struct {
		permission            *permission
		verb, namespace, name string
		holder                *principal
		at                    ruleScope
		everything            bool
	}
	seen := map[likeness]bool{}
	return slices.DeleteFunc(slices.Clone(rights), func(r right) bool {
		if !planned(r) {
			return false
		}
		like := likeness{r.permission, r.verb, r.namespace, r.name, r.grant.principal, r.grant.ruleScope, r.grant.role.AllowsEverything()}
		repeated := seen[like]
		seen[like] = true
		return repeated
	})
}

// creates lists the rights by which the principal can create objects. A request to
// create has no name, so a right to certain names works only by server-side apply, which needs patch too.
func (who *principal) creates(w writer) []right {
	found := who.all(w.create)
	isNamed := func(r right) bool { return r.name != "" }
	if !slices.ContainsFunc(found, isNamed) {
		return found
	}
	var usable []right
	patches := who.all(w.patch)
	for _, create := range distinct(found) {
		if !isNamed(create) {
			continue
		}
		partners := slices.DeleteFunc(slices.Clone(patches), func(patch right) bool { return isNamed(patch) && patch.name != create.name })
		// Where one binding gives both rights, another binding's patch makes no route of its own.
		givesBoth := func(patch right) bool {
			return patch.grant == create.grant && patch.covers(create.namespace, create.name)
		}
		if i := slices.IndexFunc(partners, givesBoth); i >= 0 {
			partners = partners[i : i+1]
		}
		for p := range pairs([]right{create}, partners) {
			p.a.with = &p.b
			p.a.namespace = p.namespace
			usable = append(usable, p.a)
		}
	}
	return append(slices.DeleteFunc(found, isNamed), usable...)
}

// pair is two rights and the namespace in which both hold.
type pair struct {
	a, b      right
	namespace string
}

func pairs(as, bs []right) iter.Seq[pair] {
	return func(yield func(pair) bool) {
		if len(as) == 0 || len(bs) == 0 {
			return
		}
		as, bs := distinct(as), distinct(bs)
		sorted := bs
		if !slices.IsSortedFunc(bs, compareNamespaces) {
			sorted = slices.SortedStableFunc(slices.Values(bs), compareNamespaces)
		}
		everywhere := rightsIn(sorted, "")
		for _, a := range as {
			partners := [2][]right{bs}
			if a.namespace != "" {
				partners = [2][]right{rightsIn(sorted, a.namespace), everywhere}
			}
			for _, some := range partners {
				for _, b := range some {
					if !yield(pair{a: a, b: b, namespace: cmp.Or(a.namespace, b.namespace)}) {
						return
					}
				}
			}
		}
	}
}

func compareNamespaces(a, b right) int { return strings.Compare(a.namespace, b.namespace) }

// rightsIn is those of some rights, sorted by namespace, that have a namespace.
func rightsIn(sorted []right, namespace string) []right {
	first := sort.Search(len(sorted), func(i int) bool { return sorted[i].namespace >= namespace })
	end := sort.Search(len(sorted), func(i int) bool { return sorted[i].namespace > namespace })
	return sorted[first:end]
}
