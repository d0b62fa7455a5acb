package graph

import (
	"maps"
	"slices"
	"sync"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/addons/installed"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/model/rbac"
	"secret-audit/internal/util/cache"
	"secret-audit/internal/util/lists"
	"secret-audit/internal/util/slab"
)

type builder struct {
	*Graph
	// routes is the package's list of routes. Some routes add the edges of whole roles, and to use that list there
	// would be an initialization cycle.
	routes     []*Route
	opts       Options
	namespaces []string
	// made has every subject's principal so far. identities has, in order, those that the input names.
	made, identities []*principal
	accounts         map[string][]*principal
	workloads        workloads
	tokenSecrets     map[string][]*inventory.DataObject
	addonRoutes      []addonRoute
	hubs             map[hubKey]*vertex
	roleHubs         map[roleKey]*vertex
	conditions       cache.Map[condition, *detail]
	roles            map[ident.Object]*role
	pack             packer
	rolesIn          map[string][]*role
	rewritten        cache.Map[ident.Object, *role]
	// nameOnly holds the principals that byName has made, and unexpanded lists them for addEdges.
	nameOnly   map[ident.Subject]*principal
	unexpanded []*principal
	slabs      struct {
		vertices   slab.Slab[vertex]
		scopes     slab.Slab[ident.Scope]
		subjects   slab.Slab[ident.Subject]
		principals slab.Slab[principal]
		grants     slab.Slab[grant]
	}
}

// newBuilder indexes an inventory. The maps start at about the size that they end with, since growing costs more than filling.
func newBuilder(inv *inventory.Inventory, opts Options) *builder {
	identities := len(inv.Accounts) + len(inv.Nodes) + len(inv.Namespaces) + len(inv.Bindings)/2
	const hubsInNamespace = 12
	hubs := hubsInNamespace * len(inv.Namespaces)
	return &builder{
		routes: routes,
		opts:   opts,
		Graph: &Graph{
			inv:         inv,
			minor:       inv.Minor(opts.Version),
			vertices:    make([]*vertex, 0, identities+hubs+len(inv.Bindings)+len(inv.Secrets)+len(inv.Workloads)),
			principals:  make(map[ident.Subject]*principal, identities),
			scopes:      make(map[ident.Scope]*vertex, len(inv.Secrets)),
			grants:      map[string][]*grant{},
			assumedFree: map[string]bool{},
			members:     map[ident.Subject][]string{},
			spareSearch: &search{},
		},
		nameOnly: map[ident.Subject]*principal{},
		accounts: map[string][]*principal{},
		hubs:     make(map[hubKey]*vertex, hubs),
		roleHubs: make(map[roleKey]*vertex, len(inv.Bindings)),
	}
}

// Build computes the graph.
func Build(inv *inventory.Inventory, opts Options) *Graph {
	b := newBuilder(inv, opts)
	// These run at once. Each writes its own fields, and reads only the inventory and the resolved roles.
	var indexing sync.WaitGroup
	indexing.Go(b.indexObjects)
	b.resolved = rbac.Resolve(inv, opts.Reaggregate)
	indexing.Go(b.indexAddons)
	b.addBoundIdentities()
	indexing.Wait()

	b.addOtherIdentities()
	b.addEdges()
	return b.finish()
}

func (b *builder) indexObjects() {
	b.namespaces = b.inv.NamespaceNames()
	b.enforced = enforcedNamespaces(b.inv)
	b.workloads = indexWorkloads(b.inv)
	b.tokenSecrets = indexTokenSecrets(b.inv)
}

func (b *builder) indexAddons() {
	b.addons = installed.In(b.inv, b.opts.Addons)
	b.addons.InferOperators(b.resolved)
	var before *installed.Cluster
	if b.opts.Before != nil {
		before = installed.In(b.opts.Before, b.opts.Addons)
	}
	b.addonRoutes = addonRoutes(b.addons.Routes(before))
}

