package initsettings

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"secret-audit/internal/analysis"
	"secret-audit/internal/api"
	"secret-audit/internal/command"
	"secret-audit/internal/load"
	"secret-audit/internal/model"
	"secret-audit/internal/report"
	"secret-audit/internal/rules"
	"secret-audit/internal/settings"
	"secret-audit/internal/util/atomicfile"
	"secret-audit/internal/util/lists"
	"secret-audit/internal/util/shell"
)

// NewCommand makes init.
func NewCommand(c *command.Common) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "init [FILE]",
		Short: "Which access is plainly meant?",
		Long: `Writes a first settings file: .secret-audit.yaml, or FILE, or with - standard output. It never overwrites a file.

It accepts the stock rights of add-ons, the bindings that teams' namespaces have in common, and a group in the namespace
that it is named for or runs alone. It accepts only access that exists, no ClusterRoleBinding but an add-on's, nothing
in kube-system, and no chain that leaves a team's namespaces. The rest is left in comments for you to decide.`,
		Example: `  kubectl secret-audit init
  kubectl secret-audit init - -f manifests/`,
		Args: c.Args(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return run(cmd.Context(), c, command.ArgOr(args, settings.DefaultFile))
		},
	}
	c.AddInputFlags(cmd)
	c.AddOutputFlag(cmd, &api.Draft{})
	c.RefuseNarrowing(cmd)
	command.Require(cmd, command.Requirement{
		Flags:     []string{"output"},
		Met:       func() bool { return cmd.Flags().Arg(0) != "-" },
		Otherwise: "has no effect where the draft itself is printed: leave it out, or name a file",
	})
	return cmd
}

func run(ctx context.Context, c *command.Common, name string) error {
	file := command.File{Name: name, Sort: "draft"}
	toStdout := name == "-"
	if !toStdout {
		info, err := os.Lstat(c.Request.Dir.Abs(name))
		if err == nil && info.IsDir() {
			return fmt.Errorf("%s is a folder, and init takes the file to write: to read the folder, write %s", name, shell.Command("-f", name))
		}
		if !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("%s is there already, and init never overwrites: name another file, or - to print the draft", name)
		}
		if err := c.CheckFile(file); err != nil {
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
	draft, err := answer(ctx, audit, engine, in.Model())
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

// answer makes the draft. What is left undecided comes from a scan with the draft, so that the user's next scan agrees.
func answer(ctx context.Context, r *analysis.Run, engine *rules.Engine, m *model.Model) (*api.Draft, error) {
	// The file will hold nothing of the present settings, so they must not count.
	fresh := analysis.Run{Settings: &settings.Settings{}, KubeVersion: r.KubeVersion, Today: r.Today, Origin: r.Origin}
	scan := func() (*api.Report, error) {
		return fresh.Report(ctx, engine, analysis.ReportOptions{Source: m.Source}, []model.Comparison{{Head: m}})
	}
	before, err := scan()
	if err != nil {
		return nil, err
	}
	g := fresh.Graph(m, analysis.Question{})
	owners, entries := draftSettings(g)
	fresh.Settings = &settings.Settings{Owners: owners, Expected: entries}
	after, err := scan()
	if err != nil {
		return nil, err
	}
	doc := &api.Draft{
		Header:          after.Header,
		OwnerLabel:      owners.Label,
		OwnerAnnotation: owners.Annotation,
		Owners:          owners.All(m.Inventory),
		Undecided:       undecided(g, owners, fresh.Expected(g), after.Findings),
		FindingsBefore:  len(lists.Filter(before.Findings, (*api.Finding).IsAccess)),
		FindingsAfter:   len(lists.Filter(after.Findings, (*api.Finding).IsAccess)),
		Summary:         after.Summary,
	}
	doc.Kind = "SettingsDraft"
	for _, e := range entries {
		doc.Expected = append(doc.Expected, e.Expectation)
	}
	return doc, nil
}
