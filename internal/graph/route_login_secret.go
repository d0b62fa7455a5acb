package graph

import (
	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
)

// Whoever reads the Secret that an add-on's own login rests on, by whatever route, can sign in to the add-on.
var loginSecret = &Route{
	Name:      api.Operator,
	Level:     indirect,
	Phrases:   Phrases{Action: "signs in with {object}", Reads: "has the operator read", Becomes: "acts as", ThroughAddon: addonOutcome},
	EdgesLast: addLoginSecretEdges,
}

func addLoginSecretEdges(b *builder, route *Route) {
	signingIn := &use{route: route}
	for _, login := range b.addons.LoginSecrets(b.namespaces) {
		to := b.given(login.RouteTarget)
		if to == nil {
			continue
		}
		d := addonDetail(route, login.Through, login.Secret.Object(), login.Condition)
		for _, v := range b.covering(login.Secret) {
			if *v.secrets != ident.Everything {
				v.edges = append(v.edges, edge{to: to, level: max(indirect, d.level()), use: signingIn, detail: d})
			}
		}
	}
}
