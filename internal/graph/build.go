package graph

import (
	"cmp"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/version"

	"secret-audit/internal/ident"
	"secret-audit/internal/inventory"
	"secret-audit/internal/kinds"
)

// route is one way of reaching Secrets or another identity. Each has a file named route_NAME.go.
type route struct {
	name  string
	level level
	// action puts the first half of a step into words. When nil, the right does: "creates Pods in ci".
	action func(s *stepParts) string
	// reads and becomes start the second half, for a step that ends at Secrets or at an identity.
	reads, becomes string
}

// singles add the edges that one right gives, and run once for each role in each place.
// joints add those that need several, and run for each identity.
func singles() []func(*builder, *holder) {
	return []func(*builder, *holder){
		(*builder).read, (*builder).writeResponse, (*builder).podCreate, (*builder).workloadEdit, (*builder).podExec,
		(*builder).podEdit, (*builder).ephemeralContainer, (*builder).tokenRequest, (*builder).impersonate,
		(*builder).nodeProxy, (*builder).podAttach, (*builder).admissionWebhook, (*builder).operator,
	}
}

func joints() []func(*builder, *holder) {
	return []func(*builder, *holder){
		(*builder).podApply, (*builder).mintTokenSecret, (*builder).impersonateGroup, (*builder).impersonateConstrained,
		(*builder).bind, (*builder).escalate, (*builder).certificate, (*builder).hostAccess, (*builder).admissionPolicy,
	}
}

type builder struct {
	*Graph
	// minor is the Kubernetes minor version, or 0 if it is unknown and the wider reading holds.
	minor      uint
	namespaces []string
	identities []ident.Subject
	accounts   map[string][]ident.Subject
	workloads  workloads
	operators  []operatorWant
	hubs       map[hubKey]*vertex
	roleHubs   map[roleKey]*vertex
	rolesIn    map[string][]*role
	rewritten  map[ident.Object]*role
	slabs      struct {
		vertices slab[vertex]
		scopes   slab[ident.Scope]
		subjects slab[ident.Subject]
		holders  slab[holder]
		grants   slab[grant]
	}
}

// Build computes the graph.
func Build(inv *inventory.Inventory, opts Options) *Graph {
	b := &builder{
		Graph: &Graph{
			inv: inv, holders: map[ident.Subject]*holder{}, scopes: map[ident.Scope]*vertex{},
			roles: resolveRoles(inv, opts.Reaggregate), grants: map[string][]*grant{}, members: map[string][]string{},
		},
		namespaces: inv.NamespaceNames(), accounts: map[string][]ident.Subject{}, workloads: indexWorkloads(inv),
		hubs: map[hubKey]*vertex{}, roleHubs: map[roleKey]*vertex{}, rewritten: map[ident.Object]*role{},
	}
	if v, err := version.ParseGeneric(cmp.Or(inv.Version, opts.Version)); err == nil {
		b.minor = v.Minor()
	}
	b.operators = b.operatorWants(opts.Operators)
	b.addIdentities(opts.Groups)
	b.addMasters()
	b.addNodes()
	for _, subject := range b.identities {
		b.expand(b.holders[subject])
	}
	b.useTokenSecrets()
	b.pack()
	for _, subject := range b.identities {
		if subject != anyNode && slices.ContainsFunc(b.holders[subject].edges, func(e edge) bool { return !e.member }) {
			b.subjects = append(b.subjects, subject)
		}
	}
	if opts.Like != nil {
		b.space = opts.Like.space
	} else {
		b.known = b.knownScopes(opts.Namespaces)
		b.space = newSpace(b.known, inv)
	}
	return b.Graph
}

func (b *builder) since(minor uint) bool { return b.minor == 0 || b.minor >= minor }

func (b *builder) newVertex() *vertex {
	v := b.slabs.vertices.add(vertex{id: int32(len(b.vertices))}) //nolint:gosec // Memory ends long before 2³¹ vertices.
	b.vertices = append(b.vertices, v)
	return v
}

