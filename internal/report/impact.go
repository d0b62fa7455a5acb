package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/util/english"
)

// This file has what the formats of impact share, and its CSV.

const (
	revokeTitle    = "Revoke first, or the new values are read too"
	checkTitle     = "Check that no way back was left"
	rotateTitle    = "Rotate"
	restartTitle   = "Then restart"
	automaticTitle = "These get the new values by themselves"
)

func impactHeadline(d *api.Impact) string {
	count := english.Count(len(d.Secrets), "Secret")
	switch {
	case len(d.Secrets) == 0 && len(d.Unnamed) == 0 && d.Complete:
		return d.Target + " leads to no Secret."
	case len(d.Secrets) == 0:
		return "Which Secrets " + d.Target + " leads to is unknown: none is named in what was seen."
	case !d.Complete || len(d.Unnamed) > 0:
		count = "at least " + count
	}
	counts := map[api.Evidence]int{}
	for i := range d.Secrets {
		counts[d.Secrets[i].Evidence]++
	}
	var parts []string
	for _, evidence := range api.Evidences {
		if counts[evidence] > 0 && evidence != "" {
			parts = append(parts, fmt.Sprint(counts[evidence], " ", evidenceWords[evidence]))
		}
	}
	return joined(": ", d.Target+" exposes "+count, english.List(parts)) + "."
}

var evidenceWords = map[api.Evidence]string{
	api.WasRead: "read", api.WasHeld: "held", api.MayBeRead: "possibly read", api.NotSeen: "not read in the logs' span",
}

func unnamedText(d *api.Impact) string {
	if len(d.Unnamed) == 0 {
		return ""
	}
	var phrases []string
	for _, scope := range d.Unnamed {
		phrases = append(phrases, scope.Phrase())
	}
	return "It reaches " + english.Some(phrases, mostSubjects) + ", and the input may not name them all. Run this on the cluster, or on a snapshot of it."
}

// howText is the chain to a Secret, or to its original.
func howText(e *api.Exposed) string {
	if len(e.Path) == 0 {
		return "nothing in the input allows it now"
	}
	if e.CopyOf != (ident.Scope{}) && e.Path[len(e.Path)-1].Parts.Secrets == e.CopyOf {
		return chainText(e.Path) + ", of which this is a copy"
	}
	return chainText(e.Path)
}

// sourceText names where a Secret's value comes from, if not from a person.
func sourceText(e *api.Exposed) string {
	if e.Rotate.Object.Name != "" {
		return e.Rotate.Object.String()
	}
	return e.Deployer
}

func objectNames(objects []ident.Object) []string {
	names := make([]string, len(objects))
	for i, o := range objects {
		names[i] = o.String()
	}
	return names
}

func scopeNames(scopes []ident.Scope) []string {
	names := make([]string, len(scopes))
	for i, scope := range scopes {
		names[i] = scope.String()
	}
	return names
}

// splitConsumers parts those that must restart, which come first, from the others.
func splitConsumers(d *api.Impact) (restart, automatic []api.Restart) {
	i := slices.IndexFunc(d.Consumers, func(r api.Restart) bool { return !r.Restart })
	if i < 0 {
		i = len(d.Consumers)
	}
	return d.Consumers[:i], d.Consumers[i:]
}

// impactCSV has one row for each item of the work list.
func impactCSV(d *api.Impact, row func(cells ...string)) {
	row("step", "kind", "namespace", "name", "action", "command", "type", "owner", "level", "read", "evidence", "producer", "consumers", "chain")
	task := func(step string, t *api.Task) {
		row(step, t.Object.Kind, t.Object.Namespace, t.Object.Name, t.Text, strings.Join(t.Commands, "; "), "", "", "", "", "", "", "", "")
	}
	for i := range d.Revoke {
		task("revoke", &d.Revoke[i])
	}
	for i := range d.Check {
		task("check", &d.Check[i])
	}
	for i := range d.Secrets {
		e, read := &d.Secrets[i], ""
		if e.Read != nil {
			read = strconv.FormatBool(*e.Read)
		}
		row("rotate", "Secret", e.Namespace, e.Name, joined(" ", e.Rotate.Text, copiesText(e)), strings.Join(e.Rotate.Commands, "; "), e.Type, e.Owner,
			string(e.Level), read, joined(": ", string(e.Evidence), e.Because), sourceText(e), strings.Join(objectNames(e.Consumers), "; "), howText(e))
	}
	if text := unnamedText(d); text != "" {
		task("rotate", &api.Task{Text: text})
	}
	restart, automatic := splitConsumers(d)
	for i := range restart {
		task("restart", &restart[i].Task)
	}
	for i := range automatic {
		task("automatic", &automatic[i].Task)
	}
}

func copiesText(e *api.Exposed) string {
	if len(e.Copies) == 0 {
		return ""
	}
	return "Its value also stands in " + english.List(objectNames(e.Copies)) + "."
}
