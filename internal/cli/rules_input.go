package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"secret-audit/internal/analysis"
	"secret-audit/internal/api"
	rulescommand "secret-audit/internal/command/rules"
	"secret-audit/internal/load"
	"secret-audit/internal/rules"
)

func (a *app) rulesInputCommand() *cobra.Command {
	var names []string
	for _, kind := range rules.Inputs {
		names = append(names, string(kind))
	}
	cmd := &cobra.Command{
		Use: "input [RULE|INPUT [NAME]]", Short: "Print what a rule is given, to write one against", Args: expecting(0, 2),
		Long: "Prints each input of a rule, or of one kind, or else of every kind. No input holds a value.\n" +
			"INPUT is one of " + strings.Join(names, ", ") + ".\n" +
			"NAME keeps those of one subject or object, and may hold *.",
		Example: `  kubectl secret-audit rules input subject user:alice
  kubectl secret-audit rules input object 'ConfigMap/prod/*' -f manifests/`,
		ValidArgs: names,
		RunE:      func(cmd *cobra.Command, args []string) error { return a.rulesInput(cmd.Context(), args) },
	}
	a.inputFlags(cmd)
	a.valuesFlag(cmd)
	a.policyFlag(cmd)
	a.logFlags(cmd)
	a.namespaceFlag(cmd)
	a.outputFlag(cmd, &api.RuleInputs{})
	return cmd
}

func (a *app) rulesInput(ctx context.Context, args []string) error {
	all, err := a.catalogue(ctx)
	if err != nil {
		return err
	}
	if err := a.readLog(ctx); err != nil {
		return err
	}
	sample := &rulescommand.InputSample{Run: a.run(), Kinds: rules.Inputs}
	if len(args) > 0 {
		kind := rules.Input(args[0])
		if i := slices.Index(ruleIDs(all), args[0]); i >= 0 {
			kind = rules.Input(all[i].Input)
		} else if !slices.Contains(rules.Inputs, kind) {
			return fmt.Errorf("%s is no rule, and none of the inputs %v.%s", args[0], rules.Inputs, analysis.DidYouMean(args[0], ruleIDs(all)))
		}
		sample.Kinds = []rules.Input{kind}
	}
	if len(args) > 1 {
		sample.Name = args[1]
	}
	options := a.withContent()
	options.Observe = sample.Object
	m, err := a.readOne(ctx, load.Need{Secrets: sample.Asked()}, options)
	if err != nil {
		return err
	}
	return a.write(ctx, sample.Finish(m))
}
