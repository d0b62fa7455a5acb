package graph

import (
	"cmp"
	"maps"
	"slices"

	"secret-audit/internal/api/ident"
)

type hubKey struct{ kind, namespace, name string }

// hub returns a shared vertex, which fill gives its edges on first use.
func (b *builder) hub(key hubKey, fill func(v *vertex)) *vertex {
	v := b.hubs[key]
	if v == nil {
		v = b.newVertex()
		b.hubs[key] = v
		b.pack.fill(v, func() { fill(v) })
	}
	return v
}

// secrets is the vertex of some Secrets. An empty namespace or name means all.
func (b *builder) secrets(namespace, name string) *vertex {
	scope := ident.Scope{Namespace: cmp.Or(namespace, ident.Any), Name: cmp.Or(name, ident.Any)}
	v := b.scopes[scope]
	if v == nil {
		v = b.newVertex()
		v.secrets = b.slabs.scopes.Add(scope)
		b.scopes[scope] = v
	}
	return v
}

// sharedCondition is whenAbout for a condition that many namespaces have.
func (b *builder) sharedCondition(phrase string, about ident.Object) *detail {
	return b.conditions.Of(condition{phrase, about}, func() *detail { return whenAbout(phrase, about) })
}

// linkAccount adds the edge to an account whose token one gets.
func (b *builder) linkAccount(v *vertex, who *principal) {
	var d *detail
	if b.isMissing(who) {
		d = whenAbout("{object} is created", who.subject.Object())
	}
	v.link(who.vertex, d)
}

// accountsIn leads to the accounts of a namespace and a name, either of which may be empty for all.
// A token needs an account that exists, and impersonation does not.
func (b *builder) accountsIn(namespace, name string, mustExist bool) *vertex {
	kind := "any account"
	if mustExist {
		kind = "existing account"
	}
	return b.hub(hubKey{kind, namespace, name}, func(v *vertex) {
		link := func(account *principal) {
			if mustExist {
				b.linkAccount(v, account)
			} else {
				v.link(account.vertex, nil)
			}
		}
		switch {
		case namespace == "":
			for _, ns := range slices.Sorted(maps.Keys(b.accounts)) {
				// Where no binding names the account, nothing in files says that it exists.
				if name == "" || !mustExist || b.principals[ident.Account(ns, name)] != nil {
					v.link(b.accountsIn(ns, name, mustExist), nil)
				}
			}
		case name != "":
			link(b.identity(ident.Account(namespace, name)))
		default:
			for _, account := range b.accounts[namespace] {
				link(account)
			}
			if len(b.accounts[namespace]) == 0 {
				link(b.identity(ident.Account(namespace, "default")))
			}
		}
	})
}

// contents leads to what a new pod in a namespace can be given: any Secret and any account.
func (b *builder) contents(namespace string) *vertex {
	return b.hub(hubKey{"contents", namespace, ""}, func(v *vertex) {
		v.link(b.secrets(namespace, ""), nil)
		v.link(b.accountsIn(namespace, "", true), nil)
	})
}

// everyone leads to each identity that passes the test.
func (b *builder) everyone(kind string, test func(ident.Subject) bool) *vertex {
	return b.hub(hubKey{kind: kind}, func(v *vertex) {
		for _, who := range b.identities {
			if test(*who.subject) {
				v.link(b.nameOf(who).vertex, nil)
			}
		}
	})
}

func (b *builder) allNodes() *vertex {
	return b.everyone("nodes", func(s ident.Subject) bool { return s.Kind == ident.KindNode })
}
