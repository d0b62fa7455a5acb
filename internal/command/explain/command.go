// Package explain is the command that shows every route from a subject to a Secret.
package explain

import (
	"github.com/spf13/cobra"

	"secret-audit/internal/analysis"
	"secret-audit/internal/api"
	"secret-audit/internal/command"
)

// NewCommand makes explain.
func NewCommand(c *command.Common) *cobra.Command {
	var groups []string
	cmd := &cobra.Command{
		Use:   "explain SUBJECT NAMESPACE/SECRET",
		Short: "By which routes does this subject reach this Secret?",
		Long: `Shows every independent route, with the binding, the rule and the "kubectl auth can-i" line of each step. A chain ends
at a ServiceAccount that reads every Secret directly.`,
		Example: `  kubectl secret-audit explain sa:ci/deployer prod/db
  kubectl secret-audit explain user:alice prod/db --group developers -o mermaid`,
		Args:              c.Args(2, 2),
		ValidArgsFunction: c.CompleteArgs(command.SubjectNames, command.SecretNames),
		RunE: func(cmd *cobra.Command, args []string) error {
			swapped := []string{"explain", args[1], args[0]}
			q, err := c.Question(command.Words{Subject: args[0], Groups: groups, Secret: args[1], IfSubject: swapped})
			if err != nil {
				return err
			}
			return command.Ask(cmd.Context(), c, q, (*analysis.Run).Explain)
		},
	}
	c.AddQuestionFlags(cmd, &api.Explanation{})
	c.AddExactFlag(cmd)
	command.AddGroupFlag(cmd, &groups)
	return cmd
}
