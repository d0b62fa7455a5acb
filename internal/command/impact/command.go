package impact

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"secret-audit/internal/api"
	"secret-audit/internal/command"
	"secret-audit/internal/load"
)

// NewCommand makes impact.
func NewCommand(c *command.Common) *cobra.Command {
	var groups []string
	cmd := &cobra.Command{
		Use:   "impact TARGET",
		Short: "After a compromise: what to revoke, rotate and restart",
		Long: "TARGET is a subject, pod:NAMESPACE/NAME, deployment:NAMESPACE/NAME (or another kind of workload) or secret:NAMESPACE/NAME.\n" +
			"The answer is a work list, worst first. It changes nothing.",
		Example: `  kubectl secret-audit impact deployment:prod/api
  kubectl secret-audit impact user:alice --group developers -o markdown=ticket.md
  kubectl secret-audit impact sa:ci/deployer --audit-log audit.log --since 7d`,
		Args:              command.Args(1, 1),
		ValidArgsFunction: c.CompleteArgs(command.SubjectNames),
		RunE:              func(cmd *cobra.Command, args []string) error { return run(cmd.Context(), c, args[0], groups) },
	}
	c.AddInputFlags(cmd)
	c.AddReadValuesFlag(cmd)
	c.AddOutputFlag(cmd, &api.Impact{})
	c.AddConditionalFlag(cmd)
	c.AddLogFlags(cmd)
	c.AddExactFlag(cmd)
	command.AddGroupFlag(cmd, &groups)
	cmd.Flags().BoolVar(&c.Display.All, "all", false, "list every Secret and consumer, and fold none")
	return cmd
}

func run(ctx context.Context, c *command.Common, written string, groups []string) error {
	target, err := ParseTarget(written, c.Request.HomeNamespace())
	if err != nil {
		return err
	}
	if len(groups) > 0 && target.Subject.Name == "" {
		return errors.New("--group goes with a subject, such as user:alice")
	}
	in, audit, err := c.LoadFor(ctx, target.question(groups), load.Plan{
		// The rules on content run only for the copies of values that they find.
		Content: c.Request.FromFiles() || c.Request.ReadValues,
		Lists:   func(*load.Input) load.ListPlan { return load.ListPlan{Consumers: true} },
	})
	if err != nil {
		return err
	}
	engine, err := in.Engine()
	if err != nil {
		return err
	}
	incident := Incident{Target: target, KubectlFlags: c.Request.Advice.Kubectl, Now: c.StatedTime()}
	doc, err := Answer(ctx, audit, engine, in.Model(), incident, groups)
	if err != nil {
		return err
	}
	return c.Write(ctx, doc)
}