func (b *builder) addEdges() {
	for _, route := range b.routes {
		if route.EdgesFirst != nil {
			route.EdgesFirst(b, route)
		}
	}
	for _, who := range b.identities {
		b.expand(who)
	}
	for i := 0; i < len(b.unexpanded); i++ { // The list grows meanwhile.
		b.expand(b.unexpanded[i])
	}
	policies := b.startPolicies()
	for _, route := range b.routes {
		if route.EdgesLast != nil {
			route.EdgesLast(b, route)
		}
	}
	if policies != nil {
		policies.run()
	}
}

func (b *builder) finish() *Graph {
	for _, who := range b.principals {
		who.inherited = nil
		who.gained = nil
	}
	for _, who := range b.identities {
		hasOwnEdge := slices.ContainsFunc(who.edges, func(e edge) bool { return !e.member })
		if hasOwnEdge && *who.subject != ident.AnyNode && !b.isAbsent(who) {
			b.subjects = append(b.subjects, *who.subject)
			b.actors = append(b.actors, who)
		}
	}
	b.known = atomsOf(b.knownScopes())
	b.space = newSpace(b.known, b.inv)
	return b.Graph
}

func (b *builder) since(minor uint) bool { return b.minor == 0 || b.minor >= minor }

// namespacesOf lists the namespaces in which a right holds: the one that it names, or all for the empty name.
func (b *builder) namespacesOf(namespace string) []string {
	if namespace == "" {
		return b.namespaces
	}
	return []string{namespace}
}

func (b *builder) newVertex() *vertex {
	v := b.slabs.vertices.Add(vertex{id: int32(len(b.vertices))}) //nolint:gosec // Memory ends long before 2³¹ vertices.
	b.vertices = append(b.vertices, v)
	return v
}

// identity is a subject's principal, made on first use.
func (b *builder) identity(s ident.Subject) *principal {
	if who := b.principals[s]; who != nil {
		return who
	}
	who := b.slabs.principals.Add(principal{vertex: b.newVertex()})
	who.subject = b.slabs.subjects.Add(s)
	b.principals[s] = who
	b.made = append(b.made, who)
	if parent, ok := s.Parent(); ok {
		who.parent = b.identity(parent)
		who.edges = append(who.edges, edge{to: who.parent.vertex, member: true})
	}
	return who
}

func (b *builder) addBoundIdentities() {
	b.roles = indexRoles(b.resolved)
	for _, s := range []ident.Subject{ident.Anonymous, ident.Masters, ident.AllAccounts, ident.AnyNode} {
		b.identity(s)
	}
	for i := range b.inv.Bindings {
		b.addBinding(&b.inv.Bindings[i])
	}
	for _, binding := range rbac.AssumedBindings(b.inv) {
		b.addBinding(binding)
	}
}

func (b *builder) addOtherIdentities() {
	for i := range b.inv.Accounts {
		account := &b.inv.Accounts[i]
		b.identity(ident.Account(account.ID.Namespace, account.ID.Name)).isInInput = true
	}
	for _, namespace := range b.namespaces {
		b.identity(ident.Account(namespace, "default"))
	}
	for _, node := range b.inv.Nodes {
		b.identity(ident.Node(node.ID.Name))
	}
	for _, node := range slices.Sorted(maps.Keys(b.workloads.onNode)) {
		b.identity(ident.Node(node))
	}
	for _, through := range b.addonRoutes {
		if through.permission == nil {
			b.identity(through.Subject)
		}
	}
	b.addMembers()
	b.sortIdentities()
}

// sortIdentities orders the few identities of each kind and namespace by themselves, which is quicker than one sort of all.
func (b *builder) sortIdentities() {
	placeOf := func(who *principal) kindIn { return kindIn{who.subject.Kind, who.subject.Namespace} }
	places := lists.GroupBy[[]*principal](b.made, placeOf)
	compare := func(x, y *principal) int { return x.subject.Compare(*y.subject) }
	slices.SortFunc(places, func(x, y []*principal) int { return compare(x[0], y[0]) })
	for _, place := range places {
		slices.SortFunc(place, compare)
		if first := place[0].subject; first.Kind == ident.KindAccount {
			b.accounts[first.Namespace] = place
		}
	}
	b.identities = slices.Concat(places...)
}

