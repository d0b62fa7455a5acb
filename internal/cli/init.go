package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"secret-audit/internal/api"
	"secret-audit/internal/command/initsettings"
	"secret-audit/internal/graph/narrate"
	"secret-audit/internal/load"
	"secret-audit/internal/report"
	"secret-audit/internal/settings"
	"secret-audit/internal/util/atomicfile"
)

func (a *app) initCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "init [FILE]", Short: "Write a first settings file, with the access that is plainly meant", Args: expecting(0, 1),
		Long: "Reads the input and writes " + settings.DefaultFile + ", or FILE, or with - standard output. It accepts the add-ons, and each team\n" +
			"in its own namespaces. All other access is left in comments for you to decide. It never overwrites a file.",
		Example: `  kubectl secret-audit init
  kubectl secret-audit init -f manifests/`,
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.initSettings(cmd.Context(), append(args, settings.DefaultFile)[0])
		},
	}
	a.inputFlags(cmd)
	a.outputFlag(cmd, &api.Draft{})
	return cmd
}

func (a *app) initSettings(ctx context.Context, file string) error {
	// Reading a cluster takes a while, so this is said first. safefile.Create is what guards the file.
	if _, err := os.Lstat(a.dir.Abs(file)); !errors.Is(err, fs.ErrNotExist) && file != "-" {
		return fmt.Errorf("%s is there already, and init never overwrites: name another file, or - to print the draft", file)
	}
	if err := a.prepareHere(ctx); err != nil {
		return err
	}
	m, err := a.readOne(ctx, load.Need{}, a.withContent())
	if err != nil {
		return err
	}
	engine, err := a.engine()
	if err != nil {
		return err
	}
	draft, err := initsettings.Answer(ctx, a.run(), engine, m)
	if err != nil {
		return err
	}
	draft.File = file
	narrate.Document(draft)
	write := func(w io.Writer) error { return report.WriteSettings(w, draft) }
	if file == "-" {
		a.progress.clear()
		return atomicfile.Buffered(a.Out, write)
	}
	if err := atomicfile.Create(a.dir.Abs(file), readableByAll, write); err != nil {
		return err
	}
	if file != settings.DefaultFile {
		a.given.Audit = append(a.given.Audit, "--config", file)
	}
	return a.write(ctx, draft)
}
