package api

import (
	"errors"
	"slices"
)

// Verdict is what the exit code says, in a word.
type Verdict string

// The verdicts.
const (
	Pass       Verdict = "pass"
	Fail       Verdict = "fail"
	Incomplete Verdict = "incomplete"
)

// GapPolicy says which gaps keep a run from passing.
type GapPolicy string

// The policies.
const (
	AllGaps     GapPolicy = "all"
	ChangedGaps GapPolicy = "changed"
	NoGaps      GapPolicy = "none"
)

// ParseGapPolicy reads a policy's name.
func ParseGapPolicy(text string) (GapPolicy, error) {
	if policy := GapPolicy(text); policy == AllGaps || policy == ChangedGaps || policy == NoGaps {
		return policy, nil
	}
	return "", errors.New("gaps must be changed, all or none")
}

// Counts reports whether a gap keeps the run from passing. With nothing to compare with, every gap is a change.
func (r *Report) Counts(g *Gap) bool {
	policyPasses := r.GapPolicy == NoGaps || r.GapPolicy == ChangedGaps && g.Status == Existing
	return !g.IsWaived() && !policyPasses
}

// IsWaived reports whether a gap counts under no policy.
func (g *Gap) IsWaived() bool { return g.Tolerated || g.Accepted || g.Status == Excepted }

// HasNewGap reports whether the run has missed something that its base saw. Such a run makes no baseline: all that it
// missed would seem new the next time. A tolerated gap may stay for good, and so holds no baseline back.
func (r *Report) HasNewGap() bool {
	return slices.ContainsFunc(r.Gaps, func(g Gap) bool { return g.Status == New && !g.Tolerated })
}

// Conclude counts the findings and gives the verdict.
func (r *Report) Conclude() {
	s := &r.Summary
	bySeverity := map[Severity]*int{Critical: &s.Critical, High: &s.High, Medium: &s.Medium, Low: &s.Low, Info: &s.Info}
	byStatus := map[Status]*int{New: &s.New, Existing: &s.Existing, Resolved: &s.Resolved, Excepted: &s.Excepted}
	verdict := Pass
	for i := range r.Gaps {
		if r.Counts(&r.Gaps[i]) {
			verdict = Incomplete
		}
	}
	for _, f := range r.Findings {
		*byStatus[f.Status]++
		if f.Open() {
			*bySeverity[f.Severity]++
		}
		if r.Blocks(f) {
			verdict = Fail
		}
	}
	if r.FailOn != "" {
		r.Verdict = verdict
	}
}

// Open reports whether the finding is neither resolved nor excepted.
func (f *Finding) Open() bool { return f.Status == New || f.Status == Existing }

// Blocks reports whether a finding counts against the threshold.
func (r *Report) Blocks(f *Finding) bool { return f.Fails(r.FailOn) }

// Fails reports whether the finding is new, and at least as severe as a threshold.
func (f *Finding) Fails(failOn Severity) bool { return f.Status == New && f.Severity.AtLeast(failOn) }
