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
		Short: "Show who can read a Secret",
		Example: `  kubectl secret-audit who-can prod/db   # one Secret, and what uses it
  kubectl secret-audit who-can -n prod   # any Secret of a namespace
  kubectl secret-audit who-can -A        # any Secret`,
		Args:              command.Args(0, 1),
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
	c.AddAddonsFlag(cmd)
	return cmd
}
