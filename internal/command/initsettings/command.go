package initsettings

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"secret-audit/internal/api"
	"secret-audit/internal/command"
	"secret-audit/internal/load"
	"secret-audit/internal/report"
	"secret-audit/internal/settings"
	"secret-audit/internal/util/atomicfile"
)

// NewCommand makes init.
func NewCommand(c *command.Common) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "init [FILE]",
		Short: "Write a first settings file, with the access that is plainly meant",
		Long: "Reads the input and writes " + settings.DefaultFile + ", or FILE, or with - standard output. It accepts the add-ons, and each team\n" +
			"in its own namespaces. All other access is left in comments for you to decide. It never overwrites a file.",
		Example: `  kubectl secret-audit init
  kubectl secret-audit init -f manifests/`,
		Args: command.Args(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return run(cmd.Context(), c, command.ArgOr(args, settings.DefaultFile))
		},
	}
	c.AddInputFlags(cmd)
	c.AddOutputFlag(cmd, &api.Draft{})
	return cmd
}

func run(ctx context.Context, c *command.Common, name string) error {
	file := command.File{Name: name, Sort: "draft"}
	toStdout := name == "-"
	if !toStdout {
		if _, err := os.Lstat(c.Request.Dir.Abs(name)); !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("%s is there already, and init never overwrites: name another file, or - to print the draft", name)
		}
		if err := c.CheckOwnFile(file); err != nil {
			return err
		}
	}
	in, audit, err := c.Load(ctx, load.Plan{Content: true})
	if err != nil {
		return err
	}
	engine, err := in.Engine()
	if err != nil {
		return err
	}
	draft, err := Answer(ctx, audit, engine, in.Model())
	if err != nil {
		return err
	}
	draft.File = name
	fill := func(w io.Writer) error { return report.WriteSettings(w, draft) }
	if toStdout {
		c.Progress.Clear()
		return atomicfile.Buffered(c.Out, fill)
	}
	if err := c.WriteFile(ctx, file, fill); err != nil {
		return err
	}
	// The next scan would otherwise find no settings, or those that the input has had so far.
	if name != settings.DefaultFile || in.SettingsFile != "" {
		c.Advise("--config", name)
	}
	return c.Write(ctx, draft)
}
