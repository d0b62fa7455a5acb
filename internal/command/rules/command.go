// Package rules is the command that lists the rules, tests a user's own, and prints what they are given.
package rules

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"secret-audit/internal/analysis"
	"secret-audit/internal/api"
	"secret-audit/internal/command"
	"secret-audit/internal/load"
	"secret-audit/internal/rules"
	"secret-audit/internal/util/lists"
)

// NewCommand makes rules, with its subcommands.
func NewCommand(c *command.Common) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rules [ID]",
		Short: "Which rules are there, and what does one mean?",
		Example: `  kubectl secret-audit rules
  kubectl secret-audit rules --policy examples/policy`,
		Args: c.Args(0, 1),
		ValidArgsFunction: func(cmd *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
			all, _ := catalogue(cmd.Context(), c) // A shell has no place for an error.
			return ruleIDs(all), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, args []string) error { return list(cmd.Context(), c, command.ArgOr(args, "")) },
	}
	c.AddOutputFlag(cmd, &api.Catalogue{})
	c.AddConfigFlag(cmd)
	c.AddPolicyFlag(cmd)
	cmd.AddCommand(newTestCommand(c), newInputCommand(c))
	return cmd
}

func list(ctx context.Context, c *command.Common, id string) error {
	all, err := catalogue(ctx, c)
	if err != nil {
		return err
	}
	doc := &api.Catalogue{Header: api.NewHeader("RuleList", nil), Rules: all, Detailed: id != ""}
	if doc.Detailed {
		i := slices.Index(ruleIDs(all), id)
		if i < 0 {
			return fmt.Errorf("there is no rule %s.%s\n`kubectl secret-audit rules` lists them", id, analysis.DidYouMean(id, ruleIDs(all)))
		}
		doc.Rules = all[i : i+1]
	}
	return c.Write(ctx, doc)
}

func catalogue(ctx context.Context, c *command.Common) ([]api.Rule, error) {
	config, err := load.ReadConfig(ctx, &c.Request)
	if err != nil {
		return nil, err
	}
	engine, err := config.Engine()
	if err != nil {
		return nil, err
	}
	return config.Settings.Catalogue(engine.Catalogue())
}

func ruleIDs(all []api.Rule) []string {
	return lists.Map(all, func(rule api.Rule) string { return rule.ID })
}

func newTestCommand(c *command.Common) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "test FOLDER",
		Short: "Do my own Rego rules pass their tests?",
		Long:  `A failed test is exit 1. What print writes is shown below each test.`,
		Example: `  kubectl secret-audit rules test examples/policy
  kubectl secret-audit rules test examples/policy -o json`,
		Args: c.Args(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error { return runTests(cmd.Context(), c, args[0]) },
	}
	c.AddOutputFlag(cmd, &api.TestRun{})
	return cmd
}

func runTests(ctx context.Context, c *command.Common, name string) error {
	folder, err := load.WorkTree(c.Request.Dir, nil).Folder(name)
	if err != nil {
		return err
	}
	doc := &api.TestRun{Header: api.NewHeader("TestRun", nil)}
	if doc.Tests, err = rules.Test(ctx, rules.Policy{Name: name, FS: folder}); err != nil {
		return err
	}
	if err := c.Write(ctx, doc); err != nil {
		return err
	}
	if slices.ContainsFunc(doc.Tests, func(t api.Test) bool { return t.Failure != "" }) {
		return command.ErrFailed
	}
	return nil
}
