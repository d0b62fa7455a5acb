package graph

import (
	"slices"
	"strings"

	"secret-audit/internal/ident"
	"secret-audit/internal/inventory"
	"secret-audit/internal/result"
)

// A bootstrap token is a Secret of kube-system. Whoever has it is in system:bootstrappers, and in the groups below that which it names.

var (
	bootstrapTokenRoute = &route{name: result.TokenSecret, variant: result.BootstrapToken, level: conditional}
	acceptsTokens       = when(result.AcceptsBootstrapTokens)
	tokenHasGroup       = when(result.TokenHasGroup)
)

func isBootstrapGroup(s ident.Subject) bool {
	return s == ident.Bootstrappers || s.Kind == ident.KindGroup && strings.HasPrefix(s.Name, ident.Bootstrappers.Name+":")
}

// bootstrapGroups leads to the groups of a token that exists.
func (b *builder) bootstrapGroups(secret *inventory.Store) *vertex {
	v := b.newVertex()
	for _, e := range b.everyone("bootstrappers", isBootstrapGroup).edges {
		switch group := *e.to.subject; {
		case group == ident.Bootstrappers, slices.Contains(secret.Bootstrap.Groups, group.Name):
			v.link(e.to, nil)
		case secret.Bootstrap.GroupsUnknown:
			v.link(e.to, tokenHasGroup)
		}
	}
	return v
}

// createBootstrapToken: its writer chooses the token and the groups, and so needs to read nothing.
func (b *builder) createBootstrapToken(h *principal) {
	for _, r := range h.own(createSecrets) {
		if !r.covers("kube-system", "") {
			continue
		}
		if groups := b.everyone("bootstrappers", isBootstrapGroup); len(groups.edges) > 0 {
			r.namespace = "kube-system"
			h.add(bootstrapTokenRoute, r, groups, acceptsTokens)
		}
	}
}
