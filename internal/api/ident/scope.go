package ident

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Any stands for every namespace or every name in a Scope.
const Any = "*"

// Scope is a set of Secrets: one, a namespace's, one name in every namespace, or all.
type Scope struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
}

// Everything is every Secret of the cluster.
var Everything = Scope{Namespace: Any, Name: Any}

// EveryIn is every Secret of a namespace.
func EveryIn(namespace string) Scope { return Scope{Namespace: namespace, Name: Any} }

// ParseScope reads NS/NAME, or NAME in the given namespace. As in kubectl,
// secret/NS/NAME and secret/NAME are not special: "secret" is a valid namespace.
func ParseScope(text, namespace string) (Scope, error) {
	scope := Scope{Namespace: namespace, Name: text}
	if ns, name, found := strings.Cut(text, "/"); found {
		scope = Scope{Namespace: ns, Name: name}
	}
	if scope.Namespace == "" || scope.Name == "" || strings.Contains(scope.Name, "/") {
		return Scope{}, fmt.Errorf("%q is not a Secret: write NAMESPACE/NAME", text)
	}
	return scope, nil
}

func (s Scope) String() string { return s.Namespace + "/" + s.Name }

// Object is the Secret that a scope names.
func (s Scope) Object() Object { return Object{Kind: "Secret", Namespace: s.Namespace, Name: s.Name} }

// Pattern is the scope as the settings name it: without Kustomize's hash, which changes with the content.
func (s Scope) Pattern() string { return s.Namespace + "/" + StableName(s.Name) }

// IsOne reports whether the scope is a single Secret.
func (s Scope) IsOne() bool { return s.Namespace != Any && s.Name != Any }

// Others is the name that stands for the Secrets of a namespace which the input does not name. It is used only where
// an admission policy closes some Secrets of a namespace, so that no wildcard can stand for the rest. No Secret can have it.
const Others = "(any other)"

// Phrase names the scope in a sentence.
func (s Scope) Phrase() string {
	switch {
	case s == Everything:
		return "every Secret in the cluster"
	case s.Name == Any:
		return "every Secret in " + s.Namespace
	case s.Name == Others:
		return "any unguarded Secret in " + s.Namespace
	case s.Namespace == Any:
		return "Secret " + s.Name + " in every namespace"
	}
	return "Secret " + s.String()
}

// Covers reports whether every Secret of t is in s.
func (s Scope) Covers(t Scope) bool {
	return (s.Namespace == Any || s.Namespace == t.Namespace) && (s.Name == Any || s.Name == t.Name)
}

// Overlaps reports whether some Secret is in both.
func (s Scope) Overlaps(t Scope) bool { return s.Within(t) == t.Within(s) }

// Within is the part of the scope that lies in another, which it overlaps.
func (s Scope) Within(t Scope) Scope {
	if s.Namespace == Any {
		s.Namespace = t.Namespace
	}
	if s.Name == Any {
		s.Name = t.Name
	}
	return s
}

// Compare orders scopes by namespace and name, the wider first.
func (s Scope) Compare(t Scope) int {
	if s.Namespace != t.Namespace {
		return compareWide(s.Namespace, t.Namespace)
	}
	return compareWide(s.Name, t.Name)
}

func compareWide(a, b string) int {
	switch {
	case a == b:
		return 0
	case a == Any:
		return -1
	case b == Any:
		return 1
	}
	return cmp.Compare(a, b)
}

// Patterns stand for Secrets. Each is NAMESPACE/NAME, in which * stands for any run of characters.
type Patterns []string

// Cover reports whether one of the patterns has every Secret of a scope. A name fits without Kustomize's hash too.
func (p Patterns) Cover(scope Scope) bool {
	return slices.ContainsFunc(p, func(pattern string) bool {
		namespace, name, _ := strings.Cut(pattern, "/")
		return Glob(namespace, scope.Namespace) && (Glob(name, scope.Name) || Glob(name, StableName(scope.Name)))
	})
}
