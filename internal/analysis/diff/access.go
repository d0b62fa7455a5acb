package diff

import (
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
)

// Changes is who gains and who loses access.
type Changes struct {
	Gained, Lost []api.Access
	// Gains holds the Secrets that each subject gains directly or indirectly.
	Gains map[ident.Subject]graph.Set
	// Repeated lists the subjects whose gain is a further grant of a role that they have.
	Repeated []ident.Subject
}

// Access compares two graphs, down to the weakest level that is asked for. It makes their Sets comparable.
func Access(head, base *graph.Graph, weakest api.Level, unseen *Unseen) Changes {
	graph.Compare(head, base)
	c := Changes{Gains: map[ident.Subject]graph.Set{}}
	for _, subject := range head.Subjects() {
		entries, set := head.Gained(base, subject, api.Indirect)
		if again := head.Repeated(base, subject); !again.Minus(set).Empty() {
			set = set.Union(again)
			c.Repeated = append(c.Repeated, subject)
		}
		if !set.Empty() {
			c.Gains[subject] = set
		}
		if weakest == api.Conditional {
			entries, _ = head.Gained(base, subject, weakest)
		}
		c.Gained = append(c.Gained, entries...)
	}
	for _, subject := range base.Subjects() {
		lost := base.Lost(head, subject, weakest)
		c.Lost = append(c.Lost, slices.DeleteFunc(lost, func(e api.Access) bool { return unseen.Chain(e.Path, e.Secrets) })...)
	}
	return c
}
