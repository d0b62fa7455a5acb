package report

import (
	"strings"
	"testing"

	"secret-audit/internal/testutil/reference"
	"secret-audit/internal/util/lists"
)

func TestReferenceOfMetrics(t *testing.T) {
	page := reference.New(t, "Metrics", "`-o prometheus` writes these gauges, and `nightly` writes them to `metrics.prom`. A label with no value is left out.")
	page.Table([]string{"Gauge", "Labels", "Meaning"}, lists.Map(newGauges().all(), func(g *gauge) []string {
		return []string{reference.Code(g.name), strings.Join(lists.Map(g.labels, reference.Code), ", "), g.help}
	}))
	page.Heading("PolicyReports")
	page.Text("`-o policyreport` writes `wgpolicyk8s.io/v1alpha2`, with a report for each namespace that is split at 200 KiB. Gaps, findings on " +
		"cluster-wide objects and those of a fleet go into ClusterPolicyReports. A finding is `fail` from medium up, `warn` below that, and `skip` " +
		"when it is excepted. A gap is `error`, or `skip` when it is excepted or tolerated.")
	page.Check("metrics.md")
}
