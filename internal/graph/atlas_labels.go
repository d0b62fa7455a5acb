package graph

import (
	"secret-audit/internal/ident"
	"secret-audit/internal/rbac"
	"secret-audit/internal/result"
)

// labeller describes edges in an atlas, and says each thing once.
type labeller struct {
	atlas  *result.Atlas
	labels map[result.Label]int32
	moves  map[moveKey]int32
	turns  map[turnKey]int32
	grants map[labelKey]int32
}

type moveKey struct {
	route   *route
	request rbac.Request
	from    string
	through *result.Through
}

// turnKey tells a copy apart, since edges with equal details may share one.
type turnKey struct {
	detail *detail
	ofCopy bool
}

// labelKey has only a role where no binding gives it, and nothing for the rights of system:masters.
type labelKey struct {
	bound *grant
	role  *role
}

func newLabeller(atlas *result.Atlas) *labeller {
	atlas.Moves = make([]result.Move, 1)
	atlas.Turns = make([]result.Turn, 1)
	atlas.Grants = make([]result.Grant, 1)
	return &labeller{
		atlas:  atlas,
		labels: map[result.Label]int32{},
		moves:  map[moveKey]int32{},
		turns:  map[turnKey]int32{{}: 0},
		grants: map[labelKey]int32{},
	}
}

// once gives the place in a list of the item for a key, and describes that item if the key is new.
func once[K comparable, T any](places map[K]int32, list *[]T, key K, describe func() T) int32 {
	place, known := places[key]
	if !known {
		place = int32(len(*list)) //nolint:gosec // Memory ends long before 2³¹ items.
		places[key] = place
		*list = append(*list, describe())
	}
	return place
}

func (l *labeller) of(e *edge) int32 {
	label := result.Label{Level: e.level.public(), Member: e.member, Builtin: e.builtin, Turn: l.turn(e)}
	if e.holds() {
		label.Grant = l.grant(e.grant)
	}
	if e.use != nil {
		label.Move = l.move(e)
		if len(e.rights()) > 0 {
			r := e.rights()[0]
			label.Namespace = r.namespace
			label.Name = r.name
			label.Grant = l.grant(r.grant)
		}
	}
	return once(l.labels, &l.atlas.Labels, label, func() result.Label { return label })
}

func (l *labeller) move(e *edge) int32 {
	key := moveKey{route: e.use.route}
	if len(e.rights()) > 0 {
		r := e.rights()[0]
		if r.namespace != "" {
			r.namespace = result.NamespaceSlot
		}
		if r.name != "" {
			r.name = result.NameSlot
		}
		key.request = r.request()
		if r.grant != nil && r.rule.From != r.grant.role.ID {
			key.from = r.rule.From.Name
		}
	}
	// An add-on's route leads to a hub of its own, whose edges all name the kind that is written.
	if key.route == operatorRoute && e.to.subject == nil && e.to.edges[0].detail != nil {
		key.through = e.to.edges[0].detail.through
	} else if e.detail != nil {
		key.through = e.detail.through
	}
	return once(l.moves, &l.atlas.Moves, key, func() result.Move {
		step := result.Step{Route: key.route.name, Right: result.RightTo(key.request)}
		step.Parts = result.StepParts{Began: key.route.name, Variant: key.route.variant, Through: key.through}
		return result.Move{Step: step, From: key.from}
	})
}

func (l *labeller) turn(e *edge) int32 {
	d := e.detail
	key := turnKey{detail: d, ofCopy: d != nil && e.use == readCopy}
	return once(l.turns, &l.atlas.Turns, key, func() result.Turn {
		turn := result.Turn{Through: d.through, Object: d.object, Condition: d.condition}
		if d.route != nil {
			turn.Route = d.route.name
		}
		if key.ofCopy {
			turn.Variant = result.ReadCopy
		}
		return turn
	})
}

func (l *labeller) grant(g *grant) int32 {
	var key labelKey
	if g != nil {
		key.role = g.role
		if g.binding != nil {
			key.bound = g
		}
	}
	return once(l.grants, &l.atlas.Grants, key, func() result.Grant {
		switch {
		case g == nil:
			return result.Grant{Holder: ident.Masters}
		case g.binding == nil:
			return result.Grant{Role: g.role.ID}
		}
		return result.Grant{Binding: g.binding.ID, Role: g.role.ID, Location: g.binding.Location, Holder: *g.principal.subject, Cloud: g.binding.Cloud}
	})
}
