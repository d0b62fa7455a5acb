package inventory

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/util/version"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/util/lists"
)

// Minor is the minor version that the server behaves as or, where no server was asked, that of a fallback. It is 0 if unknown.
func (inv *Inventory) Minor(fallback string) uint {
	v, err := version.ParseGeneric(cmp.Or(inv.EmulatedVersion, inv.Version, fallback))
	if err != nil {
		return 0
	}
	return v.Minor()
}

// NamespaceNames lists every namespace that the input holds or puts an object in.
func (inv *Inventory) NamespaceNames() []string {
	var names []string
	for _, ns := range inv.Namespaces {
		names = append(names, ns.ID.Name)
	}
	for e := range inv.Entries() {
		if ns := e.ID.Namespace; ns != "" && (len(names) == 0 || names[len(names)-1] != ns) {
			names = append(names, ns)
		}
	}
	return lists.SortedSet(names)
}

// AccountMissing reports whether the input shows that a subject is a ServiceAccount which does not exist.
func (inv *Inventory) AccountMissing(account ident.Subject) bool {
	id := account.Object()
	if account.Kind != ident.KindAccount || !inv.Listed(id.Kind, id.Namespace) || len(Find(inv.Accounts, id)) > 0 {
		return false
	}
	// A controller puts default into every namespace that exists.
	return account.Name != "default" || inv.Listed(kinds.Namespace, "") && inv.Namespace(account.Namespace) == nil
}

// Namespace is the Namespace of that name, or nil where the input lacks it.
func (inv *Inventory) Namespace(name string) *Namespace {
	if forms := Find(inv.Namespaces, ident.Object{Kind: kinds.Namespace, Name: name}); len(forms) > 0 {
		return &forms[0]
	}
	return nil
}

// NamespaceLabels are those of a Namespace that the input holds. Never change them.
func (inv *Inventory) NamespaceLabels(name string) map[string]string {
	if ns := inv.Namespace(name); ns != nil {
		return ns.Labels
	}
	return nil
}

// ResourceOf is the name by which roles speak of an object's kind.
func (inv *Inventory) ResourceOf(o ident.Object) string {
	for _, r := range inv.Resources {
		if r.Group == o.Group && r.Kind == o.Kind {
			return r.Resource
		}
	}
	return kinds.Type{Group: o.Group, Kind: o.Kind}.GuessResource()
}

// LacksCustom reports whether the run did not list some custom resources in a namespace or, when that is empty, in any.
func (inv *Inventory) LacksCustom(namespace string) bool {
	return slices.ContainsFunc(inv.Unlisted, func(u Unlisted) bool { return u.Group != "" && u.covers(namespace) })
}

// LacksReferrers reports whether the run did not list some objects that may name a Secret of the namespace.
func (inv *Inventory) LacksReferrers(namespace string) bool {
	return slices.ContainsFunc(inv.Unlisted, func(u Unlisted) bool { return u.covers(namespace) })
}

// Lacks reports whether the run did not list the custom resources among which an object would be.
func (inv *Inventory) Lacks(o ident.Object) bool {
	return slices.ContainsFunc(inv.Unlisted, func(u Unlisted) bool {
		return (u.Group == ident.Any || u.Group == o.Group && (u.Kind == ident.Any || u.Kind == o.Kind)) && u.covers(o.Namespace)
	})
}

func (u Unlisted) covers(namespace string) bool {
	return u.Namespace == "" || namespace == "" || u.Namespace == namespace
}
