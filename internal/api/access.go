package api

import (
	"slices"
	"strings"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/util/english"
)

// Level says how surely a subject reaches a Secret. A chain has the level of its weakest step.
type Level string

// The levels.
const (
	Direct      Level = "direct"
	Indirect    Level = "indirect"
	Conditional Level = "conditional"
)

// Levels lists them all, strongest first.
var Levels = []Level{Direct, Indirect, Conditional}

// Rank is 0 for direct, and grows as the level weakens.
func (l Level) Rank() int { return slices.Index(Levels, l) }

// Access says that a subject reaches some Secrets, and shows one chain.
type Access struct {
	Subject ident.Subject `json:"subject"`
	Secrets ident.Scope   `json:"secrets"`
	// Level is direct where one request returns the value, indirect where a chain does, and conditional where that also needs something which the input does not show.
	Level Level `json:"level"`
	// Builtin is set when Kubernetes' own bootstrap policy gives this access.
	Builtin bool `json:"builtin"`
	// Path is one chain from the subject to those Secrets.
	Path []Step `json:"path"`
	// Addon is set when the subject is an add-on's own account, or a platform's own identity, at its stock reach.
	Addon string `json:"addon,omitempty"`
	// Expected is set when the settings' expected cover all of it that was asked about, and protect forbids none of it.
	// Reason is that of their entry or, where protect overrules the entry, says so.
	Expected bool   `json:"expected"`
	Reason   string `json:"reason,omitempty"`
	// Except is set on lost access to a wildcard, and lists what is kept of it.
	Except []ident.Scope `json:"except,omitempty"`
	// Members lists the users that are known to be in a group, or the cloud's principals that sign in as a user.
	Members []string `json:"members,omitempty"`
	// More counts the subject's further entries at this level, where a format has folded them.
	More int `json:"-"`
	// Target names the entry of the settings' targets that this access belongs to.
	Target string `json:"target,omitempty"`
}

// Step is one use of a route.
type Step struct {
	// Route names the way in which the step works, as in pod-create.
	Route Route `json:"route"`
	// Level is direct, indirect or conditional. A chain has the level of its weakest step.
	Level Level `json:"level"`
	// Actor takes the step: the subject, or the identity that the step before led to.
	Actor ident.Subject `json:"actor"`
	// Right is the right that the step uses. It is empty where none is needed, as in reading a token.
	Right
	// With lists the other rights that the route needs.
	With []Right `json:"with,omitempty"`
	// Workload is the workload or Pod that the step enters.
	Workload ident.Object `json:"workload,omitzero"`
	// Becomes is the identity that the step leads to.
	Becomes ident.Subject `json:"becomes,omitzero"`
	// Text is the step in words: "creates Deployments in ci → runs as ci/deployer".
	Text string `json:"text"`
	// Condition says what must also hold for a conditional step to work.
	Condition string `json:"condition,omitempty"`
	// Addon names the add-on that a step of the route "operator" goes through.
	Addon string `json:"addon,omitempty"`
	// Setting says what opens that route, where the input shows it.
	Setting string `json:"setting,omitempty"`
	// Omitted counts the steps that follow this one and are left out of a very long chain.
	Omitted int `json:"omitted,omitzero"`

	// The fields below are not in the JSON.

	// Object is the workload entered, the role bound, or the Secret whose token or copy is used.
	Object ident.Object `json:"-"`
	// Secrets is where the step ends, unless it ends at an identity.
	Secrets ident.Scope `json:"-"`
	// ConditionKind is the same for conditions that differ only in the objects that they are about.
	ConditionKind string `json:"-"`
	// Through is set on a step through an add-on.
	Through *Through `json:"-"`
}

