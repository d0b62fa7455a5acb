package report

import (
	"cmp"
	"encoding/csv"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/util/lists"
)

func writeCSV(w io.Writer, doc api.Document, _ Options) error {
	out := csv.NewWriter(w)
	row := func(cells ...string) {
		for i, cell := range cells {
			cells[i] = Printable(cell)
			// A spreadsheet runs a cell that starts with one of these signs as a formula.
			if strings.IndexAny(strings.TrimSpace(cell), "=+-@＝＋－＠") == 0 {
				cells[i] = "'" + cells[i]
			}
		}
		_ = out.Write(cells) // Error reports it below.
	}

	switch d := doc.(type) {
	case *api.Report:
		reportCSV(d, row)
	case *api.Review:
		reviewCSV(d, row)
	case *api.Impact:
		impactCSV(d, row)
	case *api.Activity:
		activityCSV(d, row)
	default:
		accessCSV(asList(doc), row)
	}
	out.Flush()
	return out.Error()
}

func reportCSV(r *api.Report, row func(cells ...string)) {
	row("severity", "rule", "status", "kind", "namespace", "name", "field", "subject", "location", "message", "chain", "fix", "fingerprint", "target", "owner")
	for _, f := range r.Findings {
		row(string(f.Severity), f.Rule, string(f.Status), f.Object.Kind, f.Object.Namespace, f.Object.Name, f.Field, subjectName(f.Subject),
			f.Location.String(), f.Message, chainText(f.Path), f.Fix, f.Fingerprint, f.Target, f.Owner)
	}
	for _, g := range r.Gaps {
		row("", api.GapRule, string(g.Status), g.Kind, g.Namespace, "", "", "", g.Location.String(), g.What+": "+g.Why, "", g.Hint, "", g.Cluster, "")
	}
}

func accessCSV(list *api.AccessList, row func(cells ...string)) {
	row("subject", "namespace", "secret", "level", "builtin", "chain", "grant", "location", "expected")
	for entries := range list.Entries(api.Fold{}) {
		for _, a := range entries {
			grant, at := firstGrant(a.Path)
			row(a.Subject.String(), a.Secrets.Namespace, a.Secrets.Name, string(a.Level), strconv.FormatBool(a.Builtin), chainText(a.Path), grant, at.String(),
				strconv.FormatBool(a.Expected))
		}
	}
}

// reviewCSV has a row for each entry, and then one for each that is lost. Each row names its cluster and time, since sheets get split by owner.
func reviewCSV(r *api.Review, write func(cells ...string)) {
	owners := map[string]string{ident.Any: "(cluster-wide)"}
	for _, ns := range r.Namespaces {
		owners[ns.Name] = ns.Owner
	}
	rows := reviewRows(r)
	slices.SortStableFunc(rows, func(a, b reviewRow) int {
		return cmp.Or(
			lists.TrueFirst(!a.Builtin, !b.Builtin),
			lists.TrueFirst(a.Addon == "", b.Addon == ""),
			lists.TrueFirst(!a.Expected, !b.Expected),
			cmp.Compare(owners[a.Secrets.Namespace], owners[b.Secrets.Namespace]),
		)
	})
	write("owner", "namespace", "secret", "subject", "members", "level", "expected", "reason", "decision",
		"change", "chain", "grant", "location", "addon", "builtin", "cluster", "time", "complete")
	for _, row := range slices.Concat(rows, changedRows(r.Lost, lost)) {
		grant, at := firstGrant(row.Path)
		expected := strconv.FormatBool(row.Expected)
		if row.change == lost {
			expected = ""
		}
		write(owners[row.Secrets.Namespace], row.Secrets.Namespace, joined(" other than ", row.Secrets.Name, exceptText(row.Access)),
			row.Subject.String(), strings.Join(row.Members, "; "), string(row.Level), expected, row.Reason, "",
			row.change, chainText(row.Path), grant, at.String(), row.Addon, strconv.FormatBool(row.Builtin),
			r.Source, r.Time.Format(time.RFC3339), strconv.FormatBool(r.Complete))
	}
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
			string(e.Level), read, joined(": ", string(e.Evidence), e.Because), sourceText(e), strings.Join(lists.Strings(e.Consumers), "; "), howText(e))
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

func activityCSV(d *api.Activity, row func(cells ...string)) {
	row("list", "subject", "by", "action", "verb", "resource", "namespace", "name", "count", "first", "last", "failed", "routine", "allowedBy")
	for _, list := range loggedLists(d) {
		for _, access := range list.accesses {
			if access.Resource == "" {
				access.Resource, access.Namespace, access.Name = "secrets", access.Secrets.Namespace, access.Secrets.Name
			}
			row(list.name, access.Subject.String(), subjectName(access.By), access.Action, access.Verb, access.Resource, access.Namespace, access.Name, strconv.Itoa(access.Count),
				api.LogTime(access.First), api.LogTime(access.Last), strconv.FormatBool(access.Failed), strconv.FormatBool(access.Routine), strings.Join(access.AllowedBy, "; "))
		}
	}
}
