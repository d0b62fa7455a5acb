// Package graph computes who reaches which Secrets, and by what chain. It does no I/O.
//
// Edges lead from whoever acts to what the action gives:
//
//	identity ─member─▶ group
//	identity ─binding─▶ role in a namespace ─route─▶ hub ─▶ Secrets or identity
//	identity ─route that needs several rights──────▶ hub ─▶ Secrets or identity
//
// A hub stands for many things at once, such as a namespace's accounts or the
// pods of one owner, so the graph grows with the cluster and not with its square.
// A Graph is not safe for concurrent use: it works out reach when first asked.
package graph

import (
	"maps"
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/addons"
	"secret-audit/internal/model/addons/installed"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/rbac"
	"secret-audit/internal/util/cache"
)

// Options are what a graph depends on beside the inventory.
type Options struct {
	// Version is the Kubernetes version to assume when the inventory has none.
	Version string
	// Addons are the user's own.
	Addons []*addons.Addon
	// Closed lists the causes of add-ons' routes that are taken to be closed, as if their settings were changed.
	Closed []string
	// Before is the inventory that this one is compared with. Some routes of add-ons count only where a change opens them.
	Before *inventory.Inventory
	// After is set in place of Before for the earlier of the two.
	After *inventory.Inventory
	// Compromised is a workload, pod, Secret or Node from which Exposure starts.
	Compromised ident.Object
	// Groups puts subjects in groups that the cluster does not know of.
	Groups map[ident.Subject][]string
	// Asked is the subject of the question, if it has one. It need not be one that the inventory names.
	Asked ident.Subject
	// AskedSecrets is what the question is about, if it has Secrets.
	AskedSecrets ident.Scope
	Seen         Seen
	// Reaggregate ignores the rules that a server has written into aggregated roles. It is for a cluster that was edited.
	Reaggregate bool
	// Namespaces are told apart in a Set even if the inventory does not mention them.
	Namespaces []string
	// Secrets are told apart likewise.
	Secrets []ident.Scope
	// OnlyAsked has Sets tell apart only the Secrets in the namespace of AskedSecrets. All others are then one member.
	OnlyAsked bool
	// SureOnly may leave out conditional routes, which are costly to find. It is for a graph that is not asked about them.
	SureOnly bool
}

// Graph is the access graph of one inventory.
type Graph struct {
	inv *inventory.Inventory
	// minor is the Kubernetes minor version. Where it is unknown it is 0, and a route counts if any version has it.
	minor      uint
	vertices   []*vertex
	principals map[ident.Subject]*principal
	// subjects is what Subjects lists, and actors has the principal of each.
	subjects []ident.Subject
	actors   []*principal
	scopes   map[ident.Scope]*vertex
	resolved rbac.Roles
	// grants holds every binding's grants by namespace, and the cluster-wide ones under "".
	grants  map[string][]*grant
	members map[ident.Subject][]string
	// memberships are those that the inventory itself holds.
	memberships []Membership
	// groupAliases pairs an Entra group's name with its object ID, both ways.
	groupAliases map[ident.Subject]ident.Subject
	// byCloudID has each of the cloud's principals by its canonical ARN or object ID.
	byCloudID map[string]ident.Subject
	// enforced is what EnforcesPodSecurity reports.
	enforced map[string]bool
	// assumedFree holds the namespaces that NamesAssumedFree lists.
	assumedFree map[string]bool
	known       []ident.Scope
	addons      *installed.Cluster
	copies      []copyEdge
	// closed holds the steps that admission policies refuse.
	closed map[ident.Subject][]closedRoute
	// undoers has, by its name, who can undo each policy that refuses a step.
	undoers map[string][]ident.Subject
	// outnumbered is what OutnumberedPolicies lists.
	outnumbered []string
	// cloudTokens has a vertex for each account with a cloud identity. It leads to that identity, if the cluster knows it.
	cloudTokens map[ident.Subject]*vertex
	// intruder leads to what Options.Compromised holds.
	intruder *vertex

	// blocks is set in a graph that Without has made.
	blocks   Blocks
	space    *space
	closures [levels]*closure
	gets     cache.Map[*vertex, Set]
	incoming *arrivals
	trees    map[treeKey]tree
	// spareSearch is the room that each search forward uses in turn.
	spareSearch *search
}

type level uint8

const (
	direct level = iota
	indirect
	conditional
	levels
)

func levelOf(l api.Level) level { return level(l.Rank()) } //nolint:gosec // A rank is 0, 1 or 2.

