package report

import (
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/util/lists"
)

// htmlGraph is an api.AccessGraph in rows. reports/html/modules/graph.js names the columns.
type htmlGraph struct {
	Target       string  `json:"target"`
	SecretsKnown bool    `json:"secretsKnown"`
	Degrees      []int32 `json:"degrees"`
	// Edges and Labels have no rows of their own, since a large cluster has hundreds of thousands.
	Edges      []int32    `json:"edges"`
	Labels     []int      `json:"labels"`
	Moves      []htmlMove `json:"moves"`
	Turns      []row      `json:"turns"`
	Grants     []row      `json:"grants"`
	Identities []row      `json:"identities"`
	Aliases    []row      `json:"aliases"`
	Members    []row      `json:"members"`
	Scopes     []row      `json:"scopes"`
	Namespaces []row      `json:"namespaces"`
	Secrets    []row      `json:"secrets"`
	Uses       []row      `json:"uses"`
	Expected   []row      `json:"expected"`
	Plan       htmlPlan   `json:"plan"`
}

// htmlMove has its actions cut at their slots, so that every second piece names one.
type htmlMove struct {
	Action     []string `json:"action"`
	OnObject   []string `json:"onObject"`
	ObjectKind string   `json:"objectKind"`
	Reads      string   `json:"reads"`
	Becomes    string   `json:"becomes"`
	From       string   `json:"from"`
}

func slotted(words string) []string {
	if words == "" {
		return nil
	}
	return strings.Split(words, api.SlotMark)
}

func (d *htmlData) graph(a *api.AccessGraph) htmlGraph {
	out := htmlGraph{Target: a.Target, SecretsKnown: a.SecretsKnown, Plan: planOf(a.Plan)}
	d.addGraph(&out, a)
	for i := range a.Identities {
		s := &a.Identities[i]
		out.Identities = append(out.Identities, d.row(s.Subject.String(), string(s.Standing), s.Addon).
			with(int(s.Vertex), bit(s.Missing), s.Secrets, s.Unexpected, s.Weight).with(s.Expected...))
		if len(s.Members) > 0 {
			out.Members = append(out.Members, d.row(s.Subject.String()).with(d.row(s.Members...)...))
		}
	}
	for i := range a.Aliases {
		out.Aliases = append(out.Aliases, d.row(a.Aliases[i].Subject.String()).with(int(a.Aliases[i].Vertex)))
	}
	for _, ns := range a.Namespaces {
		out.Namespaces = append(out.Namespaces, d.row(ns.Name, ns.Owner).with(ns.Secrets, ns.Readers, ns.Outsiders, ns.Exposure))
	}
	for _, secret := range a.Secrets {
		out.Secrets = append(out.Secrets, d.row(secret.Namespace, secret.Name))
	}
	for i := range a.Uses {
		u := &a.Uses[i]
		out.Uses = append(out.Uses, d.row(u.Secret.Namespace, u.Secret.Name, u.Object.String(), u.How, u.Container, u.Location.String()))
	}
	for _, part := range a.Expected {
		out.Expected = append(out.Expected, d.row(part.Reason).with(d.row(lists.Strings(part.Secrets)...)...))
	}
	return out
}

func (d *htmlData) addGraph(out *htmlGraph, a *api.AccessGraph) {
	out.Degrees = a.Degrees
	out.Edges = make([]int32, 0, 2*len(a.Edges))
	for _, e := range a.Edges {
		out.Edges = append(out.Edges, e.To, e.Label)
	}
	const labelColumns, member, builtin = 6, 4, 8
	out.Labels = make([]int, 0, labelColumns*len(a.Labels))
	for _, l := range a.Labels {
		flags := l.Level.Rank() + member*bit(l.Member) + builtin*bit(l.Builtin)
		out.Labels = append(out.Labels, flags, int(l.Move), d.text(l.Namespace), d.text(l.Name), int(l.Turn), int(l.Grant))
	}
	for i := range a.Moves {
		m := &a.Moves[i]
		out.Moves = append(out.Moves, htmlMove{
			Action:     slotted(m.Action),
			OnObject:   slotted(m.OnObject),
			ObjectKind: m.ObjectKind,
			Reads:      m.Reads,
			Becomes:    m.Becomes,
			From:       m.From,
		})
	}
	for i := range a.Turns {
		turn, setting := &a.Turns[i], ""
		if turn.Through != nil {
			setting = turn.Through.Opens
		}
		out.Turns = append(out.Turns, d.row(objectText(turn.Object), turn.If, turn.Reads, turn.Becomes, setting))
	}
	for i := range a.Grants {
		g := &a.Grants[i]
		out.Grants = append(out.Grants, d.row(objectText(g.Binding), objectText(g.Role), g.Location.String(), subjectName(g.Holder), g.Cloud.String()))
	}
	for _, scope := range a.Scopes {
		out.Scopes = append(out.Scopes, d.row(scope.Namespace, scope.Name).with(int(scope.Vertex)))
	}
}
