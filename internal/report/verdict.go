package report

import (
	"fmt"
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/util/english"
	"secret-audit/internal/util/lists"
)

// This file has the sentences with which a report opens.

// compares reports whether new findings stand apart from existing ones.
func compares(r *api.Report) bool { return r.Base != "" }

// headline is the verdict, or else the count of findings.
func headline(r *api.Report) string { return headlineAbout(r, "") }

// headlineWithSource is for a format that names the input nowhere else.
func headlineWithSource(r *api.Report) string {
	if r.Source == "." {
		return headlineAbout(r, "this folder")
	}
	return headlineAbout(r, r.Source)
}

// leftUnchecked reports whether a finding that the headline would count may lie in a gap.
// In a gate, a gap that the change does not touch hides nothing new.
func leftUnchecked(r *api.Report) bool {
	if r.IsGate() {
		return slices.ContainsFunc(r.Gaps, func(g api.Gap) bool { return g.Status != api.Existing })
	}
	return !r.SawAll(api.AllTopics)
}

func headlineAbout(r *api.Report, input string) string {
	place := prefixed(" for namespace ", r.NarrowedTo) + prefixed(" in ", input)
	const unseen = ", but part of the input was not seen"
	noun := "finding"
	if compares(r) || r.IsGate() {
		noun = "new finding"
	}
	switch r.Verdict {
	case api.Fail:
		blocking := len(lists.Filter(r.Findings, r.Blocks))
		return fmt.Sprintf("Failed: %s at or above %s%s", english.Count(blocking, noun), r.FailOn, place)
	case api.Incomplete:
		return fmt.Sprintf("Incomplete: no %s at or above %s%s", noun, r.FailOn, place) + unseen
	}
	text := english.Capital(english.Count(r.Summary.New, noun)) + place
	if r.Verdict == api.Pass {
		text = fmt.Sprintf("Passed: no %s at or above %s%s", noun, r.FailOn, place)
	}
	if leftUnchecked(r) {
		return text + unseen
	}
	return text
}

func severityCounts(s *api.Summary) []int {
	return []int{s.Critical, s.High, s.Medium, s.Low, s.Info}
}

func scopeLine(r *api.Report) string {
	line := seenText(r) + " " + readersText(r)
	if r.IsFleet() {
		line = fleetLine(r)
	} else if r.Summary.ExpectedReaders > 0 {
		line += fmt.Sprintf(" The settings expect all the access of %d.", r.Summary.ExpectedReaders)
	}
	return line + between(" Narrowed to ", r.Namespace, ".") + between(" Settings: ", r.Settings, ".")
}

// seenText leaves out a count of zero, which may mean only that nothing was listed.
func seenText(r *api.Report) string {
	s := &r.Summary
	if s.Objects == 0 {
		return "No object was seen."
	}
	text := english.Count(s.Objects, "object")
	if s.Namespaces > 0 {
		text += " in " + english.Count(s.Namespaces, "namespace")
	}
	if s.Secrets > 0 {
		text += ", with " + english.Count(s.Secrets, "Secret")
	}
	if !r.SawAll(api.TopicContent) {
		return "Saw " + text + "."
	}
	return text + "."
}

func readersText(r *api.Report) string {
	s, subjects := &r.Summary, english.Count(r.Summary.Readers, "subject")
	sawAll := r.SawAll(api.TopicAccess)
	if !sawAll {
		subjects = "At least " + subjects
	}
	switch {
	case s.Readers == 0 && !sawAll:
		return "Who can read Secrets is unknown: no reader is in what was seen."
	case s.Readers == 0:
		return "Only Kubernetes' own identities can read " + joined(" in ", "Secrets", r.NarrowedTo) + "."
	case s.ClusterWideReaders == 0:
		return subjects + " can read some of the Secrets."
	case s.ClusterWideReaders == s.Readers:
		return subjects + " can read every Secret."
	}
	return fmt.Sprintf("%s can read Secrets, and %d of them can read every Secret.", subjects, s.ClusterWideReaders)
}

// changeLine is empty for a report that has no base.
func changeLine(r *api.Report) string {
	if !compares(r) {
		return ""
	}
	s := &r.Summary
	counts := fmt.Sprintf("Against %s%s: %d new, %d resolved, %d existing.", r.Base, asSeen(r), s.New, s.Resolved, s.Existing)
	return joined(" ", counts, otherChangesText(r))
}

// asSeen follows a report's claim that something is absent or gone, and is empty where the claim needs no caveat.
func asSeen(r *api.Report) string {
	if leftUnchecked(r) {
		return ", in what was seen"
	}
	return ""
}

func configLine(r *api.Report) string {
	if len(r.ConfigChanges) == 0 {
		return ""
	}
	line := "This change edits the audit's own settings or policies (" + english.List(r.ConfigChanges) + "). "
	if r.ConfigFromBase {
		return line + "The base's were used."
	}
	return line + "The result follows the edited ones: review them."
}