func (l level) public() api.Level { return api.Levels[l] }

type vertex struct {
	id    int32
	edges []edge
	// At most one of these is set. A vertex with neither is a role or a hub.
	subject *ident.Subject
	secrets *ident.Scope
}

type edge struct {
	to    *vertex
	level level
	// member marks the edge from an identity to its group.
	member bool
	// outside marks a membership that the cluster does not hold. Knowing of it takes no finding away from the member.
	outside bool
	// builtin marks an identity's edge that the bootstrap policy gives it.
	builtin bool
	// grant is set on the edge from an identity to a role that it holds, and beside a use that is shared.
	grant *grant
	// use is set on the edge that starts a step.
	use    *use
	detail *detail
}

// use is a route taken with certain rights.
type use struct {
	route *Route
	// taken holds the rights. Read them through edge.rights.
	taken []right
}

// rights are those of the edge's use. A ClusterRole gives the same in each namespace that binds it,
// so those edges share a use, and the namespace comes from the edge.
func (e *edge) rights() []right {
	if e.grant == nil {
		return e.use.taken
	}
	r := e.use.taken[0]
	r.grant = e.grant
	r.namespace = e.grant.namespace
	return []right{r}
}

// holds reports whether the edge leads from an identity to a role that it holds.
func (e *edge) holds() bool { return e.grant != nil && e.use == nil }

// detail is what an edge adds to the step that is under way.
type detail struct {
	// condition makes the edge conditional, and says on what.
	condition *condition
	// route, when set, is what the step turns out to be.
	route *Route
	// object is the workload entered, the role bound, or the Secret whose token is used.
	object     ident.Object
	isWorkload bool
	// through is the add-on that does the work.
	through *api.Through
}

func entering(workload ident.Object) *detail { return &detail{object: workload, isWorkload: true} }

// level is conditional where the detail has a condition. The detail may be nil.
func (d *detail) level() level {
	if d != nil && d.condition != nil {
		return conditional
	}
	return direct
}

func (v *vertex) link(to *vertex, d *detail) {
	v.edges = append(v.edges, edge{to: to, level: d.level(), detail: d})
}

// hasSureEdge reports whether some edge leads on from the vertex with no condition.
func (v *vertex) hasSureEdge() bool {
	return slices.ContainsFunc(v.edges, func(e edge) bool { return e.level < conditional })
}

// Subjects lists, in order, every identity that exists and has a right of its own which leads somewhere.
func (g *Graph) Subjects() []ident.Subject { return g.subjects }

// Identities lists, in order, every subject that the input names.
func (g *Graph) Identities() []ident.Subject {
	return slices.DeleteFunc(g.sortedSubjects(), func(s ident.Subject) bool { return s == ident.AnyNode })
}

// sortedSubjects lists every subject that has a principal so far.
func (g *Graph) sortedSubjects() []ident.Subject {
	return slices.SortedFunc(maps.Keys(g.principals), ident.Subject.Compare)
}

// Inventory is what the graph was built from.
func (g *Graph) Inventory() *inventory.Inventory { return g.inv }

// Minor is the Kubernetes minor version that the graph is for, or 0 for any.
func (g *Graph) Minor() uint { return g.minor }

// Absent reports whether the subject is a ServiceAccount that a cluster binds and does not have. Nobody holds a credential
// of it, so it is no reader, though a chain may impersonate it. A binding in a file may come with its account, and so counts.
func (g *Graph) Absent(s ident.Subject) bool {
	return g.principals[s] != nil && g.isAbsent(g.principals[s])
}

// isMissing reports whether the input shows that the principal is a ServiceAccount which does not exist.
func (g *Graph) isMissing(who *principal) bool {
	return !who.isInInput && g.inv.AccountMissing(*who.subject)
}

func (g *Graph) isAbsent(who *principal) bool {
	return g.isMissing(who) && !slices.ContainsFunc(who.grants, func(held *grant) bool {
		return held.binding != nil && (held.builtin || !held.binding.Observed)
	})
}

// Size is the number of vertices and edges, which is what building the graph costs.
func (g *Graph) Size() int {
	size := len(g.vertices)
	for _, v := range g.vertices {
		size += len(v.edges)
	}
	return size
}

// principalOf is the subject's principal or, for a stranger, that of the nearest group that it is in.
func (g *Graph) principalOf(s ident.Subject) *principal {
	for g.principals[s] == nil {
		s, _ = s.Parent() // Both groups that have no parent always have a principal.
	}
	return g.principals[s]
}
