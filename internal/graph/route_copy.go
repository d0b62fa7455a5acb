package graph

import (
	"maps"
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/addons"
	"secret-audit/internal/model/addons/installed"
	"secret-audit/internal/util/cache"
)

// Whoever reads a Secret that an add-on has copied has the values of its original.
var secretCopy = &Route{
	Name:      api.Operator,
	Level:     indirect,
	Phrases:   Phrases{Action: "reads the copy in {object}", Reads: "has the values of"},
	EdgesLast: addCopyEdges,
}

func addCopyEdges(b *builder, route *Route) {
	reading := &use{route: route}
	copies := b.addons.Copies(b.namespaces)
	originals := make([][]*vertex, len(copies))
	var holders cache.Map[installed.Entry, *vertex]
	holding := func(entry installed.Entry) *vertex { return holders.Of(entry, b.newVertex) }
	// An original may be a copy too, so all of them need their vertices first.
	for i, made := range copies {
		if made.Entry.Key == "" {
			originals[i] = []*vertex{b.secrets(made.Original.Namespace, made.Original.Name)}
			continue
		}
		switch made.Entry.Key {
		case addons.Unknown:
			continue
		case ident.Any:
			if everything := b.heldBy(made.Entry.Store); everything != nil {
				originals[i] = []*vertex{everything}
			}
			continue
		}
		// A whole entry shares values with each of its properties, and a property with the whole and with itself.
		whole, anyPart := made.Entry, made.Entry
		whole.Property = ""
		anyPart.Property = ident.Any
		secret := b.secrets(made.Secret.Namespace, made.Secret.Name)
		holding(made.Entry).link(secret, guessed(made))
		holding(anyPart).link(secret, guessed(made))
		originals[i] = []*vertex{holding(anyPart)}
		if made.Entry.Property != "" {
			originals[i] = []*vertex{holding(whole), holding(made.Entry)}
		}
	}
	for i, made := range copies {
		// Most entries are pulled once, and lead nowhere new.
		others := slices.DeleteFunc(originals[i], func(v *vertex) bool {
			return v.secrets == nil && !slices.ContainsFunc(v.edges, func(e edge) bool { return *e.to.secrets != made.Secret })
		})
		for _, to := range others {
			b.linkCopy(reading, made, to)
		}
	}
}

// guessed is the detail of an edge from an entry to a Secret that may not be the one which holds it. It is nil for any other.
func guessed(made installed.Copy) *detail {
	if !made.Guessed {
		return nil
	}
	return when(made.Condition)
}

// heldBy leads to the Secrets whose values an outside store holds. It is nil where the input shows none.
func (b *builder) heldBy(store ident.Object) *vertex {
	key := func(store ident.Object) hubKey {
		return hubKey{"held by " + string(addons.KindOf(store)), store.Namespace, store.Name}
	}
	// One pass over the copies makes the hubs of all stores.
	b.hub(hubKey{kind: "stores"}, func(*vertex) {
		byStore := map[ident.Object][]installed.Copy{}
		for _, made := range b.addons.Copies(b.namespaces) {
			if made.Entry.Key != "" {
				byStore[made.Entry.Store] = append(byStore[made.Entry.Store], made)
			}
		}
		for _, id := range slices.SortedFunc(maps.Keys(byStore), ident.Object.Compare) {
			b.hub(key(id), func(v *vertex) {
				for _, made := range byStore[id] {
					v.link(b.secrets(made.Secret.Namespace, made.Secret.Name), guessed(made))
				}
			})
		}
	})
	return b.hubs[key(store)]
}

func (b *builder) linkCopy(reading *use, made installed.Copy, to *vertex) {
	d := addonDetail(reading.route, made.Through, made.Secret.Object(), made.Condition)
	b.copies = append(b.copies, copyEdge{made.Secret.Namespace, to})
	for _, v := range b.covering(made.Secret) {
		if *v.secrets != ident.Everything && (to.secrets == nil || !v.secrets.Covers(*to.secrets)) {
			v.edges = append(v.edges, edge{to: to, level: max(indirect, d.level()), use: reading, detail: d})
		}
	}
}

// copyEdge says that a namespace holds a copy of what a vertex leads to.
type copyEdge struct {
	namespace string
	to        *vertex
}

// CopiedTo lists the namespaces that hold a copy which leads to some of a set's Secrets.
func (g *Graph) CopiedTo(set Set) []string {
	var namespaces []string
	for _, c := range g.copies {
		if !g.reach(c.to, indirect).Intersect(set).Empty() {
			namespaces = append(namespaces, c.namespace)
		}
	}
	return namespaces
}
