package graph

import (
	"slices"

	"secret-audit/internal/ident"
	"secret-audit/internal/inventory"
	"secret-audit/internal/kinds"
	"secret-audit/internal/result"
)

var (
	tokenSecretRoute = &route{name: result.TokenSecret, level: indirect}
	mintTokenRoute   = &route{name: result.TokenSecret, variant: result.MintToken, level: indirect}
	createSecrets    = permissionTo("create", "", "secrets")
	patchSecrets     = createSecrets.withVerbs("patch")
	deleteSecrets    = createSecrets.withVerbs("delete")
)

// useTokenSecrets leads on from every set of Secrets that holds an account's token.
func (b *builder) useTokenSecrets() {
	taking := &use{route: tokenSecretRoute}
	for _, secret := range b.inv.Secrets {
		if secret.TokenOf == "" {
			continue
		}
		account, d := b.accountsIn(secret.ID.Namespace, secret.TokenOf, true), &detail{object: secret.ID}
		for _, scope := range covers(ident.Scope{Namespace: secret.ID.Namespace, Name: secret.ID.Name}) {
			if v := b.scopes[scope]; v != nil {
				v.edges = append(v.edges, edge{to: account, level: indirect, use: taking, detail: d})
			}
		}
	}
}

// mintTokenSecret: the token controller fills a new Secret with the token of whichever account it names.
func (b *builder) mintTokenSecret(h *principal) {
	creates := h.creates(createSecrets, patchSecrets)
	if len(creates) == 0 {
		return
	}
	reads := h.all(readSecrets, answeredWrites)
	for _, r := range h.all(addContainers) {
		if slices.ContainsFunc(b.pods(r.namespace, r.name, asDebugger).edges, func(e edge) bool { return e.level < conditional }) {
			r.name = ""
			reads = append(reads, r)
		}
	}
	type attempt struct {
		create, read *grant
		namespace    string
	}
	made := map[attempt]bool{}
	for p := range pairs(creates, reads) {
		name, ok := narrower(p.a.name, p.b.name)
		key := attempt{p.a.grant, p.b.grant, p.namespace}
		if !ok || made[key] {
			continue
		}
		rights := []right{p.a, p.b}
		// A Secret's type cannot change, so a name that is taken must first be freed.
		if len(inventory.Find(b.inv.Secrets, ident.Object{Kind: kinds.Secret, Namespace: p.namespace, Name: name})) > 0 {
			deletes := h.all(deleteSecrets)
			i := slices.IndexFunc(deletes, func(r right) bool { return r.covers(p.namespace, name) })
			if i < 0 {
				continue
			}
			rights = append(rights, deletes[i])
		}
		made[key] = true
		h.addTogether(mintTokenRoute, rights, b.accountsIn(p.namespace, "", true), nil)
	}
}