// Right is a request that is allowed, with the grant that allows it.
type Right struct {
	Verb string `json:"verb,omitempty"`
	// Resource is written as kubectl writes it: "secrets", "deployments.apps", "pods/exec".
	Resource string `json:"resource,omitempty"`
	// Namespace is empty for a right that holds in the whole cluster.
	Namespace string `json:"namespace,omitempty"`
	// Name is set where the rule's resourceNames narrow the right.
	Name string `json:"name,omitempty"`
	// Binding and Role give the right. No binding does so for system:masters, for a node, or for a role that the actor has yet to bind or rewrite.
	Binding ident.Object `json:"binding,omitzero"`
	Role    ident.Object `json:"role,omitzero"`
	// Location is the binding's.
	Location ident.Location `json:"location,omitzero"`
	// SubjectLocation is where the binding names the actor or its group.
	SubjectLocation ident.Location `json:"-"`
	// Group is the actor's group that the binding names, when it does not name the actor.
	Group string `json:"group,omitempty"`
	// User is the actor's other name that the binding has: the username of a cloud's principal, or the reverse.
	User string `json:"user,omitempty"`
	// Cloud is set where the binding and the role stand for a cloud's grant.
	Cloud *CloudGrant `json:"cloud,omitempty"`
	Rule  *RoleRule   `json:"rule,omitempty"`
	// Check is the kubectl command that confirms the right. Only explain sets it.
	Check string `json:"check,omitempty"`
}

// CloudGrant describes a binding that a cloud makes, in that cloud's words.
type CloudGrant struct {
	// Provider is EKS, GKE or AKS.
	Provider string `json:"provider"`
	// Role is the cloud's name for what is granted, and Scope says where it holds.
	Role  string `json:"role"`
	Scope string `json:"scope"`
	// Condition finishes the sentence "it holds if …", and is empty for a grant that always does.
	Condition string `json:"condition,omitempty"`
	// Revoke is the cloud's command that takes the grant away.
	Revoke string `json:"revoke,omitempty"`
}

// String is the role and where it holds. It is empty for nil, which a binding of the cluster's own has.
func (g *CloudGrant) String() string {
	if g == nil {
		return ""
	}
	return g.Role + " on " + g.Scope
}

// Checkable reports whether a server would allow the actor this right today, in a review or an impersonation.
// A cloud's grants hold in neither.
func (r *Right) Checkable(actor ident.Subject) bool {
	return r.Verb != "" && r.Cloud == nil && r.Holder(actor) != ident.AnyNode && (r.Binding != ident.Object{} || r.Role == ident.Object{})
}

// Holder is the actor under the name by which it has the right.
func (r *Right) Holder(actor ident.Subject) ident.Subject {
	if r.User != "" {
		return ident.User(r.User)
	}
	return actor
}

// Grantee is whom the right's binding names: the actor, or its group.
func (r *Right) Grantee(actor ident.Subject) ident.Subject {
	if r.Group != "" {
		return ident.Group(r.Group)
	}
	return actor
}

// RoleRule is the rule of a role that gives a right.
type RoleRule struct {
	Verbs         []string `json:"verbs"`
	APIGroups     []string `json:"apiGroups"`
	Resources     []string `json:"resources"`
	ResourceNames []string `json:"resourceNames,omitempty"`
	// MoreNames counts the names that are left out of a long list.
	MoreNames int `json:"moreNames,omitzero"`
	// From is the ClusterRole that the rule is written in, when aggregation brought it.
	From     string         `json:"from,omitempty"`
	Location ident.Location `json:"location,omitzero"`
}

// Rights lists every right that the step needs.
func (s *Step) Rights() []Right {
	if s.Verb == "" {
		return s.With
	}
	return append([]Right{s.Right}, s.With...)
}

// Arrow joins the parts of a chain.
const Arrow = " → "

// Sentence puts a chain into words.
func Sentence(path []Step) string {
	parts := make([]string, 0, len(path))
	for i := range path {
		parts = append(parts, path[i].Text)
		if path[i].Omitted > 0 {
			parts = append(parts, "… "+english.Count(path[i].Omitted, "more step")+" …")
		}
	}
	return strings.Join(parts, Arrow)
}

// Consumer is something that uses a Secret.
type Consumer struct {
	Object ident.Object `json:"object"`
	// How is env, envFrom, volume, subPath, unmounted, pull, driver, tls, token or reference, or produces for the object that has a controller write it.
	How       string         `json:"how"`
	Container string         `json:"container,omitempty"`
	Location  ident.Location `json:"location,omitzero"`
}

// HowProduces is the How of an object that has a controller write the Secret.
const HowProduces = "produces"
