// Package review is the command that writes a dated access review, by owner.
package review

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/labels"

	"secret-audit/internal/analysis"
	"secret-audit/internal/api"
	"secret-audit/internal/command"
	"secret-audit/internal/load"
)

type options struct{ selector, owner, baseline string }

// NewCommand makes review.
func NewCommand(c *command.Common) *cobra.Command {
	var o options
	cmd := &cobra.Command{
		Use:   "review",
		Short: "Who can read what, for each owner to sign?",
		Long: `Writes a dated access review of all namespaces, or of those that -l, --owner or -n chooses. A choice that matches no
namespace is exit 2. Otherwise the exit code is 0, since people give the verdict.`,
		Example: `  kubectl secret-audit review -l env=prod -o html=review.html -o csv=review.csv
  kubectl secret-audit review --baseline prod.snapshot`,
		Args: c.Args(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if cmd.Flags().Changed("owner") && o.owner == "" {
				// An unset variable in a script must not send one team the review of all.
				return errors.New("--owner is empty: give it a name, or leave it out to review every owner")
			}
			return run(cmd.Context(), c, o)
		},
	}
	c.AddQuestionFlags(cmd, &api.Review{})
	c.AddNamespaceFlags(cmd)
	c.AddIdentityFlags(cmd)
	cmd.Flags().StringVarP(&o.selector, "selector", "l", "", "a label `selector` for the namespaces to review (default: all)")
	cmd.Flags().StringVar(&o.owner, "owner", "", "review only the namespaces of the owner of this `name`, by the settings' owners")
	cmd.Flags().StringVar(&o.baseline, "baseline", "", "the `snapshot` of the last review, to show what has changed")
	return cmd
}

func run(ctx context.Context, c *command.Common, o options) error {
	selector, err := labels.Parse(o.selector)
	if err != nil {
		return fmt.Errorf("-l takes a label selector, such as env=prod or 'env in (prod,staging)': %w", err)
	}
	plan := load.Plan{
		Lists: func(in *load.Input) load.ListPlan {
			return load.ListPlan{Secrets: c.Asked(), Graph: c.Analysis(in).GraphOptions(analysis.Question{})}
		},
		// Without its baseline, a review would lack its changes.
		BaselineRequired: true,
	}
	if o.baseline != "" {
		plan.Baselines = []string{o.baseline}
	}
	in, audit, err := c.LoadFor(ctx, analysis.Question{Secrets: c.Asked()}, plan)
	if err != nil {
		return err
	}
	doc, err := answer(audit, in.Model(), in.Clusters[0].Base, selector, o.owner)
	if err != nil {
		return err
	}
	doc.ToolVersion = command.ToolVersion()
	doc.Time = c.StatedTime()
	return c.Write(ctx, doc)
}
