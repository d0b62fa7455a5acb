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

// OpenStates gives a report the settings' entries of expected and their exceptions, of which none is applied yet.
func OpenStates(report *api.Report, s *settings.Settings, today string) {
	report.Exceptions = slices.Clone(s.Exceptions)
	for i := range report.Exceptions {
		report.Exceptions[i].State = firstState(report.Exceptions[i].Expires, today)
	}
	report.Expected = nil
	for _, e := range s.Expected {
		e.State = firstState(e.Expires, today)
		report.Expected = append(report.Expected, e.Expectation)
	}
}

// ApplyEntries records in a report which entries of expected cover some access in the graph.
func (a *Access) ApplyEntries(report *api.Report) {
	for i := range a.usedEntries() {
		report.Expected[i].State = api.Applied
	}
}

// JoinStates records in a fleet's report what was applied in one of its clusters.
func JoinStates(fleet, cluster *api.Report) {
	for i := range cluster.Exceptions {
		if cluster.Exceptions[i].State == api.Applied {
			fleet.Exceptions[i].State = api.Applied
		}
	}
	for i := range cluster.Expected {
		if cluster.Expected[i].State == api.Applied {
			fleet.Expected[i].State = api.Applied
		}
	}
}

// Evidence says what a run had beside its cluster. Some rules cannot fire without it.
type Evidence struct {
	AuditLog bool
	// Base is set where the run compares with a base or a baseline.
	Base bool
}

// CloseStates leaves unused only what is sure to match nothing. People delete an entry on that word, so one whose
// match may lie in what the run did not look at is unchecked.
func CloseStates(report *api.Report, had Evidence) {
	for i := range report.Expected {
		if e := &report.Expected[i]; e.State == api.Unused && !report.SawAllIn("", api.TopicAccess) {
			e.State = api.Unchecked
		}
	}
	for i := range report.Exceptions {
		if e := &report.Exceptions[i]; e.State == api.Unused && !wasChecked(report, e.Rule, had) {
			e.State = api.Unchecked
		}
	}
}

// wasChecked reports whether a run saw everything on which a rule may fire.
func wasChecked(report *api.Report, id string, had Evidence) bool {
	i := slices.IndexFunc(report.Rules, func(rule api.Rule) bool { return rule.ID == id })
	if i < 0 {
		// A user's own rule is known only with --policy.
		return id == api.GapRule && report.SawAllIn("", api.AllTopics)
	}
	rule := &report.Rules[i]
	switch {
	case slices.Equal(rule.Needs, []string{"gained.any"}) && !had.Base:
		return false
	case rule.Input == "usage":
		return had.AuditLog && report.SawAllIn("", api.TopicAccess|api.TopicActivity)
	case rule.Input == "subject":
		return report.SawAllIn("", api.TopicAccess)
	}
	return report.SawAllIn("", api.ClusterTopics)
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
