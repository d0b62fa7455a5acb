package report

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/util/lists"
)

// reviewCSV has a row for each entry, and then one for each that is lost. Each says what it is of, since sheets get split by owner.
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
