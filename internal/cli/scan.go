package cli

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"strings"

	"github.com/spf13/cobra"

	"secret-audit/internal/audit"
	"secret-audit/internal/ident"
	"secret-audit/internal/input"
	"secret-audit/internal/model"
	"secret-audit/internal/remedy"
	"secret-audit/internal/result"
)

func (a *app) scanCommand() *cobra.Command {
	var baseline, failOn string
	cmd := &cobra.Command{
		Use: "scan", Short: "Show what is exposed, worst first", Args: cobra.NoArgs,
		Example: `  kubectl secret-audit scan -n prod
  kubectl secret-audit scan -f manifests/ --fail-on high
  kubectl secret-audit scan --baseline last-night.snapshot -o html=report.html`,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.scan(cmd.Context(), baseline, failOn) },
	}
	a.inputFlags(cmd)
	a.valuesFlag(cmd)
	a.reportFlags(cmd, &failOn, "none")
	cmd.Flags().StringVar(&baseline, "baseline", "", "an earlier `snapshot` to compare with; only new findings then count")
	return cmd
}

func (a *app) reportFlags(cmd *cobra.Command, failOn *string, threshold string) {
	a.outputFlag(cmd, &result.Report{})
	a.policyFlag(cmd)
	a.namespaceFlag(cmd)
	a.conditionalFlag(cmd)
	cmd.Flags().StringVar(failOn, "fail-on", threshold, "exit 1 on a new finding of this `severity` or worse: critical, high, medium, low, info or none")
	cmd.Flags().BoolVar(&a.output.All, "all", false, "show every finding in full, and fold none")
	complete(cmd, "fail-on", cobra.FixedCompletions([]string{"critical", "high", "medium", "low", "info", "none"}, cobra.ShellCompDirectiveNoFileComp))
}

func (a *app) newReport(command, failOn string) (*result.Report, error) {
	r := &result.Report{Header: result.NewHeader("Report", nil), Command: command, ToolVersion: toolVersion(), Time: now(), Namespace: a.narrowed()}
	if a.output.wants("html") {
		r.AccessMap = &result.AccessMap{Omitted: map[ident.Subject]int{}}
	}
	var err error
	if failOn != "none" && failOn != "off" && failOn != "" {
		r.FailOn, err = result.ParseSeverity(failOn)
	}
	return r, err
}

func (a *app) scan(ctx context.Context, baseline, failOn string) error {
	r, err := a.newReport("scan", failOn)
	side := input.WorkTree(a.dir, nil)
	if err = cmp.Or(err, a.prepare(ctx, side, false)); err != nil {
		return err
	}
	go a.engine() //nolint:errcheck // It compiles while the input is read, and gives its error again when it is needed.
	var base *model.Model
	if baseline != "" {
		base, err = input.Snapshot(a.dir, baseline)
		if errors.Is(err, fs.ErrNotExist) {
			r.Notes = append(r.Notes, "There is no baseline at "+baseline+" yet, so every finding is new.")
		} else if err != nil {
			return err
		} else {
			r.Base = base.Source
		}
	}
	var pairs []audit.Pair
	if a.fromFiles() && base == nil {
		pairs, err = a.readPairs(ctx, side, nil)
	} else {
		pairs = []audit.Pair{{Base: base}}
		pairs[0].Head, err = a.readOne(ctx, true, func(c *input.Cluster) { c.Namespace = a.narrowed() })
	}
	if err != nil {
		return err
	}
	return a.conclude(ctx, r, pairs)
}

// conclude judges what was read, writes the report and sets the exit code.
func (a *app) conclude(ctx context.Context, r *result.Report, pairs []audit.Pair) error {
	auditor := a.auditor()
	var err error
	auditor.Engine, err = a.engine()
	if err != nil {
		return err
	}
	r.Rules, err = a.settings.Catalogue(auditor.Engine.Catalogue())
	if err != nil {
		return err
	}
	r.Source = pairs[0].Head.Source
	if len(pairs) > 1 {
		r.Source = strings.Join(a.files.Names(), ", ")
	}
	for _, pair := range pairs {
		if err := auditor.Add(ctx, r, pair, r.Command == "gate"); err != nil {
			return err
		}
		if r.AccessMap != nil {
			top, err := remedy.Rank(ctx, pair.Head.Inventory, a.question(ident.Scope{Namespace: cmp.Or(r.Namespace, ident.Any), Name: ident.Any}))
			if err != nil {
				return err
			}
			r.AccessMap.Fixes = append(r.AccessMap.Fixes, top.Changes...)
		}
	}
	if len(pairs) > 1 || r.Base != "" {
		result.Sort(r.Findings)
	}
	r.Except(a.settings.Exceptions)
	r.Conclude()
	a.exit = map[result.Verdict]int{result.Fail: exitFindings, result.Incomplete: exitIncomplete, result.Pass: exitDone}[r.Verdict]
	return a.write(ctx, r)
}
