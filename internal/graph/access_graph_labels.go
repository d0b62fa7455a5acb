package graph

import (
	"cmp"
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/rbac"
)

// labeller describes edges in an access graph, and says each thing once.
type labeller struct {
	out    *api.AccessGraph
	labels map[api.Label]int32
	moves  map[moveKey]int32
	turns  map[api.Turn]int32
	grants map[heldRoleKey]int32
}

type moveKey struct {
	route   *Route
	request rbac.Request
	from    string
	through *api.Through
}

// heldRoleKey has only a role where no binding gives it, and nothing for the rights of system:masters.
type heldRoleKey struct {
	bound *grant
	role  *role
}

func newLabeller(out *api.AccessGraph) *labeller {
	out.Moves = make([]api.Move, 1)
	out.Turns = make([]api.Turn, 1)
	out.Grants = make([]api.HeldRole, 1)
	return &labeller{
		out:    out,
		labels: map[api.Label]int32{},
		moves:  map[moveKey]int32{},
		turns:  map[api.Turn]int32{{}: 0},
		grants: map[heldRoleKey]int32{},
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
	label := api.Label{Level: e.level.public(), Member: e.member, Builtin: e.builtin, Turn: l.turn(e.detail)}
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
	return once(l.labels, &l.out.Labels, label, func() api.Label { return label })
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
	if key.route == operator && e.to.subject == nil && e.to.edges[0].detail != nil {
		key.through = e.to.edges[0].detail.through
	} else if e.detail != nil {
		key.through = e.detail.through
	}
	return once(l.moves, &l.out.Moves, key, key.describe)
}

// describe finds out how the action names an object by trying it on one: first of any kind, then of the request's own.
func (key moveKey) describe() api.Move {
	a := action{request: key.request, through: key.through}
	move := api.Move{From: key.from, Action: a.text(key.route), Outcome: key.route.Phrases.outcome(key.through)}
	requested, _ := a.nouns()
	for _, kind := range []string{"", requested} {
		a.object = ident.Object{Kind: cmp.Or(kind, "Object"), Name: api.ObjectSlot}
		if text := a.text(key.route); strings.Contains(text, api.ObjectSlot) {
			move.OnObject = strings.Replace(text, a.object.String(), api.ObjectSlot, 1)
			move.ObjectKind = kind
			break
		}
	}
	return move
}

func (l *labeller) turn(d *detail) int32 {
	if d == nil {
		return 0
	}
	turn := api.Turn{Object: d.object, Through: d.through}
	if d.route != nil {
		turn.Outcome = d.route.Phrases.outcome(d.through)
	}
	if d.condition != nil {
		turn.If = d.condition.text()
	}
	return once(l.turns, &l.out.Turns, turn, func() api.Turn { return turn })
}

func (l *labeller) grant(g *grant) int32 {
	var key heldRoleKey
	if g != nil {
		key.role = g.role
		if g.binding != nil {
			key.bound = g
		}
	}
	return once(l.grants, &l.out.Grants, key, func() api.HeldRole {
		switch {
		case g == nil:
			return api.HeldRole{Holder: ident.Masters}
		case g.binding == nil:
			return api.HeldRole{Role: g.role.ID}
		}
		return api.HeldRole{Binding: g.binding.ID, Role: g.role.ID, Location: g.binding.Location, Holder: *g.principal.subject, Cloud: g.binding.Cloud}
	})
}
