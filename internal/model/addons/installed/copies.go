package installed

import (
	"cmp"
	"slices"
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/addons"
	"secret-audit/internal/model/inventory"
)

// Copy says that a Secret holds the values of another, or of an entry of an outside store.
// A name or a namespace that the input does not show is ident.Any.
type Copy struct {
	Secret ident.Scope
	// Either Original or Entry is set.
	Original ident.Scope
	Entry    Entry
	// Condition is empty where the input shows that the copy is made.
	Condition string
	// Guessed is set where the condition is about which Secret or store is meant, and not only about whether the add-on runs.
	Guessed bool
	Through *api.Through
}

// Entry is a key of an outside store, or one property of it.
// The key is ident.Any where any entry may be meant, and addons.Unknown for one entry whose key is not shown.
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
				for _, namespace := range s.worksIn(described, namespaces) {
					all = append(all, copier{site: s, described: described, namespace: namespace}.copies()...)
				}
			}
		}
	}
	return slices.DeleteFunc(all, func(made Copy) bool { return made.Secret == made.Original })
}

// worksIn lists the namespaces in which a copy's case is tried. A cluster-scoped object may stand for one in each.
func (s *site) worksIn(described *addons.Copy, namespaces []string) []string {
	isClusterScoped := s.object.ID.Namespace == ""
	if described.Pushed || isClusterScoped {
		return namespaces
	}
	return []string{s.object.ID.Namespace}
}

// copier is one object at work in one namespace.
type copier struct {
	site
	described *addons.Copy
	namespace string
	// store names the joined object, whether or not the input holds it. guessedStore is set where another may be meant.
	store        ident.Object
	guessedStore bool
}

func (c copier) copies() []Copy {
	// Most objects push to few namespaces, and only a joined object could change the answer.
	if c.described.Join.Kind == "" && c.holds(c.namespace) == inventory.No {
		return nil
	}
	var all []Copy
	for _, joined := range c.join(c.values(c.described.Join.Name)) {
		if c.described.Pushed {
			all = append(all, joined.pushed()...)
		}
		all = append(all, joined.forEach(c.described.From, copier.pulled)...)
		all = append(all, joined.forEach(c.described.To, copier.sent)...)
		all = append(all, joined.forEach(c.described.Keys, copier.stored)...)
	}
	return all
}

// forEach lists the copies of each key of a setting. A key that names a store of its own is joined with that one.
func (c copier) forEach(setting string, copiesOf func(c copier, key, property string) []Copy) []Copy {
	var all []Copy
	for _, value := range c.values(setting) {
		entry, ownStore, overrides := strings.Cut(value, addons.StoreMark)
		key, property, _ := strings.Cut(entry, addons.PartMark)
		stores := []copier{c}
		if overrides {
			stores = c.join([]string{ownStore})
		}
		for _, joined := range stores {
			all = append(all, copiesOf(joined, key, property)...)
		}
	}
	return all
}

// own is the Secret that the object makes or sends.
func (c copier) own() ident.Scope {
	return ident.Scope{Namespace: c.namespace, Name: cmp.Or(c.one(c.described.Secret), c.object.ID.Name)}
}

// pushed is the copy of an object that is itself the original.
func (c copier) pushed() []Copy {
	original := c.own()
	original.Namespace = c.object.ID.Namespace
	return c.made(Copy{Secret: c.own(), Original: original})
}

// pulled is the object's Secret, as a copy of one that it names.
func (c copier) pulled(name, _ string) []Copy {
	namespace := cmp.Or(c.one(c.described.FromIn), c.namespace)
	if name == addons.Unknown && c.described.FromIn == "" {
		namespace = addons.Unknown // The name may have had the form NAMESPACE/NAME.
	}
	return c.made(Copy{Secret: c.own(), Original: scopeOf(name, namespace)})
}

// sent is the copies that the object makes of its Secret under a name.
func (c copier) sent(name, _ string) []Copy {
	var all []Copy
	for _, namespace := range c.values(c.described.ToIn) {
		all = append(all, c.made(Copy{Secret: ident.Scope{Namespace: namespace, Name: name}, Original: c.own()})...)
	}
	return all
}

// stored is the object's Secret, as a copy of an entry of the store.
func (c copier) stored(key, property string) []Copy {
	if c.store.Name == "" || c.store.Name == addons.Unknown {
		return nil
	}
	return c.made(Copy{Secret: c.own(), Entry: Entry{Store: c.store, Key: key, Property: property}})
}

// made completes a copy with what it rests on. It gives none where the case does not hold.
func (c copier) made(made Copy) []Copy {
	holds := c.holds(c.namespace)
	if holds == inventory.No {
		return nil
	}
	// Whoever reads a whole namespace reads the copy under any name, so that name needs no condition.
	hasUnknownEnd := isWithheld(made.Original.Namespace) || isWithheld(made.Original.Name) || isWithheld(made.Secret.Namespace)
	holdsUnknownEntry := made.Entry.Key != "" && isWithheld(made.Secret.Name)
	var conditions []string
	if hasUnknownEnd || holdsUnknownEntry {
		conditions = append(conditions, "it is the Secret that "+c.object.ID.String()+" means")
	}
	if c.guessedStore {
		conditions = append(conditions, c.object.ID.String()+" uses "+c.store.String())
	}
	if c.described.If != "" {
		conditions = append(conditions, c.say(c.described.If))
	}
	made.Guessed = len(conditions) > 0
	if holds == inventory.Unknown || !c.shown {
		conditions = append(conditions, c.Title+" keeps the two in step"+c.whyUnknown(c.namespace))
	}
	made.Condition = allOf(conditions...)
	made.Secret = widened(made.Secret)
	made.Original = widened(made.Original)
	made.Through = c.through(c.described.Words)
	return []Copy{made}
}

// isWithheld reports whether a name is unknown, or is the stand-in for a key that might be a credential.
func isWithheld(name string) bool { return name == addons.Unknown || strings.HasPrefix(name, "(") }

// widened puts ident.Any in place of what is withheld.
func widened(scope ident.Scope) ident.Scope {
	if isWithheld(scope.Namespace) {
		scope.Namespace = ident.Any
	}
	if isWithheld(scope.Name) {
		scope.Name = ident.Any
	}
	return scope
}
