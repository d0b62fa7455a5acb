package analysis

import (
	"secret-audit/internal/allowlist"
	"secret-audit/internal/api"
)

// NewStock is allowlist.NewStock.
var NewStock = allowlist.NewStock

// Expectations copies the entries of expected, each in the state that it has until it is used.
func (r *Run) Expectations() []api.Expectation {
	var report api.Report
	allowlist.OpenStates(&report, r.Settings, r.Today)
	return report.Expected
}

func conclude(report *api.Report) { (&Run{}).conclude(report) }
