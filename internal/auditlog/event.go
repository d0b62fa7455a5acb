package auditlog

import (
	"net/netip"
	"slices"
	"strings"
	"time"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/rbac"
)

// Event is one stage of one request, whatever shape the log had.
type Event struct {
	// ID is the same for all the stages of a request.
	ID string
	// Received is when the request began, and is zero where the log does not say. Logged is when it reached this stage.
	Received, Logged time.Time
	Caller           User
	// Impersonated has no name unless the caller acted as someone else.
	Impersonated User
	// Request has the object's name, even for a create. It has no resource where the request was for a path, such as /healthz.
	Request rbac.Request
	Outcome Outcome
	Grant   AllowReason
	// IssuedToken is the id, and no part, of the token that the request was given.
	IssuedToken string
	Origin      Origin
	// Cluster is set by the platforms that name it.
	Cluster string
}

// Origin is where a request came from. Each field is empty where the log does not say.
type Origin struct {
	// Address is that of the connection. Forwarded is the one that a proxy, or the client itself, says that it acts for.
	Address, Forwarded netip.Addr
	// Client is the product of the user agent. The caller chose it, so it is shown only through package redact.
	Client string
	// TokenSecret names the Secret, in the caller's namespace, that holds the legacy token which it came with.
	TokenSecret string
}

// User is an identity as the API server authenticated it.
type User struct {
	Name string
	UID  string
	// Groups are sorted.
	Groups []string
	// Extras are the keys of its further attributes.
	Extras []string
	// Token is the id of the ServiceAccount token that it came with. Pod and Node are what that is bound to.
	Token, Pod, Node string
	Principal        Principal
}

// acting is the identity that the request was authorized as.
func (e *Event) acting() *User {
	if e.Impersonated.Name != "" {
		return &e.Impersonated
	}
	return &e.Caller
}

func (e *Event) began() time.Time {
	if e.Received.IsZero() {
		return e.Logged
	}
	return e.Received
}

// impersonations lists what the API server asked its authorizer before it let a caller act as u. It logs none of them.
func (u *User) impersonations() []rbac.Request {
	const verb, authentication = "impersonate", "authentication.k8s.io"
	subject := ident.User(u.Name)
	requests := []rbac.Request{{Verb: verb, Resource: "users", Name: u.Name}}
	if subject.Kind == ident.KindAccount {
		requests[0] = rbac.Request{Verb: verb, Resource: "serviceaccounts", Namespace: subject.Namespace, Name: subject.Name}
	}
	for _, group := range u.Groups {
		if !implies(subject, group) {
			requests = append(requests, rbac.Request{Verb: verb, Resource: "groups", Name: group})
		}
	}
	if u.UID != "" {
		requests = append(requests, rbac.Request{Verb: verb, Group: authentication, Resource: "uids", Name: u.UID})
	}
	for _, key := range u.Extras {
		requests = append(requests, rbac.Request{Verb: verb, Group: authentication, Resource: extrasPrefix + key})
	}
	return requests
}

const extrasPrefix = "userextras/"

// implies reports whether the API server puts a subject in a group by itself. It does not so for a node.
func implies(subject ident.Subject, group string) bool {
	return ident.Group(group) != ident.AllNodes && slices.Contains(subject.ImpliedGroups(), ident.Group(group))
}

// groupList is a list of groups in a form that can be a map's key.
type groupList string

func listOf(groups []string) groupList { return groupList(strings.Join(groups, "\x00")) }

func (l groupList) names() []string {
	if l == "" {
		return nil
	}
	return strings.Split(string(l), "\x00")
}
