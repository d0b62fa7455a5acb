package cli

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"secret-audit/internal/api"
	"secret-audit/internal/command/nightly"
	"secret-audit/internal/load"
	"secret-audit/internal/model"
)

// A CronJob's pod is given its Job's name in this variable.
const runVariable = "SECRET_AUDIT_RUN"

type nightlyFlags struct {
	reportFlags
	run, keep string
}

func (a *app) nightlyCommand() *cobra.Command {
	var f nightlyFlags
	cmd := &cobra.Command{
		Use: "nightly DIR", Short: "Compare with the last run, keep dated reports, and fail on what is new", Args: expecting(1, 1),
		Long: "Scans against the snapshot of the last run. It writes report.html, metrics.prom and last.snapshot into DIR, and dated\n" +
			"copies into DIR/history. A retry is compared with the same baseline, and a run that fails keeps that baseline.",
		Example: `  kubectl secret-audit nightly reports/
  kubectl secret-audit nightly reports/ --keep 90d --fail-on medium`,
		RunE: func(cmd *cobra.Command, args []string) error { return a.nightly(cmd.Context(), args[0], f) },
	}
	a.inputFlags(cmd)
	a.valuesFlag(cmd)
	a.logFlags(cmd)
	a.reportFlags(cmd, &f.reportFlags, string(api.High))
	cmd.Flags().StringVar(&f.keep, "keep", "30d", "the `span` for which dated reports and snapshots are kept")
	cmd.Flags().StringVar(&f.run, "run", "", "the `name` of this run, which a retry repeats (default: $"+runVariable+", or else today's date)")
	return cmd
}

func (a *app) nightly(ctx context.Context, dir string, f nightlyFlags) error {
	now := a.reportTime()
	oldest, ok := parseMoment(f.keep, now, 0)
	if !ok {
		return errors.New("--keep must be a span such as 30d")
	}
	past, err := nightly.Open(a.dir.Abs(filepath.Join(dir, "history")), cmp.Or(f.run, a.Getenv(runVariable), now.Format(time.DateOnly)), now)
	if err != nil {
		return err
	}
	last := filepath.Join(dir, nightly.Last)
	if err := past.Adopt(a.dir.Abs(last)); err != nil {
		return err
	}
	a.output.choices = append(a.output.choices,
		"html="+past.Path("html"), "json="+past.Path("json"), "html="+filepath.Join(dir, "report.html"), "prometheus="+filepath.Join(dir, "metrics.prom"))
	r, err := a.newReport("scan", f.reportFlags)
	if err != nil {
		return err
	}
	pair, err := a.readNight(ctx, past.Baseline(), r)
	if err != nil {
		return err
	}
	if err := a.conclude(ctx, r, []model.Pair{pair}); err != nil {
		return err
	}
	if err := a.saveSnapshot(ctx, pair.Head, last); err != nil {
		return err
	}
	if pair.Base == nil || !r.HasNewGap() {
		err = a.saveSnapshot(ctx, pair.Head, past.Path(nightly.Snapshot))
	}
	return errors.Join(err, past.Prune(oldest))
}

// readNight reads the cluster once, so that no change can fall between the report and the next baseline.
func (a *app) readNight(ctx context.Context, baseline string, r *api.Report) (pair model.Pair, err error) {
	if err := a.prepareHere(ctx); err != nil {
		return pair, err
	}
	if err := a.readLog(ctx); err != nil {
		return pair, err
	}
	if baseline == "" {
		r.Notes = append(r.Notes, "There is no baseline yet, so every finding is new.")
	}
	pair.Base, err = a.baseline(baseline, r)
	if err != nil {
		return pair, err
	}
	pair.Head, err = a.readOne(ctx, load.Need{}, a.withContent())
	return pair, err
}
