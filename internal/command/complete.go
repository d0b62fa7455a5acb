package command

import (
	"context"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"secret-audit/internal/analysis"
	"secret-audit/internal/graph"
	"secret-audit/internal/load"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/report"
	"secret-audit/internal/source/live"
	"secret-audit/internal/util/lists"
)

// Names is something that a shell can complete, with the kinds that a cluster is asked for.
type Names struct {
	kinds []live.Kind
	of    func(*inventory.Inventory) []string
}

// The names that can be completed.
var (
	SecretNames    = Names{[]live.Kind{live.Secrets}, analysis.SecretNames}
	NamespaceNames = Names{[]live.Kind{live.Namespaces}, (*inventory.Inventory).NamespaceNames}
	SubjectNames   = Names{live.Identities, func(inv *inventory.Inventory) []string {
		return analysis.SubjectNames(graph.Build(inv, graph.Options{}))
	}}
)

// CompleteArgs completes each argument in turn.
func (c *Common) CompleteArgs(each ...Names) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, start string) ([]string, cobra.ShellCompDirective) {
		if len(args) >= len(each) {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return c.offer(cmd.Context(), each[len(args)], start), cobra.ShellCompDirectiveNoFileComp
	}
}

// CompleteFlag completes the value of a flag.
func (c *Common) CompleteFlag(cmd *cobra.Command, flag string, names Names) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, func(cmd *cobra.Command, _ []string, start string) ([]string, cobra.ShellCompDirective) {
		return c.offer(cmd.Context(), names, start), cobra.ShellCompDirectiveNoFileComp
	}))
}

func completeWith(cmd *cobra.Command, flag string, values ...string) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)))
}

// offer gives nothing where the input cannot be read in time: a shell has no place for an error.
func (c *Common) offer(ctx context.Context, wanted Names, start string) []string {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	request := c.Request
	request.Progress = newProgress(io.Discard, "")
	request.Logs = load.Logs{}
	request.Files.Stdin = strings.NewReader("")
	request.Files.Paths = lists.SortedSet(request.Files.Paths) // cobra parses the flags twice.
	in, err := load.Load(ctx, &request, load.Plan{Lists: func(*load.Input) load.ListPlan { return load.ListPlan{Only: wanted.kinds} }})
	if err != nil {
		return nil
	}
	var offered []string
	for _, name := range wanted.of(in.Model().Inventory) {
		if short, inside := strings.CutPrefix(name, *request.Kube.Namespace+"/"); inside && !strings.Contains(start, "/") {
			name = short
		}
		if strings.HasPrefix(name, start) && report.Printable(name) == name {
			offered = append(offered, name)
		}
	}
	return offered
}
