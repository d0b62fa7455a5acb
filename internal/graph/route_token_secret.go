package graph

import (
	"maps"
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/admission"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
)

// Whoever reads a Secret that holds a token acts as the token's identity. A bootstrap token's further groups are among its
// values, so a live run has them as conditional unless it reads values.
//
// To close it, delete long-lived tokens or make them immutable, and keep `create` apart from reading.
var useTokenSecret = &Route{
	Name:      api.TokenSecret,
	Level:     indirect,
	Phrases:   Phrases{Action: "uses the token in {object}", Becomes: "acts as"},
	EdgesLast: addTokenUses,
}

// The token controller fills a new Secret with the token of whichever ServiceAccount it names. So `create` on secrets, with a
// way to read the new one, gives every ServiceAccount of the namespace. A Secret's type cannot change, so a subject that may read
// only one name needs that name to be free, or the right to delete the Secret that has it.
var mintTokenSecret = &Route{
	Name:          api.TokenSecret,
	Level:         indirect,
	Request:       always(admission.CreateTokenSecret),
	Phrases:       Phrases{Action: "creates a token Secret {where} and reads it", Becomes: "acts as"},
	IdentityEdges: addTokenMinting,
}

// Once a token Secret names another ServiceAccount and has lost its token, the controller issues that account's. That takes `patch`,
// or `update` with a way to read it, on a token Secret that is not immutable. A live run that reads no values cannot always tell
// whether it is, and the step is then conditional.
var repointTokenSecret = &Route{
	Name:          api.TokenSecret,
	Level:         indirect,
	Request:       always(admission.RepointTokenSecret),
	Phrases:       Phrases{Action: "points {object} at another ServiceAccount and reads its new token", Becomes: "acts as"},
	IdentityEdges: addTokenRepointing,
}

var (
	secretWriter  = writing(permissionTo("create", "", "secrets"))
	updateSecrets = permissionTo("update", "", "secrets")
	deleteSecrets = permissionTo("delete", "", "secrets")
)

// addTokenUses leads on from every set of Secrets that holds a token.
func addTokenUses(b *builder, route *Route) {
	taking := &use{route: route}
	for i := range b.inv.Secrets {
		secret := &b.inv.Secrets[i]
		var to *vertex
		switch {
		case secret.TokenOf != "":
			to = b.accountsIn(secret.ID.Namespace, secret.TokenOf, true)
		case secret.Bootstrap != nil:
			to = b.bootstrapGroups(secret)
		default:
			continue
		}
		d := &detail{object: secret.ID}
		for _, v := range b.covering(secret.Scope()) {
			v.edges = append(v.edges, edge{to: to, level: indirect, use: taking, detail: d})
		}
	}
}

func addTokenMinting(b *builder, route *Route, who *principal) {
	creates := who.creates(secretWriter)
	if len(creates) == 0 {
		return
	}
	type attempt struct {
		create, read *grant
		namespace    string
		sure         bool
	}
	made := map[attempt]bool{}
	for p := range pairs(creates, b.waysToRead(who)) {
		name, meets := narrower(p.a.name, p.b.name)
		if !meets {
			continue
		}
		freeing, d, ok := b.freeName(who, ident.Object{Kind: kinds.Secret, Namespace: p.namespace, Name: name})
		key := attempt{p.a.grant, p.b.grant, p.namespace, d == nil}
		if ok && !made[key] {
			made[key] = true
			who.addTogether(route, append([]right{p.a, p.b}, freeing...), b.accountsIn(p.namespace, "", true), d)
		}
	}
}

// waysToRead lists the rights by which a principal reads a Secret that is not there yet.
func (b *builder) waysToRead(who *principal) []right {
	reads := who.all(readSecrets, answeredWrites)
	for _, r := range who.all(addContainers) {
		if b.pods(r.namespace, r.name, asDebugger).hasSureEdge() {
			r.name = ""
			reads = append(reads, r)
		}
	}
	return reads
}

// freeName tells whether a new Secret can have a name, and with what further right or on what condition.
// A Secret's type cannot change, so a name that is taken must first be freed.
func (b *builder) freeName(who *principal, secret ident.Object) (with []right, d *detail, ok bool) {
	taken := secret.Name != "" && len(inventory.Find(b.inv.Secrets, secret)) > 0
	// Files seldom hold a cluster's Secrets, and there a name is taken to be free. A cluster can be asked.
	unknown := secret.Name != "" && secret.Namespace != "" && b.inv.Unseen(kinds.Secret, secret.Namespace)
	if !taken && !unknown {
		return nil, nil, true
	}
	if unknown {
		b.assumedFree[secret.Namespace] = true
	}
	for _, r := range who.all(deleteSecrets) {
		if r.covers(secret.Namespace, secret.Name) {
			return []right{r}, nil, true
		}
	}
	return nil, whenAbout("{object} does not exist yet", secret), !taken
}

// NamesAssumedFree lists the namespaces whose Secrets were not listed, and in which a route turns on whether a Secret exists.
func (g *Graph) NamesAssumedFree() []string { return slices.Sorted(maps.Keys(g.assumedFree)) }

// addTokenRepointing pairs an update with a read. A patch reads the result by itself.
func addTokenRepointing(b *builder, route *Route, who *principal) {
	if len(b.tokenSecrets) == 0 {
		return
	}
	repoint := func(namespace, name string, rights ...right) {
		if v := b.repointable(namespace, name); len(v.edges) > 0 {
			who.addTogether(route, rights, v, nil)
		}
	}
	patches := who.all(secretWriter.patch)
	for _, r := range patches {
		repoint(r.namespace, r.name, r)
	}
	updates := slices.DeleteFunc(who.all(updateSecrets), func(u right) bool {
		return slices.ContainsFunc(patches, func(p right) bool { return p.grant == u.grant && p.covers(u.namespace, u.name) })
	})
	for p := range pairs(updates, who.all(readSecrets, answeredWrites)) {
		if name, meets := narrower(p.a.name, p.b.name); meets {
			repoint(p.namespace, name, p.a, p.b)
		}
	}
}

// repointable leads to the accounts of the namespaces that hold such a token Secret. Either may be empty for all.
func (b *builder) repointable(namespace, name string) *vertex {
	return b.hub(hubKey{"token Secrets", namespace, name}, func(v *vertex) {
		namespaces := []string{namespace}
		if namespace == "" {
			namespaces = slices.Sorted(maps.Keys(b.tokenSecrets))
		}
		for _, ns := range namespaces {
			i := slices.IndexFunc(b.tokenSecrets[ns], func(s *inventory.DataObject) bool { return name == "" || s.ID.Name == name })
			if i < 0 {
				continue
			}
			secret := b.tokenSecrets[ns][i]
			d := &detail{object: secret.ID}
			if secret.MayBeImmutable {
				d.condition = &condition{"{object} is not immutable", secret.ID}
			}
			v.link(b.accountsIn(ns, "", true), d)
		}
	})
}

// indexTokenSecrets lists, by namespace, the token Secrets whose data can be changed, and then those that may be immutable.
func indexTokenSecrets(inv *inventory.Inventory) map[string][]*inventory.DataObject {
	index := map[string][]*inventory.DataObject{}
	for _, doubtful := range []bool{false, true} {
		for i := range inv.Secrets {
			secret := &inv.Secrets[i]
			if secret.Type == kinds.AccountTokenType && !secret.Immutable && secret.MayBeImmutable == doubtful {
				index[secret.ID.Namespace] = append(index[secret.ID.Namespace], secret)
			}
		}
	}
	return index
}
