package allowlist

import (
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/settings"
)

// inForce reports whether an entry or an exception holds on a day. Both dates are written as YYYY-MM-DD.
func inForce(expires, today string) bool { return expires == "" || expires >= today }

// firstState is the state of an entry or an exception until something matches it.
func firstState(expires, today string) api.ExceptionState {
	if inForce(expires, today) {
		return api.Unused
	}
	return api.Expired
}

// States tracks what becomes of the settings' exceptions and entries of expected in one run.
type States struct {
	Exceptions []api.Exception
	Expected   []api.Expectation
	index      exceptionIndex
	gate       *Gate
}

// Gate is what exceptions depend on in a gate.
type Gate struct {
	FailOn api.Severity
	// SettingsAreMerged is set when the settings in use are the base's, so that the change cannot have written them.
	SettingsAreMerged bool
}

// NewStates starts with nothing applied. gate is nil in any other run than a gate.
func NewStates(config *settings.Settings, today string, gate *Gate) *States {
	s := &States{Exceptions: slices.Clone(config.Exceptions), gate: gate}
	for i := range s.Exceptions {
		s.Exceptions[i].State = firstState(s.Exceptions[i].Expires, today)
	}
	s.index = indexExceptions(s.Exceptions)
	for _, e := range config.Expected {
		e.State = firstState(e.Expires, today)
		s.Expected = append(s.Expected, e.Expectation)
	}
	return s
}

// ApplyEntries records which entries of expected cover some of what a subject reaches in a graph.
func (s *States) ApplyEntries(a *Access) {
	for _, subject := range a.graph.Subjects() {
		for _, part := range a.Parts(subject) {
			if !a.graph.ReachByOwnBindings(subject, api.Conditional).Intersect(part.Secrets()).Empty() {
				s.Expected[part.entry.index].State = api.Applied
			}
		}
	}
}

// Join records for a fleet what was applied in one of its clusters.
func (s *States) Join(cluster *States) {
	for i, e := range cluster.Exceptions {
		if e.State == api.Applied {
			s.Exceptions[i].State = api.Applied
		}
	}
	for i, e := range cluster.Expected {
		if e.State == api.Applied {
			s.Expected[i].State = api.Applied
		}
	}
}

// Close leaves unused only what is sure to match nothing. People delete an entry on that word, so one whose match may
// lie in what the run did not look at is unchecked. judged has the topics of each rule that could fire in the run.
func (s *States) Close(seen *api.Seen, judged map[string]api.Topic) {
	for i := range s.Expected {
		if e := &s.Expected[i]; e.State == api.Unused && !seen.SawWholeCluster(api.TopicAccess) {
			e.State = api.Unchecked
		}
	}
	for i := range s.Exceptions {
		e := &s.Exceptions[i]
		topics, couldFire := judged[e.Rule]
		if e.State == api.Unused && (!couldFire || !seen.SawWholeCluster(topics)) {
			e.State = api.Unchecked
		}
	}
}

// EntryNotes says why access may be marked as not expected though somebody means it.
func EntryNotes(s *settings.Settings, today string) []api.Note {
	if len(s.Expected) == 0 {
		return []api.Note{api.NewNote("The settings have no entry under `expected`, so no access is marked as expected.")}
	}
	var notes []api.Note
	for _, e := range s.Expected {
		if !inForce(e.Expires, today) {
			notes = append(notes, api.NewNote("The entry of `expected` at %s (%s) expired after %s, and no longer counts.", e.Location, e.Reason, e.Expires))
		}
	}
	return notes
}
