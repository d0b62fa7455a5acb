package cli

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"secret-audit/internal/analysis"
	"secret-audit/internal/graph"
	"secret-audit/internal/load"
	"secret-audit/internal/model"
	"secret-audit/internal/report"
	"secret-audit/internal/source/live"
)

func complete(cmd *cobra.Command, flag string, with cobra.CompletionFunc) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, with))
}

// names is something that can be completed, with the kinds that a cluster is asked for.
type names struct {
	kinds []live.Kind
	of    func(*model.Model) []string
}

var (
	secretNames    = names{[]live.Kind{live.Secrets}, func(in *model.Model) []string { return analysis.SecretNames(in.Inventory) }}
	namespaceNames = names{[]live.Kind{live.Namespaces}, func(in *model.Model) []string { return in.Inventory.NamespaceNames() }}
	subjectNames   = names{live.Identities, func(in *model.Model) []string {
		return analysis.SubjectNames(graph.Build(in.Inventory, graph.Options{}))
	}}
)

// completing completes each argument in turn.
func (a *app) completing(each ...names) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, start string) ([]string, cobra.ShellCompDirective) {
		if len(args) >= len(each) {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return a.offer(cmd.Context(), each[len(args)], start)
	}
}

func (a *app) completeNamespaces(cmd *cobra.Command, _ []string, start string) ([]string, cobra.ShellCompDirective) {
	return a.offer(cmd.Context(), namespaceNames, start)
}

func (a *app) completeSubjects(cmd *cobra.Command, _ []string, start string) ([]string, cobra.ShellCompDirective) {
	return a.offer(cmd.Context(), subjectNames, start)
}

// offer gives nothing where the input cannot be read in time: a shell has no place for an error.
func (a *app) offer(ctx context.Context, wanted names, start string) ([]string, cobra.ShellCompDirective) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	a.progress, a.files.Stdin = newProgress(nil, ""), strings.NewReader("")
	a.files.Paths = slices.Compact(slices.Sorted(slices.Values(a.files.Paths))) // cobra parses the flags twice.
	var offered []string
	if in, err := a.readFor(ctx, wanted); err == nil {
		for _, name := range wanted.of(in) {
			if short, inside := strings.CutPrefix(name, *a.kube.Namespace+"/"); inside && !strings.Contains(start, "/") {
				name = short
			}
			if strings.HasPrefix(name, start) && report.Printable(name) == name {
				offered = append(offered, name)
			}
		}
	}
	return offered, cobra.ShellCompDirectiveNoFileComp
}

func (a *app) readFor(ctx context.Context, wanted names) (*model.Model, error) {
	if err := a.prepareHere(ctx); err != nil {
		return nil, err
	}
	return a.readOne(ctx, load.Need{Only: wanted.kinds}, a.inventoryOnly())
}
