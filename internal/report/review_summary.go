package report

import (
	"fmt"
	"slices"
	"time"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/report/render"
	"secret-audit/internal/util/english"
	"secret-audit/internal/util/lists"
)

// This file has the words with which a review opens.

func reviewFacts(r *api.Review) render.Facts {
	chosen := "all that the input names"
	if narrowing := joined(", ", r.Namespace, prefixed("owned by ", r.Owner), prefixed("selected by ", r.Selector)); narrowing != "" {
		chosen = narrowing
	}
	seen := "complete"
	if !r.Complete {
		seen = "incomplete, with " + english.Count(len(r.Gaps), "gap")
	}
	facts := render.Facts{
		{Name: "Cluster", Value: r.Source},
		{Name: "Date", Value: r.Time.UTC().Format(time.DateTime) + " UTC"},
		{Name: "Namespaces", Value: fmt.Sprintf("%d (%s)", len(r.Namespaces), chosen)},
		{Name: "Baseline", Value: r.Base},
		{Name: "Input", Value: seen},
		{Name: "Made by", Value: "kubectl secret-audit " + r.ToolVersion},
	}
	return slices.DeleteFunc(facts, func(f render.Fact) bool { return f.Value == "" })
}

func reviewSummary(r *api.Review, shown, folded []reviewRow) []string {
	count := func(rows []reviewRow, keep func(reviewRow) bool) int {
		return len(rowSubjects(lists.Filter(rows, keep)))
	}
	var lines []string
	if r.Owner != "" {
		lines = append(lines, "This review is narrowed to the namespaces of "+r.Owner+", and says nothing of any other.")
	}
	if n := count(shown, reviewRow.unexpected); n > 0 {
		lead := "Access that is not expected is held by " + english.Count(n, "subject")
		if wide := count(shown, func(row reviewRow) bool { return row.unexpected() && row.Secrets.Namespace == ident.Any }); wide > 0 {
			lead += fmt.Sprintf(", and by %d of them in every namespace", wide)
		}
		lines = append(lines, lead+".")
	}
	lines = append(lines, reviewReaders(len(rowSubjects(shown)), len(rowSubjects(folded)), r.SawAll(api.TopicAccess)))
	if n := count(folded, func(row reviewRow) bool { return row.unexpected() && !row.Builtin }); n > 0 {
		lines = append(lines, "Among add-ons, the settings do not yet expect "+english.Count(n, "identity")+".")
	}
	unknown := count(shown, func(row reviewRow) bool { return row.Subject.Kind == ident.KindGroup && len(row.Members) == 0 })
	if unknown > 0 {
		lines = append(lines, "The input does not name the members of "+english.Count(unknown, "group")+".")
	}
	if r.ConditionalReaders > 0 {
		lines = append(lines, english.Count(r.ConditionalReaders, "subject")+" may read more, on a condition that the input does not show (--conditional lists them).")
	}
	return lines
}

func reviewReaders(shown, folded int, complete bool) string {
	line := english.Count(shown, "subject") + " can read Secrets in these namespaces"
	if folded > 0 {
		line += ", beside " + english.Count(folded, "identity") + " of add-ons and of Kubernetes itself"
	}
	switch {
	case shown == 0 && !complete:
		return "Who can read Secrets in these namespaces is unknown, since part of the input was not seen."
	case shown == 0:
		return "Only add-ons and Kubernetes itself can read Secrets in these namespaces."
	case !complete:
		return "At least " + line + "."
	}
	return line + "."
}

func rowSubjects(rows []reviewRow) []ident.Subject {
	subjects := lists.Map(rows, func(row reviewRow) ident.Subject { return row.Subject })
	slices.SortFunc(subjects, ident.Subject.Compare)
	return slices.Compact(subjects)
}

func reviewChangeLines(r *api.Review) []string {
	lines := []string{english.Capital(english.Count(len(r.Gained), "entry")) + " gained, and " + english.Count(len(r.Lost), "entry") + " lost."}
	if !r.SawAll(api.TopicAccess) {
		lines[0] += " Other changes may lie in what was not seen."
	}
	return slices.Concat(lines, memberLines(r.MemberChanges, 0), lists.Map(r.SettingsChanges, settingsLine))
}
