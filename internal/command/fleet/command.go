// Package fleet is the command that joins the reports of many clusters into one.
package fleet

import (
	"context"
	"errors"
	"runtime"
	"slices"

	"github.com/spf13/cobra"

	"secret-audit/internal/analysis"
	"secret-audit/internal/api"
	"secret-audit/internal/command"
	"secret-audit/internal/load"
	"secret-audit/internal/util/english"
)

type options struct {
	threshold *command.Threshold
	fleet     load.Fleet
	stale     string
}

// kubectlFlags leaves out those that name a server or a login, which would send one cluster's credential to all.
var kubectlFlags = []string{"kubeconfig", "as", "as-group", "request-timeout"}

// NewCommand makes fleet.
func NewCommand(c *command.Common) *cobra.Command {
	var o options
	cmd := &cobra.Command{
		Use:   "fleet [SNAPSHOT|DIR]...",
		Short: "What is exposed in many clusters, and where do they differ?",
		Long: `Joins snapshots into one report, or reads several kubeconfig contexts, four at a time. A cluster is named by its file,
which ends in .snapshot, .snap or .gz, or by the folder that nightly writes.

A cluster that cannot be read, is stale, or is in the baseline and missing now is a gap, and keeps its old baseline. If
it is gone for good, delete its file from the baseline. A second run after --save finds nothing new, so a job that may
be retried should save to another folder.`,
		Example: `  kubectl secret-audit fleet snapshots/ -o html=fleet.html
  kubectl secret-audit fleet --contexts 'prod-*' --baseline last/ --save last/ --fail-on high`,
		Args: cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			o.fleet.Snapshots = args
			return run(cmd.Context(), c, o)
		},
	}
	c.AddClusterFlags(cmd)
	c.AddKubectlFlags(cmd, kubectlFlags...)
	c.AddReadValuesFlag(cmd)
	o.threshold = c.AddReportFlags(cmd, command.NoThreshold)
	flags := cmd.Flags()
	flags.StringArrayVar(&o.fleet.Contexts, "contexts", nil, "read the kubeconfig contexts that fit this `pattern`, in which * stands for any text")
	flags.StringVar(&o.fleet.Baseline, "baseline", "", "a `folder` of earlier snapshots to compare with; only new findings then count")
	flags.StringVar(&o.fleet.Save, "save", "", "a `folder` in which to save the next baseline")
	flags.StringVar(&o.stale, "stale-after", "2d", "the `span` after which a snapshot is a gap")
	command.RequireFlag(cmd, "contexts", slices.Concat(kubectlFlags, command.ListingFlags)...)
	return cmd
}

func run(ctx context.Context, c *command.Common, o options) error {
	oldest, ok := load.ParseMoment(o.stale, c.RealTime(), 0)
	if !ok {
		return errors.New("--stale-after must be a span such as 2d or 12h")
	}
	reportOptions, err := c.ReportOptions("fleet", o.threshold)
	if err != nil {
		return err
	}
	// One command is advised for all the clusters that share a finding. It must not act on whichever context is current.
	c.Advise("--context", "CONTEXT")
	c.AdviseKubectl("--context", "CONTEXT")
	in, audit, err := c.Load(ctx, load.Plan{Content: true, Fleet: &o.fleet})
	if err != nil {
		return err
	}
	next, err := newBaselines(c, o, in.Members)
	if err != nil {
		return err
	}
	defer next.discard()

	reportOptions.Base = in.Base
	reportOptions.Source = english.Count(len(in.Members), "cluster")
	work := &fleetAudit{common: c, input: in, run: audit, oldest: oldest, next: next}
	report, err := work.auditAll(ctx, reportOptions, atOnce(&o.fleet))
	if err != nil {
		return err
	}
	if err := c.RefuseMistyped(analysis.MistypedNamespace(c.Namespace(), work.namespaces.UnsortedList())); err != nil {
		return err
	}
	// The baselines move on only once every report is written, or what is new now would never be seen.
	if err := c.Write(ctx, report); err != nil {
		return err
	}
	if err := next.commit(); err != nil {
		return err
	}
	if !slices.ContainsFunc(report.Clusters, func(cluster api.ClusterSummary) bool { return !cluster.Time.IsZero() }) {
		return errors.New("no cluster could be read: the gaps above say why")
	}
	return command.Outcome(report)
}

// atOnce bounds memory. A live cluster is mostly waited for, and a snapshot keeps a processor busy.
func atOnce(fleet *load.Fleet) int {
	const few = 4
	if len(fleet.Contexts) > 0 {
		return few
	}
	return min(few, runtime.GOMAXPROCS(0))
}
