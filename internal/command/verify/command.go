package verify

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"secret-audit/internal/analysis"
	"secret-audit/internal/api"
	"secret-audit/internal/command"
	"secret-audit/internal/load"
)

// NewCommand makes verify.
func NewCommand(c *command.Common) *cobra.Command {
	var o options
	cmd := &cobra.Command{
		Use:   "verify",
		Short: "Does the API server agree with these answers?",
		Long: `Asks by SubjectAccessReview about each right that the reported chains rest on, and about a sample of denied requests. A
disagreement is exit 1, and points to another authorizer. With files, it checks those against the server. It needs the
right to create subjectaccessreviews, and leaves out the clouds' grants, which such a review does not show.`,
		Example: `  kubectl secret-audit verify -n prod
  kubectl secret-audit verify --sample 50 -o json`,
		Args: c.Args(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error { return run(cmd.Context(), c, o) },
	}
	c.AddInputFlags(cmd, c.ConnectionFlags()...)
	c.AddNamespaceFlags(cmd)
	c.AddOutputFlag(cmd, &api.Verification{})
	cmd.Flags().IntVar(&o.sample, "sample", 200, "how many denied requests to ask about")
	cmd.Flags().Float64Var(&o.perSecond, "qps", 100, "the most reviews to send in a second")
	return cmd
}

func run(ctx context.Context, c *command.Common, o options) error {
	if o.perSecond <= 0 {
		return errors.New("--qps must be above 0: write one such as --qps 20")
	}
	in, audit, err := c.LoadFor(ctx, analysis.Question{Secrets: c.Asked()}, load.Plan{Server: true})
	if err != nil {
		return err
	}
	m := in.Model()
	o.secrets = c.Asked()
	o.namespaces = []string{c.Namespace()}
	if c.Namespace() == "" {
		o.namespaces = m.Inventory.NamespaceNames()
	}
	o.progress = func(done, total int) { c.Progress.Show("Asking the API server: %d of %d", done, total) }
	doc := &api.Verification{Header: audit.InputHeader("Verification", m)}
	if err := ask(ctx, audit.Graph(m, analysis.Question{}), in.Server, o, doc); err != nil {
		return err
	}
	if err := c.Write(ctx, doc); err != nil {
		return err
	}
	if len(doc.Disagreements) > 0 {
		return command.ErrFailed
	}
	return nil
}
