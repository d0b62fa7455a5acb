package rbac

import (
	_ "embed"
	"sync"

	"github.com/go-json-experiment/json"

	"secret-audit/internal/ident"
	"secret-audit/internal/inventory"
)

// Written by hack/dump-bootstrap.
//
//go:embed bootstrap.json
var bootstrapJSON []byte

// Policy is the roles and bindings that an API server creates for itself.
type Policy struct {
	// Default is what the newest server that was dumped has with its default feature gates.
	Default inventory.Inventory `json:"default"`
	// Others holds what differs with every gate on, much of which later versions have by default, and in older versions.
	Others []inventory.Inventory `json:"others"`
}

// bootstrapPolicy is the Policy, indexed. Its roles have the rules of every version together.
type bootstrapPolicy struct {
	Policy
	roles  Roles
	grants map[bootstrapGrant]bool
}

type bootstrapGrant struct {
	binding, role ident.Object
	subject       ident.Subject
}

var bootstrap = sync.OnceValue(func() *bootstrapPolicy {
	p := &bootstrapPolicy{roles: Roles{}, grants: map[bootstrapGrant]bool{}}
	if err := json.Unmarshal(bootstrapJSON, &p.Policy); err != nil {
		panic("rbac: the embedded bootstrap policy: " + err.Error())
	}
	for _, inv := range append([]inventory.Inventory{p.Default}, p.Others...) {
		for i := range inv.Roles {
			p.roles.add(inv.Roles[i].ID, ownRules(&inv.Roles[i]))
		}
		for _, b := range inv.Bindings {
			for _, subject := range b.Subjects {
				identity, _ := b.Identity(subject)
				p.grants[bootstrapGrant{b.ID, b.Role, identity}] = true
			}
		}
	}
	return p
})

// IsBootstrapRole reports whether the bootstrap policy has a role of that name.
func IsBootstrapRole(role ident.Object) bool { return bootstrap().roles[role] != nil }

// IsBootstrapRight reports whether a role is born with a right, which otherwise someone has added to it.
func IsBootstrapRight(role ident.Object, request Request) bool {
	original := bootstrap().roles[role]
	return original != nil && original.Allows(request)
}

// IsBootstrapGrant reports whether the bootstrap policy gives the subject that binding.
func IsBootstrapGrant(b *inventory.Binding, subject ident.Subject) bool {
	return bootstrap().grants[bootstrapGrant{b.ID, b.Role, subject}]
}

// AssumedBindings lists the bootstrap bindings that fill in for those which the input cannot show.
func AssumedBindings(inv *inventory.Inventory) []*inventory.Binding {
	var assumed []*inventory.Binding
	defaults := bootstrap().Default.Bindings
	for i := range defaults {
		if id := defaults[i].ID; len(inventory.Find(inv.Bindings, id)) == 0 && !inv.Listed(id.Kind, id.Namespace) {
			assumed = append(assumed, &defaults[i])
		}
	}
	return assumed
}

func assumedRoles(inv *inventory.Inventory) []*inventory.Role {
	var assumed []*inventory.Role
	defaults := bootstrap().Default.Roles
	for i := range defaults {
		if id := defaults[i].ID; len(inventory.Find(inv.Roles, id)) == 0 && !inv.Listed(id.Kind, id.Namespace) {
			assumed = append(assumed, &defaults[i])
		}
	}
	return assumed
}
