package report

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"

	"secret-audit/internal/api"
)

var csvFormat = format{
	name:    "csv",
	write:   writeCSV,
	fits:    oneOf(is[*api.Report], hasChains, is[*api.Review], is[*api.Impact], is[*api.Activity]),
	opening: `severity,rule,status,|subject,namespace,secret,|owner,namespace,secret,|step,kind,namespace,|list,subject,by,`,
}

func writeCSV(w io.Writer, doc api.Document, _ Options) error {
	out := csv.NewWriter(w)
	row := func(cells ...string) {
		for i, cell := range cells {
			// A spreadsheet runs a cell that starts so as a formula.
			cells[i] = Printable(cell)
			if strings.IndexAny(strings.TrimSpace(cell), "=+-@＝＋－＠") == 0 {
				cells[i] = "'" + cells[i]
			}
		}
		_ = out.Write(cells) // Error reports it below.
	}
	switch r := doc.(type) {
	case *api.Report:
		row("severity", "rule", "status", "kind", "namespace", "name", "field", "subject", "location", "message", "chain", "fix", "fingerprint", "target", "owner")
		for _, f := range r.Findings {
			row(string(f.Severity), f.Rule, string(f.Status), f.Object.Kind, f.Object.Namespace, f.Object.Name, f.Field, subjectName(f.Subject),
				f.Location.String(), f.Message, chainText(f.Path), f.Fix, f.Fingerprint, f.Target, f.Owner)
		}
		for _, g := range r.Gaps {
			row("", api.GapRule, string(g.Status), g.Kind, g.Namespace, "", "", "", g.Location.String(), g.What+": "+g.Why, "", g.Hint, "", g.Cluster, "")
		}
	case *api.Review:
		reviewCSV(r, row)
	case *api.Impact:
		impactCSV(r, row)
	case *api.Activity:
		activityCSV(r, row)
	default:
		row("subject", "namespace", "secret", "level", "builtin", "chain", "grant", "location", "expected")
		for entries := range asList(doc).Entries(api.Fold{}) {
			for _, a := range entries {
				grant, at := firstGrant(a.Path)
				row(a.Subject.String(), a.Secrets.Namespace, a.Secrets.Name, string(a.Level), strconv.FormatBool(a.Builtin), chainText(a.Path), grant, at.String(),
					strconv.FormatBool(a.Expected))
			}
		}
	}
	out.Flush()
	return out.Error()
}
