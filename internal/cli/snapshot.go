package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"secret-audit/internal/api"
	"secret-audit/internal/load"
	"secret-audit/internal/model"
	"secret-audit/internal/model/snapshot"
	"secret-audit/internal/util/atomicfile"
)

func (a *app) snapshotCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "snapshot FILE", Short: "Save the audit's input, without values", Args: expecting(1, 1),
		Long: "Saves the inventory, the content findings and the gaps of the whole cluster. -f FILE reads it back, in any command.",
		Example: `  kubectl secret-audit snapshot tonight.snapshot
  kubectl secret-audit scan -f tonight.snapshot --baseline last-night.snapshot`,
		RunE: func(cmd *cobra.Command, args []string) error { return a.snapshot(cmd.Context(), args[0]) },
	}
	a.inputFlags(cmd)
	a.valuesFlag(cmd)
	a.policyFlag(cmd)
	a.outputFlag(cmd, &api.Saved{})
	return cmd
}

func (a *app) snapshot(ctx context.Context, file string) error {
	if slices.ContainsFunc(a.files.Paths, func(in string) bool { return a.sameFile(in, file) }) {
		return fmt.Errorf("the snapshot would overwrite the input %s", file)
	} else if file == "-" {
		return errors.New("a snapshot is written to a file, and not to standard output")
	}
	if err := a.prepareHere(ctx); err != nil {
		return err
	}
	in, err := a.readOne(ctx, load.Need{}, a.withContent())
	if err != nil {
		return err
	}
	if err := a.saveSnapshot(ctx, in, file); err != nil {
		return err
	}
	return a.write(ctx, &api.Saved{Header: in.Header("Snapshot"), File: file, Objects: in.Inventory.Objects})
}

func (a *app) saveSnapshot(ctx context.Context, m *model.Model, file string) error {
	const ownerOnly = 0o600
	return atomicfile.Write(ctx, a.dir.Abs(file), ownerOnly, func(w io.Writer) error { return snapshot.Write(w, m, cmp.Or(m.Time, a.reportTime()), toolVersion()) })
}
