package command

import (
	"context"
	"errors"
	"fmt"
	"slices"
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
	c.addConditionalFlagAlone(cmd)
	c.addAddonsFlag(cmd)
	flags.StringVar(&threshold.failOn, "fail-on", failOn, "exit 1 on a new finding of this `severity` or worse: critical, high, medium, low, info or none")
	flags.StringVar(&threshold.gaps, "gaps", "", "`which` gaps give exit 3: all, none, or changed for those that are new or that the change touches (default: changed in gate, and else all)")
	if failOn == NoThreshold {
		RequireFlag(cmd, "fail-on", "gaps")
	}
	completeWith(cmd, "fail-on", "critical", "high", "medium", "low", "info", NoThreshold)
	completeWith(cmd, "gaps", "changed", "all", "none")
	return threshold
}

// ReportOptions are those of a command's report, as far as its flags decide them. It checks the threshold, so call it before Load.
func (c *Common) ReportOptions(command string, threshold *Threshold) (analysis.ReportOptions, error) {
	options := analysis.ReportOptions{Command: command, ToolVersion: ToolVersion(), Time: c.StatedTime()}
	options.AccessMap = slices.ContainsFunc(c.outputs, func(o output) bool { return o.format == "html" })
	var err error
	if threshold.gaps != "" {
		if options.GapPolicy, err = api.ParseGapPolicy(threshold.gaps); err != nil {
			return options, fmt.Errorf("--%w", err)
		}
	}
	// An empty value is refused too, or an unset variable in a script would let every finding pass.
	if threshold.failOn != NoThreshold {
		if options.FailOn, err = api.ParseSeverity(threshold.failOn); err != nil {
			return options, errors.New("--fail-on takes critical, high, medium, low, info or none")
		}
	}
	return options, nil
}

// Audit loads the clusters of a plan, and returns their report.
func (c *Common) Audit(ctx context.Context, options analysis.ReportOptions, plan load.Plan) (*api.Report, *load.Input, error) {
	plan.Content = true
	in, run, err := c.LoadFor(ctx, analysis.Question{Secrets: c.Asked()}, plan)
	if err != nil {
		return nil, nil, err
	}
	engine, err := in.Engine()
	if err != nil {
		return nil, nil, err
	}
	options.Source = in.Model().Source
	if len(in.Clusters) > 1 {
		options.Source = strings.Join(c.Request.Files.Names(), ", ")
	}
	options.Base = in.Base
	options.Commit = in.Commit
	options.ConfigChanges = in.Edits.Files
	options.ExpectedChanges = in.Edits.Expected
	options.ConfigFromBase = in.Edits.FromBase
	report, err := run.Report(ctx, engine, options, in.Clusters)
	return report, in, err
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
