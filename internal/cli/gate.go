package cli

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/cobra"

	"secret-audit/internal/api"
	"secret-audit/internal/load"
	"secret-audit/internal/model"
	"secret-audit/internal/settings"
)

type gateFlags struct {
	reportFlags
	base, cluster          string
	configFromBase, staged bool
}

func (a *app) gateCommand() *cobra.Command {
	var f gateFlags
	cmd := &cobra.Command{
		Use: "gate", Short: "Show what a change adds, and whether it may merge", Args: cobra.NoArgs,
		Long: "Compares files with their base, and fails on new findings alone. With no files named, it reads the current folder.",
		Example: `  kubectl secret-audit gate --base origin/main -f .
  kubectl secret-audit gate --base origin/main -k overlays/prod --cluster prod.snapshot -o markdown`,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.gate(cmd.Context(), f) },
	}
	a.fileFlags(cmd)
	a.liveFlags(cmd)
	a.reportFlags(cmd, &f.reportFlags, string(api.High))
	cmd.Flags().StringVar(&f.base, "base", "", "what to compare with: a git `ref` (its merge base with HEAD), a folder or a snapshot")
	cmd.Flags().StringVar(&f.cluster, "cluster", "", "a `snapshot`, or the word live, whose objects are added to both the base and the change")
	cmd.Flags().BoolVar(&f.configFromBase, "config-from-base", false, "use the base's settings and policies, so that a change cannot except itself")
	cmd.Flags().BoolVar(&f.staged, "staged", false, "read the files as git would commit them now, and not as they are on disk")
	return cmd
}

func (a *app) gate(ctx context.Context, f gateFlags) error {
	if !a.fromFiles() {
		a.files.Paths = []string{"."}
		a.given.Audit = append(a.given.Audit, "-f", ".")
	}
	a.files.Authored = true
	r, err := a.newReport("gate", f.reportFlags)
	if err != nil {
		return err
	}
	var base *load.Side
	if f.base != "" {
		base, err = load.OpenBase(ctx, a.dir, f.base, a.files.Names())
		if err != nil {
			return err
		}
		defer base.Close() //nolint:errcheck // It was only read.
		r.Base = base.Name
	}
	head := load.WorkTree(a.dir, base)
	if f.staged {
		head, err = load.Staged(ctx, a.dir, base, a.files.Names())
		if err != nil {
			return err
		}
		defer head.Close() //nolint:errcheck // It was only read.
	}
	if err := a.prepareGate(ctx, r, head, base, f.configFromBase); err != nil {
		return err
	}
	go a.engine() //nolint:errcheck // It compiles while the input is read, and gives its error again when it is needed.
	selection := a.selection()
	selection.Fetcher = a.fetcher(true)
	selection.AsOne = f.cluster != ""
	pairs, err := selection.Pairs(ctx, head, base, a.withContent())
	if err == nil && f.cluster != "" {
		err = a.overlay(ctx, pairs, f.cluster)
	}
	if err == nil {
		err = a.identifyPairs(pairs, base)
	}
	if err != nil {
		return err
	}
	if err := a.conclude(ctx, r, pairs); err != nil {
		return err
	}
	// With no finding, no base could have changed the verdict.
	if r.Verdict == api.Fail && base.LacksAll(a.files.Names()) {
		return errors.New("a git ref holds no earlier version of what is piped, so these findings may not be new: render the base into a folder, and give that to --base")
	}
	return nil
}

func (a *app) prepareGate(ctx context.Context, r *api.Report, head, base *load.Side, fromBase bool) (err error) {
	if base == nil || base.Snapshot != "" {
		if fromBase {
			return errors.New("--config-from-base needs a --base that is a git ref or a folder")
		}
		return a.prepare(ctx, head, false)
	}
	r.ConfigChanges, err = load.Changed(head, base, cmp.Or(a.config, settings.DefaultFile), a.policies)
	if err != nil {
		return err
	}
	r.ConfigFromBase = fromBase
	if len(r.ConfigChanges) > 0 {
		r.ExpectedChanges = a.settingsOrNone(head).ExpectedChanges(a.settingsOrNone(base))
	}
	if fromBase {
		return a.prepare(ctx, base, true)
	}
	return a.prepare(ctx, head, false)
}

// settingsOrNone forgives a broken file, which stops a run only on the side whose settings are used.
func (a *app) settingsOrNone(side *load.Side) *settings.Settings {
	read, err := a.readSettings(side, true)
	if err != nil {
		return &settings.Settings{}
	}
	return read
}

func (a *app) overlay(ctx context.Context, pairs []model.Pair, name string) (err error) {
	var cluster *model.Model
	switch {
	case len(pairs) > 1:
		return errors.New("--cluster is one cluster: choose the target that belongs to it with --target")
	case name == "live":
		cluster, err = a.readCluster(ctx, load.Need{}, a.inventoryOnly())
	default:
		cluster, err = load.Snapshot(a.dir, name)
	}
	if err == nil {
		pairs[0].LayOver(cluster)
	}
	return err
}
