// Package nightly is the command that compares a cluster with the last run, and keeps dated reports in a folder.
package nightly

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"secret-audit/internal/api"
	"secret-audit/internal/command"
	"secret-audit/internal/load"
	"secret-audit/internal/model"
)

// A CronJob's pod is given its Job's name in this variable.
const runVariable = "SECRET_AUDIT_RUN"

type options struct {
	threshold         *command.Threshold
	folder, run, keep string
}

// NewCommand makes nightly.
func NewCommand(c *command.Common) *cobra.Command {
	var o options
	cmd := &cobra.Command{
		Use:   "nightly DIR",
		Short: "What is new since the last run?",
		Long: `Scans against the snapshot of the last run, and fails on what is new. It writes report.html, metrics.prom and
last.snapshot into DIR, and dated copies into DIR/history.

A retry is compared with the same baseline as its first attempt. A run that fails, or that has a new gap, keeps the
baseline. A damaged baseline is a gap for one night, and the newest usable one takes its place. Old files are removed
before new ones are written, so a full volume recovers.`,
		Example: `  kubectl secret-audit nightly reports/
  kubectl secret-audit nightly reports/ --keep 90d --fail-on medium`,
		Args: c.Args(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			o.folder = args[0]
			return run(cmd.Context(), c, o)
		},
	}
	c.AddInputFlags(cmd, command.AdvisedFlags...)
	c.AddReadValuesFlag(cmd)
	c.AddLogFlags(cmd)
	o.threshold = c.AddReportFlags(cmd, string(api.High))
	cmd.Flags().StringVar(&o.keep, "keep", "30d", "the `span` for which dated reports and snapshots are kept")
	cmd.Flags().StringVar(&o.run, "run", "", "the `name` of this run, which a retry repeats (default: $"+runVariable+", or else today's date)")
	return cmd
}

// run reports even where the folder cannot be written, and then fails with what it could not do.
func run(ctx context.Context, c *command.Common, o options) error {
	now := c.RealTime()
	oldest, ok := load.ParseMoment(o.keep, now, 0)
	if !ok {
		return errors.New("--keep must be a span such as 30d")
	}
	runName := cmp.Or(o.run, c.Getenv(runVariable), now.Format(time.DateOnly))
	past, err := openHistory(c.Request.Dir.Abs(filepath.Join(o.folder, "history")), runName, now)
	if err != nil {
		return err
	}
	last, err := addOutputs(c, o.folder, past)
	if err != nil {
		return err
	}
	reportOptions, err := c.ReportOptions("scan", o.threshold)
	if err != nil {
		return err
	}
	folderFault := errors.Join(past.create(), past.adopt(c.Request.Dir.Abs(last.Name)))

	// The cluster is read once, so that no change can fall between the report and the next baseline.
	baselines := past.baselines()
	if len(baselines) == 0 {
		reportOptions.Notes = []api.Note{api.NewNote("There is no baseline yet, so every finding is new.")}
	}
	report, in, err := c.Audit(ctx, reportOptions, load.Plan{Baselines: baselines})
	if err != nil {
		return errors.Join(err, folderFault)
	}
	night := in.Clusters[0]
	night.Head.Settings = &model.Settings{Entries: in.Settings.Record(), Reported: true}

	// Pruning comes before writing, since on a full volume nothing else makes room.
	tried := baselines[:min(len(night.BaselineGaps)+1, len(baselines))]
	if night.Base == nil {
		tried = nil
	}
	pruneFault := past.prune(oldest, tried)

	// The baseline moves on only once every report is written, or what was new tonight would never be seen.
	if err := errors.Join(folderFault, c.Write(ctx, report)); err != nil {
		return errors.Join(err, pruneFault)
	}
	if err := c.WriteFile(ctx, last, c.SnapshotOf(night.Head)); err != nil {
		return errors.Join(err, pruneFault)
	}
	if night.Base == nil || !report.HasNewGap() {
		err = c.WriteFile(ctx, command.SnapshotFile(past.currentPath(snapshotSuffix)), c.SnapshotOf(night.Head))
	}
	return cmp.Or(errors.Join(err, pruneFault), command.Outcome(report))
}

// addOutputs has the report written into the folder, and gives the file for the latest snapshot.
func addOutputs(c *command.Common, folder string, past *history) (last command.File, err error) {
	// Once a folder has a history, the latest files in it are nightly's own, even where a fault has damaged them.
	latest := func(file command.File) command.File {
		file.IsOwn = len(past.files) > 0
		return file
	}
	last = latest(command.SnapshotFile(filepath.Join(folder, load.LastSnapshot)))
	return last, errors.Join(
		c.AddOutput("html", command.ReportFile("html", past.currentPath("html"))),
		c.AddOutput("json", command.ReportFile("json", past.currentPath("json"))),
		c.AddOutput("html", latest(command.ReportFile("html", filepath.Join(folder, "report.html")))),
		c.AddOutput("prometheus", latest(command.ReportFile("prometheus", filepath.Join(folder, "metrics.prom")))),
		c.CheckFile(last),
	)
}
