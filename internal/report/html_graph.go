package report

import (
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/util/lists"
)

// htmlGraph is an api.AccessGraph in tables. reports/html/modules/graph.js names the columns.
type htmlGraph struct {
	Target       string     `json:"target"`
	SecretsKnown bool       `json:"secretsKnown"`
	Degrees      []int32    `json:"degrees"`
	Edges        htmlTable  `json:"edges"`
	Labels       htmlTable  `json:"labels"`
	Moves        []htmlMove `json:"moves"`
	Turns        htmlTable  `json:"turns"`
	Grants       htmlTable  `json:"grants"`
	Identities   htmlTable  `json:"identities"`
	Aliases      htmlTable  `json:"aliases"`
	SignIns      htmlTable  `json:"signIns"`
	Closed       htmlTable  `json:"closed"`
	Members      htmlTable  `json:"members"`
	Scopes       htmlTable  `json:"scopes"`
	Namespaces   htmlTable  `json:"namespaces"`
	Secrets      htmlTable  `json:"secrets"`
	Uses         htmlTable  `json:"uses"`
	Expected     htmlTable  `json:"expected"`
	Plan         htmlPlan   `json:"plan"`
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
		out.Identities.add(d.row(s.Subject.String(), string(s.Standing), s.Addon).
			with(int(s.Vertex), bit(s.Missing), s.Secrets, s.Unexpected, s.Weight), s.Expected...)
		if len(s.Members) > 0 {
			out.Members.add(d.row(s.Subject.String()), d.row(s.Members...)...)
		}
	}
	for i := range a.Aliases {
		out.Aliases.add(d.row(a.Aliases[i].Subject.String()).with(int(a.Aliases[i].Vertex)))
	}
	for _, signIn := range a.SignIns {
		out.SignIns.add(d.row(signIn.Identity.String(), signIn.Canonical, signIn.Pattern))
	}
	for _, step := range a.Closed {
		out.Closed.add(d.row(step.Subject.String(), step.Policy, string(step.Route)).with(int(step.To)))
	}
	for _, ns := range a.Namespaces {
		out.Namespaces.add(d.row(ns.Name, ns.Owner).with(ns.Secrets, ns.Readers, ns.Outsiders, ns.Exposure))
	}
	for _, secret := range a.Secrets {
		out.Secrets.add(d.row(secret.Namespace, secret.Name))
	}
	for i := range a.Uses {
		u := &a.Uses[i]
		out.Uses.add(d.row(u.Secret.Namespace, u.Secret.Name, u.Object.String(), u.How, u.Container, u.Location.String()))
	}
	for _, part := range a.Expected {
		out.Expected.add(d.row(part.Reason), d.row(lists.Strings(part.Secrets)...)...)
	}
	return out
}

func (d *htmlData) addGraph(out *htmlGraph, a *api.AccessGraph) {
	out.Degrees = a.Degrees
	for _, e := range a.Edges {
		out.Edges.add(row{int(e.To), int(e.Label)})
	}
	const member, builtin = 4, 8
	for _, l := range a.Labels {
		flags := l.Level.Rank() + member*bit(l.Member) + builtin*bit(l.Builtin)
		out.Labels.add(d.row(l.Namespace, l.Name).with(flags, int(l.Move), int(l.Turn), int(l.Grant)))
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
		out.Turns.add(d.row(objectText(turn.Object), turn.If, turn.Reads, turn.Becomes, setting))
	}
	for i := range a.Grants {
		g := &a.Grants[i]
		out.Grants.add(d.row(objectText(g.Binding), objectText(g.Role), g.Location.String(), subjectName(g.Holder), g.Cloud.String()))
	}
	for _, scope := range a.Scopes {
		out.Scopes.add(d.row(scope.Namespace, scope.Name).with(int(scope.Vertex)))
	}
}