// identity is a subject's holder, made on first use.
func (b *builder) identity(s ident.Subject) *holder {
	if h := b.holders[s]; h != nil {
		return h
	}
	h := b.slabs.holders.add(holder{vertex: b.newVertex()})
	h.subject = b.slabs.subjects.add(s)
	b.holders[s] = h
	if s.Kind == ident.KindGroup {
		h.inherited = map[*want][]right{}
	}
	if parent, ok := s.Parent(); ok {
		h.parent = b.identity(parent)
		h.edges = append(h.edges, edge{to: h.parent.vertex, member: true})
	}
	return h
}

func (b *builder) join(member ident.Subject, name string) {
	h, group := b.identity(member), b.identity(ident.Group(name))
	if h != group && !slices.Contains(h.groups, group) && !slices.Contains(member.ImpliedGroups(), ident.Group(name)) {
		h.groups = append(h.groups, group)
		h.edges = append(h.edges, edge{to: group.vertex, member: true})
	}
}

func (b *builder) addIdentities(extra map[ident.Subject][]string) {
	for _, s := range []ident.Subject{ident.Anonymous, ident.Masters, ident.AllAccounts, anyNode} {
		b.identity(s)
	}
	for i := range b.inv.Bindings {
		b.addBinding(&b.inv.Bindings[i])
	}
	defaults := inventory.Bootstrap().Default.Bindings
	for i := range defaults {
		if binding := &defaults[i]; assumed(b.inv, binding.ID, len(inventory.Find(b.inv.Bindings, binding.ID)) > 0) {
			b.addBinding(binding)
		}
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
	for _, group := range b.inv.Groups {
		b.members[group.ID.Name] = append(b.members[group.ID.Name], group.Users...)
		for _, user := range group.Users {
			b.join(ident.User(user), group.ID.Name)
		}
	}
	for _, member := range slices.SortedFunc(maps.Keys(extra), ident.Subject.Compare) {
		for _, name := range extra[member] {
			b.join(member, name)
		}
	}
	b.identities = slices.SortedFunc(maps.Keys(b.holders), ident.Subject.Compare)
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
		r = &role{id: binding.Role}
	}
	seen := map[ident.Subject]bool{}
	for i := range binding.Subjects {
		s, ok := binding.Identity(binding.Subjects[i])
		if !ok || seen[s] {
			continue
		}
		seen[s] = true
		h := b.identity(s)
		g := b.slabs.grants.add(grant{
			place: placeOf(binding), role: r, holder: h, binding: binding, subject: &binding.Subjects[i],
			builtin: BuiltinGrant(binding, s), missing: missing,
		})
		h.grants, b.grants[g.namespace] = append(h.grants, g), append(b.grants[g.namespace], g)
	}
}

// expand adds an identity's edges, after those of its groups.
func (b *builder) expand(h *holder) {
	if h.expanded {
		return
	}
	h.expanded = true
	for group := range h.ancestors() {
		b.expand(group)
	}
	if len(h.grants) == 0 && len(h.groups) == 0 {
		return
	}
	for _, g := range h.grants {
		parts := []part{wholeRole}
		if g.builtin {
			parts = []part{addedPart, stockPart}
		}
		for _, p := range parts {
			if v := b.roleHub(roleKey{g.role, g.place, p}); len(v.edges) > 0 {
				h.edges = append(h.edges, edge{to: v, grant: g, builtin: p == stockPart})
			}
		}
	}
	b.addJoints(h)
}

// addJoints runs again whenever a route has given the holder a role whose rights may complete another route.
func (b *builder) addJoints(h *holder) {
	for fixed, grants := len(h.edges), -1; grants != len(h.grants); {
		grants = len(h.grants)
		h.edges = h.edges[:fixed]
		for _, add := range joints() {
			add(b, h)
		}
	}
}

// part tells the rights that a bootstrap role is born with from those that someone has added to it.
type part uint8

