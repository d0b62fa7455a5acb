package report

import (
	"secret-audit/internal/api"
	"secret-audit/internal/util/lists"
)

// htmlPlan is the answer of fix, in the words of the terminal.
type htmlPlan struct {
	Exposure      int         `json:"exposure"`
	ExposureAfter int         `json:"exposureAfter"`
	Stopped       bool        `json:"stopped"`
	Assumed       string      `json:"assumed"`
	Method        string      `json:"method"`
	Fixes         []htmlFix   `json:"fixes"`
	Guards        []htmlGuard `json:"guards"`
}

type htmlGuard struct {
	api.GuardOffer `json:",embed"`
	Command        string `json:"command"`
}

type htmlFix struct {
	Object    string `json:"object"`
	Namespace string `json:"namespace"`
	Location  string `json:"location"`
	Text      string `json:"text"`
	Command   string `json:"command"`
	Removes   int    `json:"removes"`
	Estimated bool   `json:"estimated"`
	// Affects lists the first of AffectsCount subjects.
	Affects      []string  `json:"affects"`
	AffectsCount int       `json:"affectsCount"`
	Takes        string    `json:"takes"`
	Advice       []string  `json:"advice"`
	Cautions     []string  `json:"cautions"`
	Alternatives []htmlFix `json:"alternatives"`
}

func planOf(p *api.Plan) htmlPlan {
	out := htmlPlan{Exposure: p.Exposure, ExposureAfter: p.ExposureAfter, Stopped: p.Stopped, Assumed: p.Assumed, Method: p.Method}
	out.Fixes = lists.Map(p.Changes, func(c api.Change) htmlFix { return fixOf(p, &c) })
	for i := range p.Alternatives {
		fix := &out.Fixes[p.Alternatives[i].InsteadOf-1]
		fix.Alternatives = append(fix.Alternatives, fixOf(p, &p.Alternatives[i].Change))
	}
	for _, offer := range p.Guards {
		out.Guards = append(out.Guards, htmlGuard{GuardOffer: offer, Command: new(Options).Command(guardWords(offer)...)})
	}
	return out
}

func fixOf(p *api.Plan, c *api.Change) htmlFix {
	const rightsNamed = 3
	return htmlFix{
		Object:       objectText(c.Object),
		Namespace:    c.Object.Namespace,
		Location:     c.Location.String(),
		Text:         c.Text,
		Removes:      c.Removes,
		Estimated:    c.Estimated,
		Affects:      lists.Strings(c.Affects),
		AffectsCount: c.AffectsCount,
		Takes:        takesText(c, rightsNamed),
		Advice:       adviceOn(c),
		Cautions:     cautionsOn(&p.Header, c, false),
		Command:      c.Command,
	}
}
