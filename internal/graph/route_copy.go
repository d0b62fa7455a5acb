package graph

import (
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/addons/installed"
	"secret-audit/internal/model/kinds"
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
	holders := map[installed.Entry]*vertex{}
	holding := func(entry installed.Entry) *vertex {
		if holders[entry] == nil {
			holders[entry] = b.newVertex()
		}
		return holders[entry]
	}
	// An original may be a copy too, so all of them need their vertices first.
	for i, made := range copies {
		if made.Entry.Key == "" {
			originals[i] = []*vertex{b.secrets(made.Original.Namespace, made.Original.Name)}
			continue
		}
		// A whole entry shares values with each of its properties, and a property with the whole and with itself.
		whole, anyPart := made.Entry, made.Entry
		whole.Property = ""
		anyPart.Property = ident.Any
		secret := b.secrets(made.Secret.Namespace, made.Secret.Name)
		holding(made.Entry).link(secret, nil)
		holding(anyPart).link(secret, nil)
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

func (b *builder) linkCopy(reading *use, made installed.Copy, to *vertex) {
	d := &detail{route: reading.route, through: made.Through, object: ident.Object{Kind: kinds.Secret, Namespace: made.Secret.Namespace, Name: made.Secret.Name}}
	if made.Condition != "" {
		d.condition = &condition{phrase: made.Condition}
	}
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
