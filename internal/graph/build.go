package graph

import (
	"maps"
	"slices"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/addons/installed"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/model/rbac"
	"secret-audit/internal/util/slab"
)

type builder struct {
	*Graph
	// routes is the list of that name. A route cannot refer to the list that holds it, and some add the edges of whole roles.
	routes       []*Route
	opts         Options
	namespaces   []string
	identities   []ident.Subject
	accounts     map[string][]ident.Subject
	workloads    workloads
	tokenSecrets map[string][]*inventory.DataObject
	addonRoutes  []addonRoute
	hubs         map[hubKey]*vertex
	roleHubs     map[roleKey]*vertex
	sharedUses   map[sharedUse]*use
	roles        map[ident.Object]*role
	pack         *packer
	rolesIn      map[string][]*role
	rewritten    map[ident.Object]*role
	// nameOnly holds what byName has made, and unexpanded those of them that have no edges yet.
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

func newBuilder(inv *inventory.Inventory, opts Options) *builder {
	resolved := rbac.Resolve(inv, opts.Reaggregate)
	return &builder{
		routes: routes,
		opts:   opts,
		Graph: &Graph{
			inv:         inv,
			minor:       inv.Minor(opts.Version),
			principals:  map[ident.Subject]*principal{},
			scopes:      map[ident.Scope]*vertex{},
			resolved:    resolved,
			grants:      map[string][]*grant{},
			assumedFree: map[string]bool{},
			members:     map[ident.Subject][]string{},
		},
		nameOnly:     map[ident.Subject]*principal{},
		namespaces:   inv.NamespaceNames(),
		accounts:     map[string][]ident.Subject{},
		workloads:    indexWorkloads(inv),
		tokenSecrets: indexTokenSecrets(inv),
		hubs:         map[hubKey]*vertex{},
		roleHubs:     map[roleKey]*vertex{},
		roles:        indexRoles(resolved),
		pack:         newPacker(),
		sharedUses:   map[sharedUse]*use{},
		rewritten:    map[ident.Object]*role{},
	}
}

// Build computes the graph.
func Build(inv *inventory.Inventory, opts Options) *Graph {
	b := newBuilder(inv, opts)
	b.addEdges()
	return b.finish()
}

func (b *builder) addEdges() {
	b.addons = installed.In(b.inv, b.opts.Addons)
	b.addons.InferOperators(b.resolved)
	var before *installed.Cluster
	if b.opts.Before != nil {
		before = installed.In(b.opts.Before, b.opts.Addons)
	}
	b.addonRoutes = addonRoutes(b.addons.Routes(before))
	b.addIdentities()
	for _, route := range b.routes {
		if route.EdgesFirst != nil {
			route.EdgesFirst(b, route)
		}
	}
	for _, subject := range b.identities {
		b.expand(b.principals[subject])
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
	for _, subject := range b.identities {
		if subject != ident.AnyNode && !b.Absent(subject) && slices.ContainsFunc(b.principals[subject].edges, func(e edge) bool { return !e.member }) {
			b.subjects = append(b.subjects, subject)
		}
	}
	if b.opts.Like != nil {
		b.space = b.opts.Like.space
	} else {
		b.known = append(b.knownScopes(), b.opts.Secrets...)
		if asked := b.opts.AskedSecrets.Namespace; b.opts.OnlyAsked && asked != ident.Any {
			b.known = append(slices.DeleteFunc(b.known, func(s ident.Scope) bool { return s.Namespace != asked && s.Namespace != ident.Any }), elsewhere)
		}
		b.known = atomsOf(b.known)
		b.space = newSpace(b.known, b.inv)
	}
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
	if s.Kind == ident.KindGroup {
		who.inherited = map[*permission][]right{}
	}
	if parent, ok := s.Parent(); ok {
		who.parent = b.identity(parent)
		who.edges = append(who.edges, edge{to: who.parent.vertex, member: true})
	}
	return who
}

func (b *builder) addIdentities() {
	for _, s := range []ident.Subject{ident.Anonymous, ident.Masters, ident.AllAccounts, ident.AnyNode} {
		b.identity(s)
	}
	for i := range b.inv.Bindings {
		b.addBinding(&b.inv.Bindings[i])
	}
	for _, binding := range rbac.AssumedBindings(b.inv) {
		b.addBinding(binding)
	}
	for _, account := range b.inv.Accounts {
		b.identity(ident.Account(account.ID.Namespace, account.ID.Name))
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
	b.identities = b.sortedSubjects()
	for _, s := range b.identities {
		if s.Kind == ident.KindAccount {
			b.accounts[s.Namespace] = append(b.accounts[s.Namespace], s)
		}
	}
}

func (b *builder) addBinding(binding *inventory.Binding) {
	r := b.roles[binding.Role]
	missing := r == nil
	if missing {
		r = &role{Role: &rbac.Role{ID: binding.Role}}
	}
	seen := map[ident.Subject]bool{}
	for entry, s := range binding.Identities() {
		if seen[s] {
			continue
		}
		seen[s] = true
		who := b.identity(s)
		g := b.slabs.grants.Add(grant{
			ruleScope: ruleScopeOf(binding.ID), role: r, principal: who, binding: binding, subject: entry,
			builtin: rbac.IsBootstrapGrant(binding, s), missing: missing,
		})
		who.grants = append(who.grants, g)
		b.grants[g.namespace] = append(b.grants[g.namespace], g)
	}
}

// expand adds an identity's edges, after those of its groups.
func (b *builder) expand(who *principal) {
	if who.expanded {
		return
	}
	who.expanded = true
	defer b.pack.vertex(who.vertex)
	for group := range who.ancestors() {
		b.expand(group)
	}
	if len(who.grants) == 0 && len(who.groups) == 0 {
		return
	}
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
	b.addIdentityEdges(who)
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
	who := &principal{vertex: b.newVertex(), grants: []*grant{b.slabs.grants.Add(grant{ruleScope: key.ruleScope, role: key.role})}}
	b.roleHubs[key] = who.vertex
	if key.part != wholeRole {
		who.narrow = func(r right) []right {
			if isBootstrap(r) == (key.part == bootstrapPart) {
				return []right{r}
			}
			return nil
		}
	}
	b.pack.fill(who.vertex, func() {
		b.addRoleEdges(who)
		if key.namespace != "" && key.role.matched != nil {
			b.shareUses(who.vertex, who.grants[0])
		}
	})
	return who.vertex
}

// sharedUse is a use of one right, in whichever namespace.
type sharedUse struct {
	route *Route
	right right
}

// shareUses lets the edges of a ClusterRole in one namespace have the uses that it has in any other.
func (b *builder) shareUses(role *vertex, held *grant) {
	for i := range role.edges {
		e := &role.edges[i]
		if e.use == nil || len(e.use.taken) != 1 {
			continue
		}
		key := sharedUse{e.use.route, e.use.taken[0]}
		if key.right.grant != held || key.right.namespace != held.namespace || key.right.with != nil {
			continue
		}
		key.right.grant = nil
		key.right.namespace = ""
		if b.sharedUses[key] == nil {
			b.sharedUses[key] = &use{route: key.route, taken: []right{key.right}}
		}
		e.use = b.sharedUses[key]
		e.grant = held
	}
}

func isBootstrap(r right) bool { return r.grant.role.BornWith(r.request()) }

func (b *builder) knownScopes() []ident.Scope {
	known := slices.AppendSeq(make([]ident.Scope, 0, 2*len(b.scopes)), maps.Keys(b.scopes))
	add := func(scope ident.Scope) {
		if b.scopes[scope] == nil {
			known = append(known, scope)
		}
	}
	add(ident.Everything)
	for i := range b.inv.Secrets {
		add(b.inv.Secrets[i].Scope())
	}
	for i := range b.inv.Workloads {
		w := &b.inv.Workloads[i]
		for _, u := range w.Spec.Uses {
			if u.Kind == kinds.Secret && w.Owner == (ident.Object{}) {
				add(ident.Scope{Namespace: w.ID.Namespace, Name: u.Name})
			}
		}
	}
	for _, namespace := range slices.Concat(b.namespaces, b.opts.Namespaces, []string{"kube-system"}) {
		add(ident.Scope{Namespace: namespace, Name: ident.Any})
	}
	return known
}
