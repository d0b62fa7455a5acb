package impact

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"secret-audit/internal/analysis"
	"secret-audit/internal/api"
	"secret-audit/internal/command"
	"secret-audit/internal/load"
)

// NewCommand makes impact.
func NewCommand(c *command.Common) *cobra.Command {
	var groups []string
	cmd := &cobra.Command{
		Use:   "impact TARGET",
		Short: "After this compromise, what must be revoked, rotated and restarted?",
		Long: `TARGET is a subject, a Secret, pod:NAMESPACE/NAME, or deployment:NAMESPACE/NAME or another kind of workload. The answer
is a work list, worst first, and nothing is changed. With files, --context and --kubeconfig go into its commands.`,
		Example: `  kubectl secret-audit impact deployment:prod/api
  kubectl secret-audit impact user:alice --group developers --audit-log logs/ --since 7d -o markdown=ticket.md`,
		Args:              c.Args(1, 1),
		ValidArgsFunction: c.CompleteArgs(command.SubjectNames),
		RunE:              func(cmd *cobra.Command, args []string) error { return run(cmd.Context(), c, args[0], groups) },
	}
	c.AddInputFlags(cmd, command.AdvisedFlags...)
	c.AddReadValuesFlag(cmd)
	c.AddOutputFlag(cmd, &api.Impact{})
	c.AddConditionalFlag(cmd)
	c.AddLogFlags(cmd)
	c.AddExactFlag(cmd)
	command.AddGroupFlag(cmd, &groups)
	return cmd
}

func run(ctx context.Context, c *command.Common, written string, groups []string) error {
	target, err := parseTarget(written, c.Request.HomeNamespace())
	if err != nil {
		return err
	}
	if len(groups) > 0 && target.Subject.Name == "" {
		return errors.New("--group goes with a subject, such as user:alice: leave it out for a workload or a Secret")
	}
	in, audit, err := c.LoadFor(ctx, target.question(groups), load.Plan{
		// The rules on content run only for the copies of values that they find.
		Content: c.Request.FromFiles() || c.Request.ReadValues,
		Lists:   func(*load.Input) load.ListPlan { return load.ListPlan{Consumers: true} },
	})
	if err != nil {
		return err
	}
	// NAMESPACE/NAME alone could as well be meant for a workload or a ServiceAccount.
	if !strings.Contains(written, ":") && !slices.Contains(analysis.SecretNames(in.Model().Inventory), written) {
		return fmt.Errorf("the input has no Secret %s: say what the target is, as in secret:NAMESPACE/NAME, deployment:NAMESPACE/NAME or sa:NAMESPACE/NAME", written)
	}
	if target.isWorkload() && len(in.Model().Inventory.PodsOf(target.Object)) == 0 {
		return unknownWorkload(in.Model(), target)
	}

	engine, err := in.Engine()
	if err != nil {
		return err
	}
	work := newAssessment(audit, in.Model(), target, groups)
	work.Time = c.StatedTime()
	work.kubectlFlags = c.Request.Advice.Kubectl
	if work.reloaded, err = reloadedSecrets(ctx, engine, in.Model()); err != nil {
		return err
	}
	work.fill()
	return c.Write(ctx, work.Impact)
}
