package ident

import (
	"fmt"
	"strings"

	"secret-audit/internal/util/redact"
)

// The kinds of Subject.
const (
	KindUser    = "User"
	KindGroup   = "Group"
	KindAccount = "ServiceAccount"
	KindNode    = "Node"
)

const (
	accountPrefix = "system:serviceaccount:"
	nodePrefix    = "system:node:"
)

// Identities that the API server itself gives a meaning.
var (
	Anonymous       = Subject{Kind: KindUser, Name: "system:anonymous"}
	Unauthenticated = Group("system:unauthenticated")
	Authenticated   = Group("system:authenticated")
	AllAccounts     = Group("system:serviceaccounts")
	Masters         = Group("system:masters")
	Bootstrappers   = Group("system:bootstrappers")
	AllNodes        = Group("system:nodes")
)

// AnyNode is the node of the pods that have none yet.
var AnyNode = Node(Any)

// Subject is someone who makes requests, or a group of them.
type Subject struct {
	// Kind is User, Group, ServiceAccount or Node. Only a ServiceAccount has a Namespace.
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
}

// Account is the ServiceAccount namespace/name.
func Account(namespace, name string) Subject {
	return Subject{Kind: KindAccount, Namespace: namespace, Name: name}
}

// Group is the group of that name.
func Group(name string) Subject { return Subject{Kind: KindGroup, Name: name} }

// Node is the identity of that node's kubelet.
func Node(name string) Subject { return Subject{Kind: KindNode, Name: name} }

// User is whoever authenticates under that name, which may be an account's or a node's.
func User(name string) Subject {
	if rest, ok := strings.CutPrefix(name, accountPrefix); ok {
		if parts := strings.Split(rest, ":"); len(parts) == 2 && parts[0] != "" && parts[1] != "" {
			return Account(parts[0], parts[1])
		}
	}
	if node, ok := strings.CutPrefix(name, nodePrefix); ok && node != "" {
		return Node(node)
	}
	return Subject{Kind: KindUser, Name: name}
}

// ParseSubject reads user:NAME, group:NAME, sa:NS/NAME, node:NAME or system:serviceaccount:NS:NAME.
func ParseSubject(text string) (Subject, error) {
	kind, name, _ := strings.Cut(text, ":")
	if name != "" {
		switch strings.ToLower(kind) {
		case "user":
			return User(name), nil
		case "group":
			return Group(name), nil
		case "node":
			return Node(name), nil
		case "sa", "serviceaccount":
			if ns, account, _ := strings.Cut(name, "/"); ns != "" && account != "" {
				return Account(ns, account), nil
			}
		case "system":
			if s := User(text); s.Kind != KindUser {
				return s, nil
			}
		}
	}
	return Subject{}, fmt.Errorf(
		"%q is not a subject: write user:NAME, group:NAME, sa:NAMESPACE/NAME or node:NAME",
		redact.Name(text, redact.Withheld),
	)
}

// String is the form that ParseSubject reads.
func (s Subject) String() string {
	if s.Kind == KindAccount {
		return "sa:" + s.Namespace + "/" + s.Name
	}
	return strings.ToLower(s.Kind) + ":" + s.Name
}

// Object is the ServiceAccount that a subject of that kind is.
func (s Subject) Object() Object {
	return Object{Kind: KindAccount, Namespace: s.Namespace, Name: s.Name}
}

// Username is the name that the API server knows the subject by. A group has none.
func (s Subject) Username() string {
	switch s.Kind {
	case KindAccount:
		return accountPrefix + s.Namespace + ":" + s.Name
	case KindNode:
		return nodePrefix + s.Name
	case KindGroup:
		return ""
	}
	return s.Name
}

// Parent is the narrowest group that the API server always puts the subject in.
// Its own Parent is the next wider one.
func (s Subject) Parent() (Subject, bool) {
	switch {
	case s == Authenticated, s == Unauthenticated:
		return Subject{}, false
	case s == Anonymous:
		return Unauthenticated, true
	case s.Kind == KindAccount:
		return Group(AllAccounts.Name + ":" + s.Namespace), true
	case s.Kind == KindNode:
		return AllNodes, true
	case s.Kind == KindGroup && strings.HasPrefix(s.Name, AllAccounts.Name+":"):
		return AllAccounts, true
	}
	return Authenticated, true
}

// ImpliedGroups lists the chain of Parents, narrowest first.
func (s Subject) ImpliedGroups() []Subject {
	var groups []Subject
	for group, ok := s.Parent(); ok; group, ok = group.Parent() {
		groups = append(groups, group)
	}
	return groups
}

// IsEveryone reports whether the subject stands for anyone at all, or for every user or ServiceAccount.
func (s Subject) IsEveryone() bool {
	return s == Anonymous || s == Unauthenticated || s == Authenticated || s == AllAccounts
}

// Compare orders subjects by kind, namespace and name.
func (s Subject) Compare(t Subject) int {
	if s.Kind != t.Kind {
		return strings.Compare(s.Kind, t.Kind)
	}
	if s.Namespace != t.Namespace {
		return strings.Compare(s.Namespace, t.Namespace)
	}
	return strings.Compare(s.Name, t.Name)
}
