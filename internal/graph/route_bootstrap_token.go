package graph

import (
	"slices"
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
)

// A bootstrap token is a Secret of kube-system. Whoever has it is in system:bootstrappers, and in the groups below that which it names.

const bootstrapNamespace = "kube-system"

var (
	bootstrapTokenRoute = &route{name: api.TokenSecret, variant: api.BootstrapToken, level: conditional}
	acceptsTokens       = when(api.AcceptsBootstrapTokens)
	tokenHasGroup       = when(api.TokenHasGroup)
)

func isBootstrapGroup(s ident.Subject) bool {
	return s == ident.Bootstrappers || s.Kind == ident.KindGroup && strings.HasPrefix(s.Name, ident.Bootstrappers.Name+":")
}

// bootstrapGroups leads to the groups of a token that exists.
func (b *builder) bootstrapGroups(secret *inventory.DataObject) *vertex {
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

// createBootstrapToken: whoever writes one, new or over an old one, chooses the token and the groups, and so needs to read nothing.
func (b *builder) createBootstrapToken(who *principal) {
	creates := slices.DeleteFunc(who.own(createSecrets), func(r right) bool { return !r.covers(bootstrapNamespace, "") })
	rewrites := slices.DeleteFunc(who.own(patchSecrets, updateSecrets), func(r right) bool { return !b.coversBootstrapToken(r) })
	for _, r := range slices.Concat(creates, rewrites) {
		if groups := b.everyone("bootstrappers", isBootstrapGroup); len(groups.edges) > 0 {
			r.namespace = bootstrapNamespace
			who.add(bootstrapTokenRoute, r, groups, acceptsTokens)
		}
	}
}

// coversBootstrapToken goes by the Secret's type, which cannot change, and not by whether it signs in today.
func (b *builder) coversBootstrapToken(r right) bool {
	if !r.covers(bootstrapNamespace, r.name) {
		return false
	}
	for i := range b.inv.Secrets {
		secret := &b.inv.Secrets[i]
		if secret.Type == kinds.BootstrapTokenType && secret.ID.Namespace == bootstrapNamespace && !secret.Immutable && r.covers(bootstrapNamespace, secret.ID.Name) {
			return true
		}
	}
	return false
}
