package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"secret-audit/internal/analysis"
	"secret-audit/internal/api"
	"secret-audit/internal/command/verify"
	"secret-audit/internal/load"
)

func (a *app) verifyCommand() *cobra.Command {
	var options verify.Options
	cmd := &cobra.Command{
		Use: "verify", Short: "Ask the API server to confirm the rights that the answers rest on", Args: cobra.NoArgs,
		Long: `Asks the live API server, by SubjectAccessReview, about each right that the reported chains rest on and about
a sample of denied requests. A disagreement, which is exit 1, points to another authorizer.
With files, it checks the graph of those files against the server.`,
		Example: "  kubectl secret-audit verify -n prod",
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.verify(cmd.Context(), options) },
	}
	a.inputFlags(cmd)
	a.namespaceFlag(cmd)
	a.outputFlag(cmd, &api.Verification{})
	cmd.Flags().IntVar(&options.Sample, "sample", 200, "how many denied requests to ask about")
	cmd.Flags().Float64Var(&options.PerSecond, "qps", 100, "the most reviews to send in a second")
	return cmd
}

func (a *app) verify(ctx context.Context, options verify.Options) error {
	if options.PerSecond <= 0 {
		return errors.New("--qps must be above 0")
	}
	if err := a.prepareHere(ctx); err != nil {
		return err
	}
	cluster, err := a.connect()
	if errors.Is(err, errNoInput) {
		return errors.New("verify asks a live API server, and there is no cluster in your kubeconfig")
	} else if err != nil {
		return err
	}
	in, err := a.readOne(ctx, load.Need{}, a.inventoryOnly())
	if err != nil {
		return err
	}
	options.Secrets = a.run().Asked()
	options.Namespaces = []string{a.narrowed()}
	if a.narrowed() == "" {
		options.Namespaces = in.Inventory.NamespaceNames()
	}
	options.Progress = func(done, total int) {
		a.progress.show(func() string { return fmt.Sprintf("Asking the API server: %d of %d", done, total) })
	}
	doc := &api.Verification{Header: in.Header("Verification")}
	if err := verify.Run(ctx, a.run().Graph(in, analysis.Question{}), cluster.Client, options, doc); err != nil {
		return err
	}
	if len(doc.Disagreements) > 0 {
		a.exit = exitFindings
	}
	return a.write(ctx, doc)
}
