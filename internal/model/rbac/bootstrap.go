package rbac

import (
	_ "embed"
	"slices"
	"sync"

	"github.com/go-json-experiment/json"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/inventory"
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

// bootstrapPolicy is the Policy, indexed.
type bootstrapPolicy struct {
	Policy
	// roles holds each dump's, by its minor version.
	roles    map[uint]Roles
	newest   uint
	grants   map[bootstrapGrant]bool
	subjects map[ident.Subject]bool
}

type bootstrapGrant struct {
	binding, role ident.Object
	subject       ident.Subject
}

var bootstrap = sync.OnceValue(func() *bootstrapPolicy {
	p := &bootstrapPolicy{roles: map[uint]Roles{}, grants: map[bootstrapGrant]bool{}, subjects: map[ident.Subject]bool{}}
	if err := json.Unmarshal(bootstrapJSON, &p.Policy); err != nil {
		panic("rbac: the embedded bootstrap policy: " + err.Error())
	}
	for _, inv := range append([]inventory.Inventory{p.Default}, p.Others...) {
		minor := inv.Minor("")
		p.newest = max(p.newest, minor)
		if p.roles[minor] == nil {
			p.roles[minor] = Roles{}
		}
		for i := range inv.Roles {
			p.roles[minor].add(inv.Roles[i].ID, ownRules(&inv.Roles[i]))
		}
		for _, b := range inv.Bindings {
			for _, subject := range b.Subjects {
				identity, _ := b.Identity(subject)
				p.grants[bootstrapGrant{b.ID, b.Role, identity}] = true
				p.subjects[identity] = true
			}
		}
	}
	return p
})

// IsBootstrapRole reports whether the bootstrap policy of any version has a role of that name.
func IsBootstrapRole(role ident.Object) bool { return len(originals(role, 0)) > 0 }

// originals lists the forms that a role may be born with on a server of a minor version, which is 0 if unknown.
// A right that Kubernetes took from a role before that version has been put back by someone.
func originals(role ident.Object, minor uint) []*Role {
	var forms []*Role
	policy := bootstrap()
	for dumped, roles := range policy.roles {
		if roles[role] != nil && dumped >= min(minor, policy.newest) {
			forms = append(forms, roles[role])
		}
	}
	return forms
}

// BornWith reports whether the bootstrap policy gives the role a right, which otherwise someone has added to it.
func (r *Role) BornWith(request Request) bool {
	return slices.ContainsFunc(r.originals, func(original *Role) bool { return original.Allows(request) })
}

// IsBootstrapGrant reports whether the bootstrap policy gives the subject that binding.
func IsBootstrapGrant(b *inventory.Binding, subject ident.Subject) bool {
	return bootstrap().grants[bootstrapGrant{b.ID, b.Role, subject}]
}

// IsBootstrapSubject reports whether the bootstrap policy names the subject in any binding.
func IsBootstrapSubject(subject ident.Subject) bool { return bootstrap().subjects[subject] }

// AssumedBindings lists the bootstrap bindings that fill in for those which the input cannot show.
func AssumedBindings(inv *inventory.Inventory) []*inventory.Binding {
	return inventory.Assumed(inv, inv.Bindings, bootstrap().Default.Bindings)
}
