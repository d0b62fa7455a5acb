// Package auditlog folds audit logs into who used which right on what. It holds no value: package logfile has dropped
// bodies, commands and query strings before an Event gets here.
package auditlog

import (
	"cmp"
	"strings"
	"time"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/model/rbac"
)

// Log is what some audit logs show within a span.
type Log struct {
	// Gaps are the parts of the logs that were not read or not kept.
	Gaps     []api.Gap
	Coverage api.LogCoverage
	// Uses holds every allowed request for a resource, and the denied ones that have an Action.
	// They are sorted by their first time.
	Uses []RequestGroup
	// Members has the sorted usernames that were seen in each group, apart from the groups that a username implies.
	Members map[string][]string
	// Principals has the cloud identities that were seen behind a subject.
	Principals map[ident.Subject][]Principal
	// TracesTokens is set if the logs give the id of every token that was issued, as Kubernetes does from 1.32 on.
	TracesTokens bool
	// Records holds the resources for which the logs have any request, at any time.
	// The audit policy probably leaves out one that is missing.
	Records map[graph.LoggedResource]bool
}

// Principal is a caller as its cloud knows it.
type Principal struct {
	// ARN is the canonicalArn of EKS: the IAM role or user.
	ARN string
	// ObjectID is the oid of AKS: the Entra object.
	ObjectID string
}

// RequestGroup is all the requests that differ in nothing but their time.
type RequestGroup struct {
	// Subject is the identity that the request was authorized as: the impersonated one, if there is one.
	Subject ident.Subject
	// Groups are the subject's, sorted. They are nil where the log records none, as on GKE.
	Groups []string
	// Request is what the authorizer was asked. So it has no name for a create, other than of a subresource.
	// An impersonation is a RequestGroup of its own too, with the verb impersonate.
	Request rbac.Request
	// Object is the name of the object, which the log gives for a create too.
	Object string
	// NamesDropped is set where the requests named objects, but too many to keep. Request.Name and Object are then empty.
	NamesDropped bool
	// Action is nil for a request that has no bearing on Secrets.
	Action  *graph.LogAction
	Outcome Outcome
	Grant   AllowReason

	// The fields below, up to the times, are kept only for requests with an Action.

	// Behind lists who acted through the subject, nearest first: who impersonated it or requested its token, who did
	// so for that one, and so on. A kubelet that requests a pod's token is not listed.
	Behind []api.Link
	// Pod names the pod that the caller's token is bound to, and Node the node. The caller is the impersonator, if there is one.
	Pod    ident.Object
	Node   string
	Origin Origin
	// OriginDropped is set where the subject had too many origins to keep. Pod, Node and Origin are then empty.
	OriginDropped bool
	// Count counts each request once.
	Count int

	// First and Last are when the server received the first and the last request.
	First, Last time.Time
}

// By is whoever impersonated the subject or requested its token, or the zero Subject.
func (u *RequestGroup) By() ident.Subject {
	if len(u.Behind) == 0 {
		return ident.Subject{}
	}
	return u.Behind[0].Subject
}

// HasUnknownGroups reports whether a person made the request, and the log does not say in which groups.
func (u *RequestGroup) HasUnknownGroups() bool {
	return u.Subject.Kind == ident.KindUser && len(u.Groups) == 0 && !strings.HasPrefix(u.Subject.Name, "system:")
}

// Allowed reports whether the authorizer let the request through, whatever came of it.
func (u *RequestGroup) Allowed() bool { return u.Outcome != Denied }

// IsRead reports whether Secrets were handed to the subject, other than to a kubelet for its pods.
func (u *RequestGroup) IsRead() bool { return u.Action == Read && u.Outcome == Succeeded }

// Gives is what the request gives its caller, if it succeeds.
func (u *RequestGroup) Gives() graph.Gain { return gainOf(u.Action) }

// ForSecrets reports whether the request was for Secrets themselves.
func (u *RequestGroup) ForSecrets() bool { return u.Gives() == graph.GivesSecrets }

// RepliesWithSecrets is true of a read, and of a write whose reply can hold values that the writer did not send.
func (u *RequestGroup) RepliesWithSecrets() bool {
	return u.ForSecrets() && u.Request.Verb != "create" && u.Request.Verb != "update"
}

// Secrets is what a request for Secrets covers. A list has the name *, and so has a group whose names were dropped.
func (u *RequestGroup) Secrets() ident.Scope {
	return ident.Scope{Namespace: cmp.Or(u.Request.Namespace, ident.Any), Name: cmp.Or(u.Object, ident.Any)}
}

// NamedPod is the pod that a request for pods was about.
func (u *RequestGroup) NamedPod() ident.Object {
	return ident.Object{Kind: kinds.Pod, Namespace: u.Request.Namespace, Name: u.Object}
}

// NamedAccount is the ServiceAccount that a request for a token was about.
func (u *RequestGroup) NamedAccount() ident.Subject {
	return ident.Account(u.Request.Namespace, u.Object)
}

// Outcome is what came of a request.
type Outcome uint8

// The outcomes.
const (
	// Unanswered is that of an event which was logged before the server had decided. No RequestGroup has it.
	Unanswered Outcome = iota
	// Denied requests were not authorized.
	Denied
	// Failed requests were authorized and then failed, as one for a Secret that does not exist does.
	Failed
	// DryRun requests were authorized and changed nothing.
	DryRun
	Succeeded
)

// AllowReason is what the log gives as the reason for allowing a request. It names one binding, though others may allow it too.
type AllowReason struct {
	Authorizer Authorizer
	// Binding is set for RBAC.
	Binding ident.Object
}

// Authorizer is empty where the log gives no reason, as for system:masters and nodes.
type Authorizer string

// The authorizers that a reason can name.
const (
	RBAC            Authorizer = "RBAC"
	EKSAccessPolicy Authorizer = "EKS access policy"
	GoogleIAM       Authorizer = "Google Cloud IAM"
	AzureRBAC       Authorizer = "Azure RBAC"
	OtherAuthorizer Authorizer = "another authorizer"
)