func (b *builder) addBinding(binding *inventory.Binding) {
	r := b.roles[binding.Role]
	missing := r == nil
	if missing {
		r = newRole(&rbac.Role{ID: binding.Role})
	}
	for entry, s := range binding.Identities() {
		who := b.identity(s)
		if isNamedTwice := len(who.grants) > 0 && who.grants[len(who.grants)-1].binding == binding; isNamedTwice {
			continue
		}
		g := b.slabs.grants.Add(grant{
			ruleScope: ruleScopeOf(binding.ID), role: r, principal: who, binding: binding, subject: entry,
			builtin: rbac.IsBootstrapGrant(binding, s), missing: missing,
		})
		who.hold(g)
		b.grants[g.namespace] = append(b.grants[g.namespace], g)
	}
}

// expand adds an identity's edges, after those of its groups.
func (b *builder) expand(who *principal) {
	if who.expanded {
		return
	}
	who.expanded = true
	for group := range who.ancestors() {
		b.expand(group)
	}
	if len(who.grants) > 0 || len(who.groups) > 0 {
		b.pack.fill(who.vertex, func() {
			b.addHeldRoles(who)
			b.addIdentityEdges(who)
		})
	}
}

func (b *builder) addHeldRoles(who *principal) {
	for _, g := range who.grants {
		parts := []part{wholeRole}
		if g.builtin {
			parts = []part{addedPart, bootstrapPart}
		}
		for _, p := range parts {
			if v := b.roleHub(roleKey{g.role, g.ruleScope, p}); len(v.edges) > 0 {
				who.edges = append(who.edges, edge{to: v, level: g.level(), grant: g, builtin: p == bootstrapPart})
			}
		}
	}
}

// part tells the rights that a bootstrap role is born with from those that someone has added to it.
type part uint8

const (
	wholeRole part = iota
	bootstrapPart
	addedPart
)

type roleKey struct {
	role *role
	ruleScope
	part part
}

func (b *builder) roleHub(key roleKey) *vertex {
	if v := b.roleHubs[key]; v != nil {
		return v
	}
	who := &principal{vertex: b.newVertex()}
	who.hold(b.slabs.grants.Add(grant{ruleScope: key.ruleScope, role: key.role}))
	b.roleHubs[key] = who.vertex
	if key.part != wholeRole {
		who.narrow = func(r right) []right {
			if isBootstrap(r) == (key.part == bootstrapPart) {
				return []right{r}
			}
			return nil
		}
	}
	b.pack.fill(who.vertex, func() { b.addRoleEdges(who) })
	return who.vertex
}

func isBootstrap(r right) bool { return r.grant.role.BornWith(r.request()) }

// knownScopes lists, with repeats, the Secrets that the graph's Sets tell apart.
func (b *builder) knownScopes() []ident.Scope {
	secrets, workloads := b.inv.Secrets, b.inv.Workloads
	var known []ident.Scope
	asked := b.opts.AskedSecrets.Namespace
	isNarrowed := b.opts.OnlyAsked && asked != ident.Any
	if isNarrowed {
		secrets, workloads = inventory.InNamespace(secrets, asked), inventory.InNamespace(workloads, asked)
		known = append(known, elsewhere)
	}
	isWanted := func(scope ident.Scope) bool {
		return !isNarrowed || scope.Namespace == asked || scope.Namespace == ident.Any
	}
	for scope := range b.scopes {
		if isWanted(scope) {
			known = append(known, scope)
		}
	}
	add := func(scope ident.Scope) {
		if isWanted(scope) && b.scopes[scope] == nil {
			known = append(known, scope)
		}
	}
	add(ident.Everything)
	for _, scope := range b.opts.Secrets {
		add(scope)
	}
	for i := range secrets {
		add(secrets[i].Scope())
	}
	for i := range workloads {
		w := &workloads[i]
		for _, u := range w.Spec.Uses {
			if u.Kind == kinds.Secret && w.Owner == (ident.Object{}) {
				add(ident.Scope{Namespace: w.ID.Namespace, Name: u.Name})
			}
		}
	}
	for _, namespace := range slices.Concat(b.namespaces, b.opts.Namespaces, []string{"kube-system"}) {
		add(ident.EveryIn(namespace))
	}
	return known
}
