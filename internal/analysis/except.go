package analysis

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/source"
)

// exceptions copies the settings' exceptions, each in the state that it has until it is applied.
func (r *Run) exceptions() []api.Exception {
	all := slices.Clone(r.Settings.Exceptions)
	for i := range all {
		all[i].State = api.Unused
		if !all[i].InForce(r.Today) {
			all[i].State = api.Expired
		}
	}
	return all
}

// unknownRules warns of exceptions that can never apply. It is no error, since a user's own rule is known only with --policy.
func unknownRules(report *api.Report) []string {
	ids := []string{api.GapRule}
	for _, rule := range report.Rules {
		ids = append(ids, rule.ID)
	}
	var notes []string
	for _, e := range report.Exceptions {
		if !slices.Contains(ids, e.Rule) {
			notes = append(notes, fmt.Sprintf("%s: there is no rule %s, so this exception does nothing.%s", e.Location, e.Rule, DidYouMean(e.Rule, ids)))
		}
	}
	return notes
}

func except(f *api.Finding, exceptions []api.Exception) {
	for _, i := range f.Narrowing.By {
		if f.Status != api.Resolved {
			exceptions[i].State = api.Applied
		}
	}
	for i := range exceptions {
		if e := &exceptions[i]; f.Status != api.Resolved && e.Covers(f) {
			e.Apply(&f.Status, &f.Exception)
		}
	}
}

// baseDay is the day by which the base's exceptions and entries of expected are in force. For a baseline it is the day
// of its snapshot, so that an expiry is a change. In a gate it is today, since an expiry is not the author's doing.
func (c *cluster) baseDay() string {
	if c.Base == nil || c.Base.Time.IsZero() || c.report.IsGate() {
		return c.Today
	}
	return min(c.Base.Time.UTC().Format(time.DateOnly), c.Today)
}

// renewLapsed makes new the findings whose exception has expired since a day.
func renewLapsed(findings []api.Finding, since string) {
	for i := range findings {
		if f := &findings[i]; f.Status == api.Existing && f.Exception != nil && f.Exception.InForce(since) {
			f.Status = api.New
		}
	}
}

// wouldExcept leaves the exceptions' states as they are.
func wouldExcept(f *api.Finding, exceptions []api.Exception) bool {
	return slices.ContainsFunc(exceptions, func(e api.Exception) bool { return e.State != api.Expired && e.Covers(f) })
}

// exceptAndRank applies exceptions, and keeps of each subject's ranked findings the worst that is not excepted.
//
// So an accepted reader of prod/db who is made cluster-admin is reported. An accepted cluster-wide reader is not
// reported again for reading across namespaces: a milder finding on Secrets that the exception has accepted is dropped.
func exceptAndRank(findings []api.Finding, report *api.Report) []api.Finding {
	exceptions := report.Exceptions
	var ranked []*api.Finding
	for i := range findings {
		if f := &findings[i]; f.Ranking.Place > 0 && f.Status != api.Resolved {
			ranked = append(ranked, f)
		} else {
			except(f, exceptions)
		}
	}
	slices.SortStableFunc(ranked, func(a, b *api.Finding) int { return cmp.Compare(a.Ranking.Place, b.Ranking.Place) })
	reported := map[ident.Subject]*api.Finding{}
	for _, f := range ranked {
		accepted := f.Ranking.Place > 1 && f.Ranking.Covered && !f.Severity.AtLeast(api.High)
		worse := reported[f.Subject]
		f.Ranking.Dropped = worse != nil || accepted
		switch {
		case accepted:
		case worse == nil:
			except(f, exceptions)
			if f.Status != api.Excepted {
				reported[f.Subject] = f
			}
		case report.IsGate() && report.Blocks(f) && !wouldExcept(f, exceptions):
			worse.Ranking.Beneath = append(worse.Ranking.Beneath, f.ExceptionFor())
		}
	}
	return slices.DeleteFunc(findings, func(f api.Finding) bool { return f.Ranking.Dropped })
}

func (c *cluster) exceptGap(gap *api.Gap) {
	brought := c.report.IsGate() && gap.Status == api.New
	changed := c.report.IsGate() && gap.Status == api.Changed
	refused := false
	for i := range c.report.Exceptions {
		switch e := &c.report.Exceptions[i]; {
		case !e.CoversGap(&gap.Gap):
		case brought && !c.mergedAhead(e, &gap.Gap):
			refused = true
		default:
			e.Apply(&gap.Status, &gap.Exception)
		}
	}
	// The status alone tells a reviewer neither of these.
	switch excepted := gap.Status == api.Excepted; {
	case excepted && changed:
		c.note("The inputs of an excepted gap have changed, and what they deploy was not seen: " + gap.What + ".")
	case !excepted && refused:
		c.note(fmt.Sprintf("A new gap is excepted only by its full name, in an exception that is merged first: {rule: gap, object: %q}.", gap.Identity()))
	}
}

// mergedAhead reports whether an exception was merged for a gap that was yet to come. A change may not bring its own
// blind spot, so the exception must be the base's, name the gap in full, and not be there for an older gap of that name.
func (c *cluster) mergedAhead(e *api.Exception, gap *source.Gap) bool {
	fromBase := c.report.ConfigFromBase || len(c.report.ConfigChanges) == 0
	inUse := c.Base != nil && slices.ContainsFunc(c.Base.Gaps, func(old source.Gap) bool { return e.CoversGap(&old) })
	return fromBase && !inUse && (e.Object == gap.Identity() || e.Object == gap.What)
}
