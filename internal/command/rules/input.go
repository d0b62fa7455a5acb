package rules

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"secret-audit/internal/analysis"
	"secret-audit/internal/api"
	"secret-audit/internal/command"
	"secret-audit/internal/load"
	"secret-audit/internal/rules"
	"secret-audit/internal/util/english"
	"secret-audit/internal/util/lists"
)

var inputNames = lists.Map(rules.Inputs, func(kind rules.Input) string { return string(kind) })

func newInputCommand(c *command.Common) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "input [RULE|INPUT [NAME]]",
		Short: "What is a Rego rule given?",
		Long: "Prints each input of a rule, or of one kind, or else of every kind. No input holds a value.\n" +
			"INPUT is one of " + strings.Join(inputNames, ", ") + ".\n" +
			"NAME keeps those of one subject or object, and may hold *.",
		Example: `  kubectl secret-audit rules input subject user:alice
  kubectl secret-audit rules input object 'ConfigMap/prod/*' -f manifests/`,
		Args:      c.Args(0, 2),
		ValidArgs: inputNames,
		RunE:      func(cmd *cobra.Command, args []string) error { return printInputs(cmd.Context(), c, args) },
	}
	c.AddInputFlags(cmd)
	c.AddReadValuesFlag(cmd)
	c.AddPolicyFlag(cmd)
	c.AddLogFlags(cmd)
	c.AddNamespaceFlags(cmd)
	c.AddOutputFlag(cmd, &api.RuleInputs{})
	return cmd
}

func printInputs(ctx context.Context, c *command.Common, args []string) error {
	// Objects stream past the sample while they are read, when only the namespace of the run is known.
	sample := &inputSample{Run: &analysis.Run{Namespace: c.Namespace()}, kinds: rules.Inputs}
	if len(args) > 0 {
		kind, err := inputNamed(ctx, c, args[0])
		if err != nil {
			return err
		}
		sample.kinds = []rules.Input{kind}
		sample.name = command.ArgOr(args[1:], "")
	}
	in, audit, err := c.LoadFor(ctx, analysis.Question{Secrets: c.Asked()}, load.Plan{
		Content: true,
		Observe: sample.addObject,
		Lists:   func(*load.Input) load.ListPlan { return load.ListPlan{Secrets: c.Asked()} },
	})
	if err != nil {
		return err
	}
	sample.Run = audit
	return c.Write(ctx, sample.finish(in.Model()))
}

// inputNamed is the kind of input that has a name, or that the rule of that name judges.
func inputNamed(ctx context.Context, c *command.Common, name string) (rules.Input, error) {
	all, err := catalogue(ctx, c)
	if err != nil {
		return "", err
	}
	if i := slices.Index(ruleIDs(all), name); i >= 0 {
		return rules.Input(all[i].Input), nil
	}
	if !slices.Contains(rules.Inputs, rules.Input(name)) {
		return "", fmt.Errorf("%s is no rule, and none of the inputs %s.%s\n`kubectl secret-audit rules` lists the rules",
			name, english.List(inputNames), analysis.DidYouMean(name, ruleIDs(all)))
	}
	return rules.Input(name), nil
}
