// Package access is the command that shows which Secrets a subject can read.
package access

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"secret-audit/internal/analysis"
	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/command"
	"secret-audit/internal/load"
)

// NewCommand makes access.
func NewCommand(c *command.Common) *cobra.Command {
	var groups []string
	cmd := &cobra.Command{
		Use:   "access [SUBJECT]",
		Short: "Which Secrets can this subject read?",
		Long: `A subject is user:NAME, group:NAME, sa:NAMESPACE/NAME or node:NAME. A cluster does not know a person's groups, so add
them with --group or --identities. With no subject, it asks the API server who you are, and needs no rights.`,
		Example: `  kubectl secret-audit access sa:ci/deployer
  kubectl secret-audit access user:alice --group developers`,
		Args:              c.Args(0, 1),
		ValidArgsFunction: c.CompleteArgs(command.SubjectNames),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return runForCaller(cmd.Context(), c, groups)
			}
			q, err := c.Question(command.Words{Subject: args[0], Groups: groups})
			if err != nil {
				return err
			}
			return command.Ask(cmd.Context(), c, q, (*analysis.Run).Access)
		},
	}
	c.AddQuestionFlags(cmd, &api.AccessList{})
	c.AddNamespaceFlags(cmd)
	c.AddIdentityFlags(cmd)
	command.AddGroupFlag(cmd, &groups)
	return cmd
}

// runForCaller answers for whoever the API server takes the caller to be, even one who may list nothing.
func runForCaller(ctx context.Context, c *command.Common, groups []string) error {
	if c.Request.FromFiles() {
		return errors.New("only a live cluster knows who you are: name a subject, such as user:alice or sa:ci/deployer")
	}
	question := func(in *load.Input) analysis.Question {
		return analysis.Question{
			Secrets: c.Asked(),
			Subject: ident.User(in.Caller.Username),
			Groups:  slices.Concat(in.Caller.Groups, groups),
		}
	}
	typed := analysis.Question{Secrets: c.Asked(), Groups: groups}
	in, run, err := c.LoadFor(ctx, typed, load.Plan{
		Caller: true,
		Lists:  func(in *load.Input) load.ListPlan { return c.ListsFor(in, question(in)) },
	})
	if err != nil {
		return err
	}
	list := run.Access(in.Model(), question(in))
	list.Groups = in.Caller.Groups
	return c.Write(ctx, list)
}
