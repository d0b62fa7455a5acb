// Package guard is the command that prints an admission policy which keeps one Secret from others' pods and tokens.
package guard

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"secret-audit/internal/analysis"
	policy "secret-audit/internal/analysis/guard"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/command"
	"secret-audit/internal/load"
	"secret-audit/internal/settings"
)

type options struct {
	secret    string
	allow     []string
	auditOnly bool
}

// NewCommand makes guard.
func NewCommand(c *command.Common) *cobra.Command {
	var o options
	cmd := &cobra.Command{
		Use:   "guard NAMESPACE/SECRET",
		Short: "How can a team run pods beside a Secret, and not read it?",
		Long: `Prints a ValidatingAdmissionPolicy and its bindings, and applies nothing. It lets through Kubernetes' controllers and
kubelets, and the subjects of --allow or else of protect in the settings. A pattern stands for the subjects that fit it
today. Everyone else, administrators included, is refused when they:

  - make, change or enter a pod or workload that names the Secret, or that runs as an account which leads to it
  - request a token of such an account, or write a token Secret for it
  - give an account the Secret as a pull secret, or write a ControllerRevision in that namespace

They can still scale, label and restart those workloads. Standard error says whom the guard stops, what it gets in the
way of, and who still reaches the Secret.`,
		Example: `  kubectl secret-audit guard prod/db --allow sa:ci/deployer > guard.yaml
  kubectl secret-audit guard prod/db --allow sa:ci/deployer --audit-only | kubectl apply -f -`,
		Args:              c.Args(1, 1),
		ValidArgsFunction: c.CompleteArgs(command.SecretNames),
		RunE: func(cmd *cobra.Command, args []string) error {
			o.secret = args[0]
			return run(cmd.Context(), c, o)
		},
	}
	c.AddInputFlags(cmd)
	c.AddExactFlag(cmd)
	c.AddIdentityFlags(cmd)
	flags := cmd.Flags()
	flags.StringArrayVar(&o.allow, "allow", nil, "a `subject` to let through, in place of those of protect; it may hold *")
	flags.BoolVar(&o.auditOnly, "audit-only", false, "give bindings that record and warn, and refuse nothing")
	c.CompleteFlag(cmd, "allow", command.SubjectNames)
	return cmd
}

func run(ctx context.Context, c *command.Common, o options) error {
	q, err := c.Question(command.Words{Secret: o.secret})
	if err != nil {
		return err
	}
	if err := policy.CheckName(q.Secrets); err != nil {
		return err
	}
	given := settings.Protection{Secrets: q.Secrets}
	for _, text := range o.allow {
		subject, err := ident.ParseSubject(text)
		if err != nil {
			return fmt.Errorf("--allow: %w", err)
		}
		given.Allow = append(given.Allow, subject.String())
	}
	in, audit, err := c.LoadFor(ctx, q, load.Plan{Lists: func(*load.Input) load.ListPlan { return load.ListPlan{Try: q.Secrets.Namespace, Consumers: true} }})
	if err != nil {
		return err
	}
	if len(given.Allow) > 0 {
		replaced := *audit.Settings
		replaced.Protect = []settings.Protection{given}
		audit.Settings = &replaced
	}
	doc, err := audit.Guard(in.Model(), q.Secrets, o.auditOnly)
	if errors.Is(err, analysis.ErrUnprotected) {
		return fmt.Errorf(unprotected, q.Secrets, settings.DefaultFile)
	}
	if err != nil {
		return err
	}
	c.Progress.Clear()
	if _, err := io.WriteString(c.Out, doc.Manifest); err != nil {
		return err
	}
	return c.Tell(doc)
}

const unprotected = `nothing says who may reach %[1]s. Name whoever deploys its workloads, with --allow sa:NAMESPACE/NAME or in %[2]s:

protect:
  - secrets: %[1]s
    allow: [sa:NAMESPACE/NAME, group:NAME]`
