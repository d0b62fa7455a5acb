package installed

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/addons"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
)

// Copy says that a Secret holds the values of another, or of an entry of an outside store.
type Copy struct {
	Secret ident.Scope
	// Either Original or Entry is set.
	Original ident.Scope
	Entry    Entry
	// Condition is empty where the input shows that the copy is made.
	Condition string
	Through   *api.Through
}

// Entry is a key of an outside store, or one property of it.
type Entry struct {
	Store         ident.Object
	Key, Property string
}

// Copies lists the copies that add-ons make. namespaces are those of the cluster.
func (c *Cluster) Copies(namespaces []string) []Copy {
	var all []Copy
	for _, a := range c.addons {
		for i := range a.Copies {
			described := &a.Copies[i]
			for s := range a.sites(&described.Case) {
				all = append(all, s.copies(described, namespaces)...)
			}
		}
	}
	return slices.DeleteFunc(all, func(made Copy) bool { return made.Secret == made.Original })
}

func (s *site) copies(described *addons.Copy, namespaces []string) []Copy {
	id := s.object.ID
	store := s.join(described)
	var all []Copy
	add := func(made Copy) {
		holds := s.holds(made.Secret.Namespace)
		if holds == inventory.No {
			return
		}
		made.Through = s.through(described.Words)
		if holds == inventory.Unknown || !s.shown {
			made.Condition = s.Title + " keeps the two in step"
		}
		all = append(all, made)
	}
	own := ident.Scope{Namespace: id.Namespace, Name: cmp.Or(s.one(described.Secret), id.Name)}
	if own.Name == addons.Unknown {
		return nil
	}
	if described.Pushed {
		for _, namespace := range namespaces {
			add(Copy{Secret: ident.Scope{Namespace: namespace, Name: own.Name}, Original: own})
		}
	}
	for _, from := range s.values(described.From) {
		name, _, _ := strings.Cut(from, addons.PartMark)
		original := scopeOf(name, cmp.Or(s.one(described.FromIn), id.Namespace))
		if !strings.ContainsAny(original.String(), "?*(") {
			add(Copy{Secret: own, Original: original})
		}
	}
	for _, text := range s.values(described.Keys) {
		key, property, _ := strings.Cut(text, addons.PartMark)
		if key != addons.Unknown && store.Name != addons.Unknown && store.Name != "" {
			add(Copy{Secret: own, Entry: Entry{Store: store, Key: key, Property: property}})
		}
	}
	return all
}

// join finds the object that the copy's Join names, and gives its name whether or not the input holds it.
func (s *site) join(described *addons.Copy) ident.Object {
	group, kind := path.Split(string(described.Join.Kind))
	named := scopeOf(s.one(described.Join.Name), s.object.ID.Namespace)
	id := ident.Object{Group: strings.TrimSuffix(group, "/"), Kind: kind, Name: named.Name}
	if !strings.HasPrefix(kind, "Cluster") {
		id.Namespace = named.Namespace
	}
	inv := s.cluster.inv
	s.unseenSecret = kind == kinds.Secret && len(inventory.Find(inv.Secrets, id)) == 0 && !inv.Listed(kind, id.Namespace)
	candidates := s.objects[described.Join.Kind]
	if i, found := slices.BinarySearchFunc(candidates, id, func(o *inventory.AddonFields, id ident.Object) int { return o.ID.Compare(id) }); found {
		s.joined = candidates[i]
	}
	return id
}