const (
	wholeRole part = iota
	stockPart
	addedPart
)

type roleKey struct {
	role *role
	place
	part part
}

func (b *builder) roleHub(key roleKey) *vertex {
	if v := b.roleHubs[key]; v != nil {
		return v
	}
	h := &holder{vertex: b.newVertex(), grants: []*grant{b.slabs.grants.add(grant{place: key.place, role: key.role})}}
	b.roleHubs[key] = h.vertex
	if key.part != wholeRole {
		h.narrow = func(r right) []right {
			if isStock(r) == (key.part == stockPart) {
				return []right{r}
			}
			return nil
		}
	}
	for _, add := range singles() {
		add(b, h)
	}
	return h.vertex
}

func isStock(r right) bool {
	original := bootstrap().roles[r.grant.role.id]
	return original != nil && original.allows(r.request())
}

// add records that one right leads to a vertex.
func (h *holder) add(by *route, r right, to *vertex, d *detail) {
	h.link(to, d)
	e := &h.edges[len(h.edges)-1]
	e.use = &use{route: by, rights: []right{r}}
	e.level = max(e.level, by.level)
}

// addJoint records that some rights together lead to a vertex, and reports whether they are new to the holder.
func (h *holder) addJoint(by *route, rights []right, to *vertex, d *detail, also ...*grant) bool {
	rights = withNeeds(rights)
	builtin, planned := true, false
	for _, r := range rights {
		also = append(also, r.grant)
		if r.grant.binding == nil {
			planned = true
		} else {
			builtin = builtin && r.grant.builtin && isStock(r)
		}
	}
	lvl := by.level
	if d != nil && d.condition != "" {
		lvl = conditional
	}
	// A role that has yet to be bound is worth showing only for what the holder cannot do already.
	if !h.brings(also) || planned && slices.ContainsFunc(h.edges, func(e edge) bool { return e.to == to && e.level <= lvl }) {
		return false
	}
	h.edges = append(h.edges, edge{to: to, level: lvl, builtin: builtin, detail: d, use: &use{route: by, rights: rights}})
	return true
}

func withNeeds(rights []right) []right {
	all := slices.Clone(rights)
	for _, r := range rights {
		if r.with != nil {
			all = append(all, *r.with)
		}
	}
	for _, r := range all {
		for _, need := range r.grant.needs {
			if !slices.Contains(all, need) {
				all = append(all, need)
			}
		}
	}
	return all
}

// gain records that the holder can come to hold a role.
func (b *builder) gain(h *holder, by *route, rights []right, r *role, at place, d *detail, also ...*grant) {
	key := roleKey{role: r, place: at}
	if !h.addJoint(by, rights, b.roleHub(key), d, also...) || d.condition != "" || h.gained[key] || at.cluster && r.allPowerful() {
		return
	}
	if h.gained == nil {
		h.gained = map[roleKey]bool{}
	}
	h.gained[key] = true
	h.grants = append(h.grants, &grant{place: at, role: r, holder: h, needs: withNeeds(rights)})
}

func (b *builder) knownScopes(namespaces []string) []ident.Scope {
	known := slices.AppendSeq([]ident.Scope{ident.Everything}, maps.Keys(b.scopes))
	for _, secret := range b.inv.Secrets {
		known = append(known, ident.Scope{Namespace: secret.ID.Namespace, Name: secret.ID.Name})
	}
	for i := range b.inv.Workloads {
		w := &b.inv.Workloads[i]
		for _, u := range w.Spec.Uses {
			if u.Kind == kinds.Secret && w.Owner == (ident.Object{}) {
				known = append(known, ident.Scope{Namespace: w.ID.Namespace, Name: u.Name})
			}
		}
	}
	for _, namespace := range slices.Concat(b.namespaces, namespaces, []string{"kube-system"}) {
		known = append(known, ident.Scope{Namespace: namespace, Name: ident.Any})
	}
	return known
}
