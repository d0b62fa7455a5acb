package graph

import (
	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/rbac"
)

// labeller describes edges in an atlas, and says each thing once.
type labeller struct {
	atlas  *api.AccessGraph
	labels map[api.Label]int32
	moves  map[moveKey]int32
	turns  map[turnKey]int32
	grants map[labelKey]int32
}

type moveKey struct {
	route   *route
	request rbac.Request
	from    string
	through *api.Through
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

func newLabeller(atlas *api.AccessGraph) *labeller {
	atlas.Moves = make([]api.Move, 1)
	atlas.Turns = make([]api.Turn, 1)
	atlas.Grants = make([]api.HeldRole, 1)
	return &labeller{
		atlas:  atlas,
		labels: map[api.Label]int32{},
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
	label := api.Label{Level: e.level.public(), Member: e.member, Builtin: e.builtin, Turn: l.turn(e)}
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
	return once(l.labels, &l.atlas.Labels, label, func() api.Label { return label })
}

func (l *labeller) move(e *edge) int32 {
	key := moveKey{route: e.use.route}
	if len(e.rights()) > 0 {
		r := e.rights()[0]
		if r.namespace != "" {
			r.namespace = api.NamespaceSlot
		}
		if r.name != "" {
			r.name = api.NameSlot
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
	return once(l.moves, &l.atlas.Moves, key, func() api.Move {
		step := api.Step{Route: key.route.name, Right: api.RightTo(key.request)}
		step.Parts = api.StepParts{Began: key.route.name, Variant: key.route.variant, Through: key.through}
		return api.Move{Step: step, From: key.from}
	})
}

func (l *labeller) turn(e *edge) int32 {
	d := e.detail
	key := turnKey{detail: d, ofCopy: d != nil && e.use == readCopy}
	return once(l.turns, &l.atlas.Turns, key, func() api.Turn {
		turn := api.Turn{Through: d.through, Object: d.object, Condition: d.condition}
		if d.route != nil {
			turn.Route = d.route.name
		}
		if key.ofCopy {
			turn.Variant = api.ReadCopy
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
	return once(l.grants, &l.atlas.Grants, key, func() api.HeldRole {
		switch {
		case g == nil:
			return api.HeldRole{Holder: ident.Masters}
		case g.binding == nil:
			return api.HeldRole{Role: g.role.ID}
		}
		return api.HeldRole{Binding: g.binding.ID, Role: g.role.ID, Location: g.binding.Location, Holder: *g.principal.subject, Cloud: g.binding.Cloud}
	})
}
