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
		Short: "Who really read this Secret?",
		Long: `Lists from an audit log the reads, the steps that give a Secret without a read, the refusals, and kubelets' deliveries.
The log is enough. The cluster, or files, add which ServiceAccounts are add-ons' and what pods hold.

Requests of Kubernetes and add-ons fold into one line while their address, client, token and kind are like that
subject's earliest ones. An exec is never routine, nor is anything done by impersonation or with a token that a person
requested. From Kubernetes 1.32, and not on GKE, a read with a token names whoever requested that token.`,
		Example: `  kubectl secret-audit who-did prod/db --audit-log logs/
  kubectl secret-audit who-did -n prod --audit-log logs/ --since 7d`,
		Args:              c.Args(0, 1),
		ValidArgsFunction: c.CompleteArgs(command.SecretNames),
		RunE:              func(cmd *cobra.Command, args []string) error { return run(cmd.Context(), c, command.ArgOr(args, "")) },
	}
	c.AddInputFlags(cmd)
	c.AddOutputFlag(cmd, &api.Activity{})
	c.AddNamespaceFlags(cmd)
	c.AddLogFlags(cmd)
	c.AddIdentityFlags(cmd)
	return cmd
}

func run(ctx context.Context, c *command.Common, secret string) error {
	if len(c.Request.Logs.Paths) == 0 {
		return errors.New("who-did needs --audit-log: a cluster does not remember who read what. who-can says who may")
	}
	q, err := c.Question(command.Words{Secret: secret, IfSubject: []string{"impact", secret}})
	if err != nil {
		return err
	}
	// A log is often read far from its cluster.
	in, audit, err := c.LoadFor(ctx, q, load.Plan{ClusterOptional: true})
	if err != nil {
		return err
	}
	return c.Write(ctx, answer(audit, in.Model(), q))
}
