// Package scan is the command that shows what is exposed.
package scan

import (
	"context"

	"github.com/spf13/cobra"

	"secret-audit/internal/command"
	"secret-audit/internal/load"
)

type options struct {
	threshold *command.Threshold
	baseline  string
}

// NewCommand makes scan.
func NewCommand(c *command.Common) *cobra.Command {
	var o options
	cmd := &cobra.Command{
		Use:   "scan",
		Short: "Show what is exposed, worst first",
		Example: `  kubectl secret-audit scan -n prod
  kubectl secret-audit scan -f manifests/ --fail-on high
  kubectl secret-audit scan --baseline last-night.snapshot -o html=report.html`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return run(cmd.Context(), c, o) },
	}
	c.AddInputFlags(cmd)
	c.AddReadValuesFlag(cmd)
	c.AddLogFlags(cmd)
	o.threshold = c.AddReportFlags(cmd, command.NoThreshold)
	cmd.Flags().StringVar(&o.baseline, "baseline", "", "an earlier `snapshot` to compare with; only new findings then count")
	return cmd
}

func run(ctx context.Context, c *command.Common, o options) error {
	reportOptions, err := c.ReportOptions("scan", o.threshold)
	if err != nil {
		return err
	}
	plan := load.Plan{
		Several: true,
		Lists:   func(*load.Input) load.ListPlan { return load.ListPlan{Secrets: c.Asked()} },
	}
	if o.baseline != "" {
		plan.Baselines = []string{o.baseline}
	}
	report, _, err := c.Audit(ctx, reportOptions, plan)
	if err != nil {
		return err
	}
	if err := c.Write(ctx, report); err != nil {
		return err
	}
	return command.Outcome(report)
}
