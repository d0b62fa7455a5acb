package whodid

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"secret-audit/internal/api"
	"secret-audit/internal/command"
	"secret-audit/internal/load"
)

// NewCommand makes who-did.
func NewCommand(c *command.Common) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "who-did [[NAMESPACE/]SECRET]",
		Short: "Show who really read a Secret, from the audit log",
		Long: "Lists the reads that the audit log shows, and the steps that give a Secret without a read.\n" +
			"The log is enough. The cluster, or files, only tell which ServiceAccounts are add-ons' and what pods hold.",
		Example: `  kubectl secret-audit who-did prod/db --audit-log audit.log
  kubectl secret-audit who-did -n prod --audit-log logs/ --since 7d`,
		Args:              command.Args(0, 1),
		ValidArgsFunction: c.CompleteArgs(command.SecretNames),
		RunE:              func(cmd *cobra.Command, args []string) error { return run(cmd.Context(), c, command.ArgOr(args, "")) },
	}
	c.AddInputFlags(cmd)
	c.AddOutputFlag(cmd, &api.Activity{})
	c.AddNamespaceFlags(cmd)
	c.AddLogFlags(cmd)
	cmd.Flags().BoolVar(&c.Display.All, "all", false, "list the routine requests of Kubernetes and add-ons too, and fold nothing")
	return cmd
}

func run(ctx context.Context, c *command.Common, secret string) error {
	if len(c.Request.Logs.Paths) == 0 {
		return errors.New("who-did needs --audit-log: a cluster does not remember who read what. who-can says who may")
	}
	q, err := c.Question(command.Words{Secret: secret})
	if err != nil {
		return err
	}
	// A log is often read far from its cluster.
	in, audit, err := c.LoadFor(ctx, q, load.Plan{ClusterOptional: true})
	if err != nil {
		return err
	}
	return c.Write(ctx, Answer(audit, in.Model(), q))
}
