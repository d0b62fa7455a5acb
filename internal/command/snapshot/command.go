// Package snapshot is the command that saves the audit's input without its values.
package snapshot

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"secret-audit/internal/api"
	"secret-audit/internal/command"
	"secret-audit/internal/load"
	"secret-audit/internal/model"
)

// NewCommand makes snapshot.
func NewCommand(c *command.Common) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "snapshot FILE",
		Short: "How do I keep this cluster's state, without its values?",
		Long: `Saves all that the audit keeps of the whole cluster. Every command that takes -f reads it back. Findings on content are
those of the day it was taken, so give --policy and --read-values to this command.`,
		Example: `  kubectl secret-audit snapshot tonight.snapshot
  kubectl secret-audit snapshot repository.snapshot -f manifests/`,
		Args: c.Args(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error { return run(cmd.Context(), c, args[0]) },
	}
	c.AddInputFlags(cmd)
	c.AddReadValuesFlag(cmd)
	c.AddPolicyFlag(cmd)
	c.AddOutputFlag(cmd, &api.Saved{})
	c.RefuseNarrowing(cmd)
	return cmd
}

func run(ctx context.Context, c *command.Common, name string) error {
	if name == "-" {
		return errors.New("a snapshot is written to a file, and not to standard output: name one, such as prod.snapshot")
	}
	file := command.SnapshotFile(name)
	if err := c.CheckFile(file); err != nil {
		return err
	}
	in, audit, err := c.Load(ctx, load.Plan{Content: true})
	if err != nil {
		return err
	}
	m := in.Model()
	if m.Time.IsZero() { // A snapshot that is written again keeps the settings of its day.
		m.Settings = &model.Settings{Entries: in.Settings.Record()}
	}
	if err := c.WriteFile(ctx, file, c.SnapshotOf(m)); err != nil {
		return err
	}
	return c.Write(ctx, &api.Saved{Header: audit.InputHeader("Snapshot", m), File: name, Objects: m.Inventory.Objects})
}
