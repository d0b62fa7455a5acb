package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"secret-audit/internal/analysis"
	"secret-audit/internal/api"
	"secret-audit/internal/load"
	"secret-audit/internal/rules"
)

func (a *app) rulesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "rules [ID]", Short: "List the rules, or describe one", Args: expecting(0, 1),
		Example: "  kubectl secret-audit rules --policy policy/",
		ValidArgsFunction: func(cmd *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
			all, _ := a.catalogue(cmd.Context()) // A shell has no place for an error.
			return ruleIDs(all), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			all, err := a.catalogue(cmd.Context())
			if err != nil {
				return err
			}
			doc := &api.Catalogue{Header: api.NewHeader("RuleList", nil), Rules: all, Detailed: len(args) > 0}
			if doc.Detailed {
				i := slices.Index(ruleIDs(all), args[0])
				if i < 0 {
					return fmt.Errorf("there is no rule %s.%s", args[0], analysis.DidYouMean(args[0], ruleIDs(all)))
				}
				doc.Rules = all[i : i+1]
			}
			return a.write(cmd.Context(), doc)
		},
	}
	a.outputFlag(cmd, &api.Catalogue{})
	a.configFlag(cmd)
	a.policyFlag(cmd)
	cmd.AddCommand(a.rulesTestCommand(), a.rulesInputCommand())
	return cmd
}

func ruleIDs(all []api.Rule) []string {
	ids := make([]string, len(all))
	for i := range all {
		ids[i] = all[i].ID
	}
	return ids
}

func (a *app) catalogue(ctx context.Context) ([]api.Rule, error) {
	if err := a.prepareHere(ctx); err != nil {
		return nil, err
	}
	engine, err := a.engine()
	if err != nil {
		return nil, err
	}
	return a.settings.Catalogue(engine.Catalogue())
}

func (a *app) rulesTestCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "test FOLDER", Short: "Run the tests of your own Rego rules", Args: expecting(1, 1), Example: "  kubectl secret-audit rules test policy/",
		RunE: func(cmd *cobra.Command, args []string) error {
			folder, err := load.WorkTree(a.dir, nil).Folder(args[0])
			if err != nil {
				return err
			}
			doc := &api.TestRun{Header: api.NewHeader("TestRun", nil)}
			doc.Tests, err = rules.Test(cmd.Context(), rules.Policy{Name: args[0], FS: folder})
			if err != nil {
				return err
			}
			if slices.ContainsFunc(doc.Tests, func(t api.Test) bool { return t.Failure != "" }) {
				a.exit = exitFindings
			}
			return a.write(cmd.Context(), doc)
		},
	}
	a.outputFlag(cmd, &api.TestRun{})
	return cmd
}
