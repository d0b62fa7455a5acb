package graph

import (
	"cmp"
	"slices"
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/rbac"
	"secret-audit/internal/util/shell"
)

// addChecks gives each right of a step the command that confirms it.
func addChecks(s *api.Step) {
	s.Check = checkCommand(s.Actor, &s.Right)
	for i := range s.With {
		s.With[i].Check = checkCommand(s.Actor, &s.With[i])
	}
}

// checkCommand is the command that asks the server about a right.
func checkCommand(actor ident.Subject, r *api.Right) string {
	if !r.Checkable(actor) {
		return ""
	}
	words := slices.Concat([]string{"kubectl", "auth", "can-i"}, canIArguments(RequestOf(r)), impersonationFlags(r.Holder(actor), r.Group))
	return shell.Command(words...)
}

func canIArguments(request rbac.Request) []string {
	resource, sub, _ := strings.Cut(request.Resource, "/")
	target := rbac.Request{Group: request.Group, Resource: resource}.Qualified()
	if request.Name != "" {
		target += "/" + request.Name
	}
	words := []string{request.Verb, target}
	// kubectl cannot name the group of a resource that no server serves.
	if request.Group == "authentication.k8s.io" || resource == "signers" {
		words = []string{"--list"}
	} else if request.Namespace == "" {
		words = append(words, "-A")
	}
	if sub != "" {
		words = append(words, "--subresource="+sub)
	}
	if request.Namespace != "" {
		words = append(words, "-n", request.Namespace)
	}
	return words
}

// impersonationFlags is the flags that impersonate an actor which has a right through a group, or else by itself.
func impersonationFlags(actor ident.Subject, group string) []string {
	words := []string{"--as=" + cmp.Or(actor.Username(), "any-member")}
	switch {
	case group != "" && (actor.Kind == ident.KindGroup || !slices.Contains(actor.ImpliedGroups(), ident.Group(group))):
		words = append(words, "--as-group="+group)
	case actor.Kind == ident.KindGroup:
		words = append(words, "--as-group="+actor.Name)
	case actor.Kind == ident.KindNode:
		words = append(words, "--as-group="+ident.AllNodes.Name)
	}
	return words
}
