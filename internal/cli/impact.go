package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"secret-audit/internal/api"
	"secret-audit/internal/command/impact"
	"secret-audit/internal/load"
)

func (a *app) impactCommand() *cobra.Command {
	var groups []string
	cmd := &cobra.Command{
		Use: "impact TARGET", Short: "After a compromise: what to revoke, rotate and restart", Args: expecting(1, 1),
		Long: "TARGET is a subject, pod:NAMESPACE/NAME, deployment:NAMESPACE/NAME (or another kind of workload) or secret:NAMESPACE/NAME.\n" +
			"The answer is a work list, worst first. It changes nothing.",
		Example: `  kubectl secret-audit impact deployment:prod/api
  kubectl secret-audit impact user:alice --group developers -o markdown=ticket.md
  kubectl secret-audit impact sa:ci/deployer --audit-log audit.log --since 7d`,
		ValidArgsFunction: a.completing(subjectNames),
		RunE:              func(cmd *cobra.Command, args []string) error { return a.impact(cmd.Context(), args[0], groups) },
	}
	a.inputFlags(cmd)
	a.valuesFlag(cmd)
	a.outputFlag(cmd, &api.Impact{})
	a.conditionalFlag(cmd)
	a.logFlags(cmd)
	groupFlag(cmd, &groups)
	cmd.Flags().BoolVar(&a.output.All, "all", false, "list every Secret and consumer, and fold none")
	return cmd
}

func (a *app) impact(ctx context.Context, written string, groups []string) error {
	target, err := impact.ParseTarget(written, a.homeNamespace())
	if err != nil {
		return err
	}
	if len(groups) > 0 && target.Subject.Name == "" {
		return errors.New("--group goes with a subject, such as user:alice")
	}
	if err := a.prepareHere(ctx); err != nil {
		return err
	}
	if err := a.readLog(ctx); err != nil {
		return err
	}
	go a.engine() //nolint:errcheck // It compiles while the input is read, and gives its error again when it is needed.
	// The rules on content are run only for the copies of values that they find.
	options := a.withContent()
	if !options.FindCopies {
		options = a.inventoryOnly()
	}
	m, err := a.readOne(ctx, load.Need{Consumers: true}, options)
	if err != nil {
		return err
	}
	engine, err := a.engine()
	if err != nil {
		return err
	}
	doc, err := impact.Answer(ctx, a.run(), engine, m, impact.Incident{Target: target, KubectlFlags: a.given.Kubectl, Now: a.reportTime()}, groups)
	if err != nil {
		return err
	}
	return a.write(ctx, doc)
}
