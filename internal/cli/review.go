package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/labels"

	"secret-audit/internal/analysis"
	"secret-audit/internal/api"
	"secret-audit/internal/command/review"
	"secret-audit/internal/load"
	"secret-audit/internal/model"
)

func (a *app) reviewCommand() *cobra.Command {
	var selector, baseline string
	cmd := &cobra.Command{
		Use: "review", Short: "Write a dated access review, by owner", Args: expecting(0, 0),
		Example: `  kubectl secret-audit review -l env=prod -o html=review.html -o csv=review.csv
  kubectl secret-audit snapshot q3.snapshot           # keep it for the next review
  kubectl secret-audit review --baseline q3.snapshot  # with what has changed since`,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.review(cmd.Context(), selector, baseline) },
	}
	a.askFlags(cmd, &api.Review{})
	a.namespaceFlag(cmd)
	cmd.Flags().BoolVar(&a.output.Addons, "addons", false, "list add-ons' own ServiceAccounts too")
	cmd.Flags().StringVarP(&selector, "selector", "l", "", "a label `selector` for the namespaces to review (default: all)")
	cmd.Flags().StringVar(&baseline, "baseline", "", "the `snapshot` of the last review, to show what has changed")
	return cmd
}

func (a *app) review(ctx context.Context, selectorText, baseline string) error {
	selector, err := labels.Parse(selectorText)
	if err != nil {
		return fmt.Errorf("-l takes a label selector, such as env=prod or 'env in (prod,staging)': %w", err)
	}
	if err := a.prepareHere(ctx); err != nil {
		return err
	}
	if err := a.readLog(ctx); err != nil {
		return err
	}
	base, err := a.reviewBaseline(baseline)
	if err != nil {
		return err
	}
	r := a.run()
	head, err := a.readOne(ctx, load.Need{Secrets: r.Asked(), Graph: r.GraphOptions(analysis.Question{})}, a.inventoryOnly())
	if err != nil {
		return err
	}
	doc, err := review.Answer(r, head, base, selector)
	if err != nil {
		return err
	}
	doc.ToolVersion = toolVersion()
	doc.Time = a.reportTime()
	return a.write(ctx, doc)
}

// reviewBaseline is nil where none is named. Unlike a nightly scan's it must exist, or the review would lack its changes.
func (a *app) reviewBaseline(name string) (*model.Model, error) {
	if name == "" {
		return nil, nil
	}
	if slices.ContainsFunc(a.output.choices, func(choice string) bool {
		_, file, _ := strings.Cut(choice, "=")
		return a.sameFile(file, name)
	}) {
		return nil, errors.New("-o would overwrite the baseline " + name)
	}
	base, err := load.Snapshot(a.dir, name)
	if err != nil {
		return nil, fmt.Errorf("%w\n--baseline takes a snapshot, and not an earlier review's output. "+
			"Save one with each review: `kubectl secret-audit snapshot FILE`", err)
	}
	return base, nil
}
