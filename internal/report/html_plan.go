package report

import (
	"secret-audit/internal/api"
)

// htmlPlan is the answer of fix, in the words of the terminal.
type htmlPlan struct {
	Exposure      int       `json:"exposure"`
	ExposureAfter int       `json:"exposureAfter"`
	Stopped       bool      `json:"stopped"`
	Assumed       string    `json:"assumed"`
	Method        string    `json:"method"`
	Fixes         []htmlFix `json:"fixes"`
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
	out := htmlPlan{Exposure: p.Exposure, ExposureAfter: p.ExposureAfter, Stopped: p.Stopped, Assumed: Printable(p.Assumed), Method: Printable(p.Method)}
	for i := range p.Changes {
		out.Fixes = append(out.Fixes, fixOf(p, &p.Changes[i]))
	}
	for i := range p.Alternatives {
		fix := &out.Fixes[p.Alternatives[i].InsteadOf-1]
		fix.Alternatives = append(fix.Alternatives, fixOf(p, &p.Alternatives[i].Change))
	}
	return out
}

func fixOf(p *api.Plan, c *api.Change) htmlFix {
	const rightsNamed = 3
	fix := htmlFix{
		Object:       Printable(objectText(c.Object)),
		Namespace:    Printable(c.Object.Namespace),
		Location:     Printable(c.Location.String()),
		Text:         Printable(c.Text),
		Removes:      c.Removes,
		Estimated:    c.Estimated,
		AffectsCount: c.AffectsCount,
		Takes:        Printable(takesText(c, rightsNamed)),
		Advice:       printables(adviceOn(c)),
		Cautions:     printables(cautionsOn(&p.Header, c, false)),
		Command:      Printable(c.Command),
	}
	for _, subject := range c.Affects {
		fix.Affects = append(fix.Affects, Printable(subject.String()))
	}
	return fix
}

func printables(texts []string) []string {
	all := make([]string, len(texts))
	for i, text := range texts {
		all[i] = Printable(text)
	}
	return all
}
