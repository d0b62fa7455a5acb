package narrate

import (
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
)

// atlas gives words to the pieces from which the HTML report puts steps together.
func atlas(a *api.AccessGraph) {
	for i := 1; i < len(a.Moves); i++ {
		move(&a.Moves[i])
	}
	for i := range a.Turns {
		turn := &a.Turns[i]
		if turn.Condition != nil {
			turn.If = condition(*turn.Condition)
		}
		switch {
		case turn.Route != "":
			turn.Outcome = outcome(&api.Step{Route: turn.Route})
		case turn.Through != nil:
			turn.Outcome = outcome(&api.Step{Route: api.Operator, Parts: api.StepParts{Through: turn.Through, Variant: turn.Variant}})
		}
	}
}

func outcome(s *api.Step) api.Outcome {
	words := wordsOf(s)
	return api.Outcome{Reads: words.reads, Becomes: words.becomes}
}

// move finds out how an action names an object by trying it on one: first of any kind, then of the right's own.
func move(m *api.Move) {
	m.Action = action(&m.Step)
	m.Outcome = outcome(&m.Step)
	const anyKind = "Object"
	noun, _ := nounsOf(&m.Step)
	for _, kind := range []string{anyKind, noun} {
		trial := m.Step
		trial.Parts.Object = ident.Object{Kind: kind, Name: api.ObjectSlot}
		if words := action(&trial); strings.Contains(words, api.ObjectSlot) {
			m.OnObject = strings.Replace(words, trial.Parts.Object.String(), api.ObjectSlot, 1)
			if kind != anyKind {
				m.ObjectKind = kind
			}
			return
		}
	}
}
