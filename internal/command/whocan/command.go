// Package whocan is the command that shows who can read a Secret.
package whocan

import (
	"github.com/spf13/cobra"

	"secret-audit/internal/analysis"
	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/command"
)

// NewCommand makes who-can.
func NewCommand(c *command.Common) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "who-can [[NAMESPACE/]SECRET]",
		Short: "Who can read this Secret?",
		Long: `Lists each reader with its shortest chain, and the workloads that use the Secret. With no Secret, it answers for any
Secret of the namespace, or with -A of the cluster.`,
		Example: `  kubectl secret-audit who-can prod/db
  kubectl secret-audit who-can -n prod -f manifests/ --all`,
		Args:              c.Args(0, 1),
		ValidArgsFunction: c.CompleteArgs(command.SecretNames),
		RunE: func(cmd *cobra.Command, args []string) error {
			q, err := c.Question(command.Words{Secret: command.ArgOr(args, ident.Any)})
			if err != nil {
				return err
			}
			return command.Ask(cmd.Context(), c, q, (*analysis.Run).Access)
		},
	}
	c.AddQuestionFlags(cmd, &api.AccessList{})
	c.AddNamespaceFlags(cmd)
	c.AddIdentityFlags(cmd)
	return cmd
}
