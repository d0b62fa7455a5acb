package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/spf13/cobra"

	"secret-audit/internal/api"
	"secret-audit/internal/load"
	"secret-audit/internal/model"
)

func (a *app) scanCommand() *cobra.Command {
	var baseline string
	var f reportFlags
	cmd := &cobra.Command{
		Use: "scan", Short: "Show what is exposed, worst first", Args: cobra.NoArgs,
		Example: `  kubectl secret-audit scan -n prod
  kubectl secret-audit scan -f manifests/ --fail-on high
  kubectl secret-audit scan --baseline last-night.snapshot -o html=report.html`,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.scan(cmd.Context(), baseline, f) },
	}
	a.inputFlags(cmd)
	a.valuesFlag(cmd)
	a.logFlags(cmd)
	a.reportFlags(cmd, &f, "none")
	cmd.Flags().StringVar(&baseline, "baseline", "", "an earlier `snapshot` to compare with; only new findings then count")
	return cmd
}

// reportFlags are those that decide a report's verdict.
type reportFlags struct{ failOn, gaps string }

func (a *app) reportFlags(cmd *cobra.Command, f *reportFlags, threshold string) {
	a.outputFlag(cmd, &api.Report{})
	a.policyFlag(cmd)
	a.namespaceFlag(cmd)
	a.conditionalFlag(cmd)
	cmd.Flags().StringVar(&f.failOn, "fail-on", threshold, "exit 1 on a new finding of this `severity` or worse: critical, high, medium, low, info or none")
	cmd.Flags().StringVar(&f.gaps, "gaps", "", "`which` gaps give exit 3: all (the default), changed for those that are new or that the change touches, or none")
	cmd.Flags().BoolVar(&a.output.All, "all", false, "show every finding in full, and fold none")
	complete(cmd, "fail-on", cobra.FixedCompletions([]string{"critical", "high", "medium", "low", "info", "none"}, cobra.ShellCompDirectiveNoFileComp))
	complete(cmd, "gaps", cobra.FixedCompletions([]string{"changed", "all", "none"}, cobra.ShellCompDirectiveNoFileComp))
}

func (a *app) newReport(command string, f reportFlags) (*api.Report, error) {
	r := &api.Report{Header: api.NewHeader("Report", nil), Command: command, ToolVersion: toolVersion(), Time: a.reportTime(), Namespace: a.narrowed()}
	if a.output.wants("html") {
		r.AccessMap = &api.AccessMap{Conditional: a.conditional}
	}
	var err error
	if f.gaps != "" {
		r.GapPolicy, err = api.ParseGapPolicy(f.gaps)
		if err != nil {
			return nil, fmt.Errorf("--%w", err)
		}
	}
	if f.failOn != "none" && f.failOn != "off" && f.failOn != "" {
		r.FailOn, err = api.ParseSeverity(f.failOn)
	}
	return r, err
}

func (a *app) scan(ctx context.Context, baseline string, f reportFlags) error {
	r, err := a.newReport("scan", f)
	if err != nil {
		return err
	}
	if err := a.prepareHere(ctx); err != nil {
		return err
	}
	go a.engine() //nolint:errcheck // It compiles while the input is read, and gives its error again when it is needed.
	if err := a.readLog(ctx); err != nil {
		return err
	}
	base, err := a.baseline(baseline, r)
	if err != nil {
		return err
	}
	pairs := []model.Pair{{Base: base}}
	if a.fromFiles() && base == nil {
		pairs, err = a.selection().Pairs(ctx, load.WorkTree(a.dir, nil), nil, a.withContent())
		if err == nil {
			err = a.identifyPairs(pairs, nil)
		}
	} else {
		pairs[0].Head, err = a.readOne(ctx, load.Need{Secrets: a.run().Asked()}, a.withContent())
	}
	if err != nil {
		return err
	}
	if len(pairs) > 1 && a.logs.read != nil {
		return errors.New("an audit log is of one cluster, and the files hold several: choose its cluster with --target")
	}
	return a.conclude(ctx, r, pairs)
}

// baseline opens the snapshot to compare with. It is nil where there is none.
func (a *app) baseline(name string, r *api.Report) (*model.Model, error) {
	if name == "" {
		return nil, nil
	}
	base, err := load.Snapshot(a.dir, name)
	if errors.Is(err, fs.ErrNotExist) {
		r.Notes = append(r.Notes, "There is no baseline at "+name+" yet, so every finding is new.")
		return nil, nil
	}
	if err == nil {
		r.Base = base.Source
	}
	return base, err
}

var exitCodes = map[api.Verdict]int{api.Fail: exitFindings, api.Incomplete: exitIncomplete, api.Pass: exitDone}

// conclude judges what was read, writes the report and sets the exit code.
func (a *app) conclude(ctx context.Context, r *api.Report, pairs []model.Pair) error {
	engine, err := a.engine()
	if err != nil {
		return err
	}
	r.GapPolicy = cmp.Or(r.GapPolicy, a.settings.Gaps)
	r.Source = pairs[0].Head.Source
	if len(pairs) > 1 {
		r.Source = strings.Join(a.files.Names(), ", ")
	}
	if err := a.run().Report(ctx, engine, r, pairs); err != nil {
		return err
	}
	a.exit = exitCodes[r.Verdict]
	return a.write(ctx, r)
}
