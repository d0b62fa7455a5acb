package api

import "secret-audit/internal/api/ident"

// AccessMap is what the HTML report needs beyond the findings.
type AccessMap struct {
	// Graphs has one for each cluster of the input.
	Graphs []*AccessGraph
	// Conditional is set when conditional access was asked for.
	Conditional bool
}

// AccessGraph is one cluster's access graph, for the HTML report to search. Answers would be subjects times Secrets, and the
// graph grows only with the cluster. It has just the edges that lead to the Secrets of the report.
type AccessGraph struct {
	// Target names the cluster where the input has several.
	Target string
	// Degrees counts the edges of each vertex, which follow one another in Edges.
	Degrees []int32
	Edges   []GraphEdge
	// Labels are shared by edges. They point into the three lists below, whose first items stand for none.
	Labels []Label
	Moves  []Move
	Turns  []Turn
	Grants []HeldRole

	Identities []Identity
	// Aliases are further vertices of identities, which impersonation leads to: those have no person's groups.
	Aliases []Identity
	// SignIns tell which identities a username has beside its own.
	SignIns []SignIn
	// Closed lists the steps that admission policies refuse.
	Closed     []ClosedStep
	Scopes     []GraphScope
	Namespaces []NamespaceExposure
	// Secrets lists those that the input holds. SecretsKnown is false where a cluster's were not listed.
	Secrets      []ident.Scope
	SecretsKnown bool
	Uses         []SecretUse
	// Expected is shared by identities.
	Expected []ExpectedPart
	// Plan is what fix answers.
	Plan *Plan
}

// NoVertex is the vertex of an identity that leads to no Secret.
const NoVertex = -1

// GraphEdge leads from whoever acts to what the action gives.
type GraphEdge struct{ To, Label int32 }

// Label says what an edge is.
type Label struct {
	Level Level
	// Member marks the edge from an identity to its group, and Builtin one that the bootstrap policy gives.
	Member, Builtin bool
	// Move is set on an edge that starts a step. Namespace and Name are then those of its right.
	Move            int32
	Namespace, Name string
	// Turn adds to the step that is under way.
	Turn int32
	// Grant is the binding that leads to a role, or what gives a Move its right.
	Grant int32
}

// The slots of a Move's words. Each stands between two of SlotMark.
const (
	SlotMark      = "\x00"
	NamespaceSlot = SlotMark + "namespace" + SlotMark
	NameSlot      = SlotMark + "name" + SlotMark
	ObjectSlot    = SlotMark + "object" + SlotMark
)

// Move is the start of a step, wherever it is taken: its words have slots for a namespace and a name.
type Move struct {
	// From is the ClusterRole that the rule is written in, when aggregation brought it.
	From string
	// Action is the first half of the step's words. OnObject replaces it in a step that turns out to have an
	// object, which must be of ObjectKind if that is set.
	Action, OnObject, ObjectKind string
	Outcome
}

// Outcome starts the second half of a step's words, for a step that ends at Secrets and for one that ends at an identity.
type Outcome struct{ Reads, Becomes string }

// Turn is what an edge adds to a step.
type Turn struct {
	// Outcome, when set, replaces the Move's: the step turns out to take another route, or to go through an add-on.
	Outcome
	Object ident.Object
	// If is a Step's Condition.
	If      string
	Through *Through
}

// HeldRole is a role that is held. It has no Binding and no Holder where the role has yet to be bound.
type HeldRole struct {
	Binding, Role ident.Object
	Location      ident.Location
	Holder        ident.Subject
	Cloud         *CloudGrant
}

// SignIn gives an identity to the usernames that have a canonical form, or that fit a regular expression.
type SignIn struct {
	Identity           ident.Subject
	Canonical, Pattern string
}

// ClosedStep is a step of a subject's own that a policy refuses, and the vertex that it would lead to.
type ClosedStep struct {
	Subject ident.Subject
	Policy  string
	Route   Route
	To      int32
}

// GraphScope is the vertex of some Secrets.
type GraphScope struct {
	ident.Scope
	Vertex int32
}

// Standing sorts the subjects that have rights of their own by how much attention they need.
type Standing string

// The standings.
const (
	Narrow          Standing = "narrow"
	ClusterWide     Standing = "wide"
	StockAccount    Standing = "addon"
	OnlyConditional Standing = "conditional"
	BuiltIn         Standing = "builtin"
)

// Identity is a subject that the input names.
type Identity struct {
	Subject ident.Subject
	Vertex  int32
	// Standing is empty for one that who-can never lists: it has only what its groups have, or it does not exist.
	Standing Standing
	// Missing is set for a ServiceAccount that the cluster does not have.
	Missing bool
	// Addon is the title of the add-on whose stock account it is.
	Addon   string
	Members []string
	// Secrets counts those of the input that its own rights reach, and Unexpected those of them that the settings do not expect.
	Secrets, Unexpected int
	// Weight orders identities. It counts each namespace's future Secrets as one more, and nothing that is expected.
	Weight int
	// Expected points into the AccessGraph's.
	Expected []int
}

// ExpectedPart is some Secrets that one entry of the settings expects a subject to reach.
// A part with no reason holds instead the patterns of protect that overrule what is expected of the subject.
type ExpectedPart struct {
	Reason  string
	Secrets []ident.Scope
}

// NamespaceExposure counts the access to a namespace's Secrets. It leaves out those who reach every namespace alike:
// cluster-wide readers, add-ons' own accounts and Kubernetes itself.
type NamespaceExposure struct {
	Name, Owner string
	Secrets     int
	// Readers counts subjects, and Outsiders the ServiceAccounts of other namespaces among them.
	Readers, Outsiders int
	// Exposure counts pairs of a reader and a Secret that it is not expected to reach. Future Secrets count as one.
	Exposure int
}

// SecretUse is a consumer of a Secret, or of a name in every namespace.
type SecretUse struct {
	Secret ident.Scope
	Consumer
}
