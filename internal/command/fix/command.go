// Package fix is the command that finds the fewest changes which cut the most exposure.
package fix

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"secret-audit/internal/analysis"
	"secret-audit/internal/analysis/remediation"
	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/command"
	"secret-audit/internal/load"
)

type options struct {
	question command.Words
	folder   string
	top      int
}

// NewCommand makes fix.
func NewCommand(c *command.Common) *cobra.Command {
	var o options
	cmd := &cobra.Command{
		Use:   "fix [NAMESPACE/SECRET]",
		Short: "Which few changes remove the most access that is not meant?",
		Long: `With no argument, it ranks changes by the exposure that each removes, and takes no access that is meant. With a Secret,
it finds a smallest set that cuts every route. With --subject, it takes only what that subject has beyond what is meant,
and no right from anyone else. It applies nothing, and never edits a built-in role.

The search is bounded by its work and not by its time, so equal input gives an equal plan. The answer says whether it
was exact. With --audit-log, unused rights go first, and no change denies a request that the log shows was allowed.`,
		Example: `  kubectl secret-audit fix prod/db --write fixes/
  kubectl secret-audit fix --audit-log logs/ --since 90d`,
		Args:              c.Args(0, 1),
		ValidArgsFunction: c.CompleteArgs(command.SecretNames),
		RunE: func(cmd *cobra.Command, args []string) error {
			o.question.Secret = command.ArgOr(args, "")
			o.question.IfSubject = []string{"fix", "--subject", o.question.Secret}
			return run(cmd.Context(), c, o)
		},
	}
	c.AddInputFlags(cmd)
	c.AddOutputFlag(cmd, &api.Plan{})
	c.AddNamespaceFlags(cmd)
	c.AddLogFlags(cmd)
	command.AddGroupFlag(cmd, &o.question.Groups)
	flags := cmd.Flags()
	flags.StringVar(&o.question.Subject, "subject", "", "cut only what this `subject` has beyond what is meant")
	flags.StringVar(&o.folder, "write", "", "write the changes to this `folder` as patches, with a script that applies them")
	flags.IntVar(&o.top, "top", remediation.Top, "rank this `number` of changes")
	c.CompleteFlag(cmd, "subject", command.SubjectNames)
	command.RequireFlag(cmd, "subject", "group")
	command.Require(cmd, command.Requirement{
		Flags:     []string{"top"},
		Met:       func() bool { return cmd.Flags().NArg() == 0 && o.question.Subject == "" },
		Otherwise: "has no effect on a Secret or a subject, for which every needed change is listed: leave it out",
	})
	return cmd
}

func run(ctx context.Context, c *command.Common, o options) error {
	if o.top < 1 {
		return fmt.Errorf("--top needs a number above 0, not %d", o.top)
	}
	q, err := c.Question(o.question)
	if err != nil {
		return err
	}
	if o.folder != "" {
		// What an earlier plan left there would be applied with this one.
		if entries, _ := os.ReadDir(c.Request.Dir.Abs(o.folder)); len(entries) > 0 {
			return fmt.Errorf("--write needs a new or empty folder, and %s is not empty: delete it, or name another", o.folder)
		}
	}
	need := load.ListPlan{Try: strings.Trim(q.Secrets.Namespace, ident.Any)}
	in, audit, err := c.LoadFor(ctx, q, load.Plan{Lists: func(*load.Input) load.ListPlan { return need }})
	if err != nil {
		return err
	}
	outcome, err := audit.Fix(ctx, in.Model(), analysis.FixQuestion{
		Question: q,
		Cut:      o.question.Secret != "" || o.question.Subject != "",
		Top:      o.top,
		Engine:   in.Engine,
	})
	if err != nil {
		return err
	}
	if o.folder != "" {
		if outcome.Written, err = writeManifests(ctx, c, o.folder, outcome); err != nil {
			return err
		}
	}
	return c.Write(ctx, &outcome.Plan)
}

func writeManifests(ctx context.Context, c *command.Common, folder string, outcome *remediation.Outcome) ([]string, error) {
	manifests, err := outcome.Files()
	if err != nil {
		return nil, err
	}
	var written []string
	for _, manifest := range manifests {
		name := filepath.Join(folder, manifest.Name)
		if err := os.MkdirAll(filepath.Dir(c.Request.Dir.Abs(name)), 0o750); err != nil {
			return nil, err
		}
		err := c.WriteFile(ctx, command.File{Name: name, Sort: "manifest"}, func(w io.Writer) error {
			_, err := w.Write(manifest.Content)
			return err
		})
		if err != nil {
			return nil, err
		}
		written = append(written, name)
	}
	return written, nil
}
