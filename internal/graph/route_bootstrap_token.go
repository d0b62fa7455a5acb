package graph

import (
	"slices"
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
)

const bootstrapNamespace = "kube-system"

// A bootstrap token is a Secret of kube-system. Whoever has it is in `system:bootstrappers`, and in the groups that it names.
// Whoever writes such a token chooses its value and its groups, and so needs to read nothing. That works if the API server
// accepts bootstrap tokens.
var bootstrapToken = &Route{
	Name:      api.TokenSecret,
	Level:     conditional,
	Phrases:   Phrases{Action: "writes a bootstrap token in kube-system", Becomes: "acts as"},
	RoleEdges: addBootstrapTokenEdges,
}

var (
	acceptsTokens = when("the API server accepts bootstrap tokens")
	tokenHasGroup = when("the token names that group in auth-extra-groups")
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

func addBootstrapTokenEdges(b *builder, route *Route, who *principal) {
	creates := slices.DeleteFunc(who.own(secretWriter.create), func(r right) bool { return !r.covers(bootstrapNamespace, "") })
	rewrites := slices.DeleteFunc(who.own(secretWriter.patch, updateSecrets), func(r right) bool { return !b.coversBootstrapToken(r) })
	for _, r := range slices.Concat(creates, rewrites) {
		if groups := b.everyone("bootstrappers", isBootstrapGroup); len(groups.edges) > 0 {
			r.namespace = bootstrapNamespace
			who.add(route, r, groups, acceptsTokens)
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
