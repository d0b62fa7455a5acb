// Package scan is the command that shows what is exposed.
package scan

import (
	"context"
	"path/filepath"

	"github.com/spf13/cobra"

	"secret-audit/internal/command"
	"secret-audit/internal/load"
	"secret-audit/internal/util/shell"
)

type options struct {
	threshold *command.Threshold
	baseline  string
}

// NewCommand makes scan.
func NewCommand(c *command.Common) *cobra.Command {
	var o options
	cmd := &cobra.Command{
		Use:   "scan [PATH]...",
		Short: "What is exposed, worst first?",
		Long: `Reports who can read too much, and the credentials that lie outside Secrets. It reads the paths that you name, or else
the cluster of your current context. With paths, --context and --kubeconfig only go into the commands that it advises.`,
		Example: `  kubectl secret-audit scan -n prod
  kubectl secret-audit scan manifests/ --fail-on high -o html=report.html`,
		Args: c.PathArgs(otherMeanings),
		RunE: func(cmd *cobra.Command, _ []string) error { return run(cmd.Context(), c, o) },
	}
	c.AddInputFlags(cmd, command.AdvisedFlags...)
	c.AddReadValuesFlag(cmd)
	c.AddLogFlags(cmd)
	o.threshold = c.AddReportFlags(cmd, command.NoThreshold)
	cmd.Flags().StringVar(&o.baseline, "baseline", "", "an earlier `snapshot` to compare with; only new findings then count")
	return cmd
}

func otherMeanings(arg string) string {
	if filepath.Ext(arg) != "" {
		return "scan takes the paths to read. To write a report, add -o FORMAT=" + shell.Command(arg)
	}
	return "scan takes the paths to read. For a namespace, add -n NAMESPACE, and for one Secret, run who-can NAMESPACE/NAME."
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
