package command

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"secret-audit/internal/analysis"
	"secret-audit/internal/api"
	"secret-audit/internal/load"
)

// Threshold holds the flags that decide a report's verdict.
type Threshold struct{ failOn, gaps string }

// NoThreshold is the value of --fail-on with which no finding fails a run.
const NoThreshold = "none"

// AddReportFlags offers what every command that writes a Report takes. failOn is the default of --fail-on.
func (c *Common) AddReportFlags(cmd *cobra.Command, failOn string) *Threshold {
	threshold, flags := &Threshold{}, cmd.Flags()
	c.AddOutputFlag(cmd, &api.Report{})
	c.AddPolicyFlag(cmd)
	c.AddNamespaceFlags(cmd)
	c.AddConditionalFlag(cmd)
	flags.StringVar(&threshold.failOn, "fail-on", failOn, "exit 1 on a new finding of this `severity` or worse: critical, high, medium, low, info or none")
	flags.StringVar(&threshold.gaps, "gaps", "", "`which` gaps give exit 3: all, none, or changed for those that are new or that the change touches (default: changed in gate, and else all)")
	flags.BoolVar(&c.Display.All, "all", false, "show every finding in full, and fold none")
	completeWith(cmd, "fail-on", "critical", "high", "medium", "low", "info", NoThreshold)
	completeWith(cmd, "gaps", "changed", "all", "none")
	return threshold
}

// NewReport starts the report of a command. It checks the threshold, so call it before Load.
func (c *Common) NewReport(command string, threshold *Threshold) (*api.Report, error) {
	r := &api.Report{
		Header:      api.NewHeader("Report", nil),
		Command:     command,
		ToolVersion: ToolVersion(),
		Time:        c.StatedTime(),
		Namespace:   c.Namespace(),
	}
	if c.writes("html") {
		r.AccessMap = &api.AccessMap{Conditional: c.conditional}
	}
	var err error
	if threshold.gaps != "" {
		if r.GapPolicy, err = api.ParseGapPolicy(threshold.gaps); err != nil {
			return nil, fmt.Errorf("--%w", err)
		}
	}
	if threshold.failOn != NoThreshold && threshold.failOn != "" {
		r.FailOn, err = api.ParseSeverity(threshold.failOn)
	}
	return r, err
}

// Audit loads the clusters of a plan, and judges them into a report.
func (c *Common) Audit(ctx context.Context, r *api.Report, plan load.Plan) (*load.Input, error) {
	plan.Content = true
	in, run, err := c.LoadFor(ctx, analysis.Question{Secrets: c.Asked()}, plan)
	if err != nil {
		return nil, err
	}
	engine, err := in.Engine()
	if err != nil {
		return nil, err
	}
	DescribeInput(r, in)
	r.Source = in.Model().Source
	if len(in.Clusters) > 1 {
		r.Source = strings.Join(c.Request.Files.Names(), ", ")
	}
	r.AddGaps(in.Clusters[0].BaselineGaps...)
	return in, run.Report(ctx, engine, r, in.Clusters)
}

// DescribeInput gives a report what the loading has settled, before anything is judged.
func DescribeInput(r *api.Report, in *load.Input) {
	r.Base = in.Base
	r.ConfigChanges = in.Edits.Files
	r.ExpectedChanges = in.Edits.Expected
	r.ConfigFromBase = in.Edits.FromBase
	r.GapPolicy = cmp.Or(r.GapPolicy, in.Settings.Gaps)
	if r.IsGate() {
		r.GapPolicy = cmp.Or(r.GapPolicy, api.ChangedGaps)
	}
}

// Outcome is what a command returns once it has written a report.
func Outcome(r *api.Report) error {
	switch r.Verdict {
	case api.Fail:
		return ErrFailed
	case api.Incomplete:
		return ErrIncomplete
	}
	return nil
}
