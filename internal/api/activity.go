package api

import (
	"time"

	"secret-audit/internal/api/ident"
)

// Activity is the answer of who-did. Its kind is "Activity". Each list has people first, and is otherwise in the order of time.
type Activity struct {
	Header
	// Secrets is what was asked about.
	Secrets ident.Scope `json:"secrets"`
	// Reads are the gets, lists and watches that succeeded. A list has the name *.
	Reads []LoggedAccess `json:"reads"`
	// Steps are the requests that give a Secret without a read, such as an exec.
	Steps []LoggedAccess `json:"steps"`
	// Denied are the reads and steps that the authorizer refused.
	Denied []LoggedAccess `json:"denied"`
	// Deliveries are kubelets' requests for the Secrets of their pods.
	Deliveries []LoggedAccess `json:"deliveries"`
}

// LoggedAccess is the requests of one subject that differ only in their time.
type LoggedAccess struct {
	Subject ident.Subject `json:"subject"`
	// Action is read, delivery, exec, ephemeral-container, pod-create, workload-write, secret-write, token-request or node-proxy.
	Action string `json:"action"`
	// Phrase is the action in words, such as "exec into pod". Where it is empty, the verb and the resource say enough.
	Phrase string `json:"-"`
	Verb   string `json:"verb"`
	// Secrets is set for a request for Secrets. Resource, Namespace and Name are set for any other.
	Secrets   ident.Scope `json:"secrets,omitzero"`
	Resource  string      `json:"resource,omitempty"`
	Namespace string      `json:"namespace,omitempty"`
	Name      string      `json:"name,omitempty"`
	// Failed marks a step that was authorized and then failed.
	Failed bool `json:"failed,omitzero"`
	// Count is how many requests there were, from the time First to the time Last.
	Count int       `json:"count"`
	First time.Time `json:"first"`
	Last  time.Time `json:"last"`

	// By is whoever impersonated the subject or requested its token. Behind follows that back, nearest first.
	By     ident.Subject `json:"by,omitzero"`
	Behind []Link        `json:"behind,omitempty"`
	// PerhapsBy lists who had requested a token of the subject before, where the log does not trace this one.
	PerhapsBy []ident.Subject `json:"perhapsBy,omitempty"`
	// Pods names the first pods that the requests' tokens were bound to.
	Pods []string `json:"pods,omitempty"`
	// Addresses and Clients name the first source addresses, and the first products of the user agents.
	Addresses []string `json:"addresses,omitempty"`
	Clients   []string `json:"clients,omitempty"`
	// Principals are the cloud identities behind the subject: ARNs, or the ids of Entra objects.
	Principals []string `json:"principals,omitempty"`
	// AllowedBy holds the reasons that the log gives: bindings, or other authorizers.
	AllowedBy []string `json:"allowedBy,omitempty"`
	// Holds lists, for an exec, the Secrets that the input shows the pod to have.
	Holds []ident.Scope `json:"holds,omitempty"`

	// Routine marks what Kubernetes and add-ons do all day, which a table folds.
	Routine bool `json:"routine"`
	// Addon names the add-on whose own account the subject is.
	Addon string `json:"addon,omitempty"`
	// Unusual lists how the requests differ from the subject's others. It is set only for Kubernetes, add-ons and other controllers.
	Unusual []Difference `json:"unusual,omitempty"`
}

// Difference is a way in which a request is unlike the others of its subject.
type Difference string

// The differences.
const (
	OtherAddress Difference = "address"
	OtherClient  Difference = "client"
	// OtherToken is a legacy token from a Secret that the subject does not otherwise use.
	OtherToken   Difference = "token"
	OtherRequest Difference = "request"
	// UnknownOrigin is a request whose address and client were dropped at a bound on memory.
	UnknownOrigin Difference = "unknown-origin"
)

// Link is someone who acted through another identity.
type Link struct {
	Subject ident.Subject `json:"subject"`
	// How is impersonation, or token where the subject requested the token that was used.
	How Means `json:"how"`
}

// Phrase follows the name of the identity that was acted through.
func (l Link) Phrase() string {
	if l.How == ByToken {
		return "with a token that " + l.Subject.String() + " requested"
	}
	return "impersonated by " + l.Subject.String()
}

// Means is "impersonation", or "token" for someone who requested the token that was used.
type Means string

// The means.
const (
	ByImpersonation Means = "impersonation"
	ByToken         Means = "token"
)
