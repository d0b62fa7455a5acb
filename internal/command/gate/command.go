// Package gate is the command that shows what a change adds, and whether it may merge.
package gate

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"secret-audit/internal/api"
	"secret-audit/internal/command"
	"secret-audit/internal/load"
	"secret-audit/internal/util/shell"
)

type options struct {
	threshold *command.Threshold
	change    load.Change
	accept    []string
}

// acceptVariable stands in for --accept. Neither comes from the settings, which a change could edit.
const acceptVariable = "SECRET_AUDIT_ACCEPT"

var digest = regexp.MustCompile(`^[0-9a-f]{32}$`)

// NewCommand makes gate.
func NewCommand(c *command.Common) *cobra.Command {
	var o options
	cmd := &cobra.Command{
		Use:   "gate [PATH]...",
		Short: "What does this change add, and may it merge?",
		Long: `Compares files with their base, and fails only on what is new. With no path, it reads the current folder. Without
--base, every finding is new.`,
		Example: `  kubectl secret-audit gate --base origin/main
  kubectl secret-audit gate --base origin/main manifests/ --with-cluster prod.snapshot -o markdown`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 && !c.Request.FromFiles() {
				args = []string{"."}
			}
			return c.PathArgs(asBase)(cmd, args)
		},
		RunE: func(cmd *cobra.Command, _ []string) error {
			o.change.RequireBaseConfig = o.change.ConfigFromBase && cmd.Flags().Changed("config-from-base")
			return run(cmd.Context(), c, o)
		},
	}
	c.AddFileFlags(cmd)
	c.AddClusterFlags(cmd)
	c.AddKubectlFlags(cmd, c.ConnectionFlags()...)
	o.threshold = c.AddReportFlags(cmd, string(api.High))
	flags := cmd.Flags()
	flags.StringVar(&o.change.Base, "base", "", "what to compare with: a git `ref` (its merge base with HEAD), a folder or a snapshot")
	flags.StringVar(&o.change.Cluster, "with-cluster", "", "a `snapshot`, or the word live, whose objects are added to both the base and the change")
	flags.BoolVar(&o.change.ConfigFromBase, "config-from-base", true, "use the base's settings and policies, so that a change cannot except itself")
	flags.StringSliceVar(&o.accept, "accept", nil, "let one state of a changed gap through, by the `digest` that the gate printed (default: $"+acceptVariable+")")
	flags.BoolVar(&o.change.Staged, "staged", false, "read the files as git would commit them now, and not as they are on disk")
	command.Require(cmd, command.Requirement{
		Flags:     slices.Concat(c.ConnectionFlags(), command.ListingFlags),
		Met:       func() bool { return o.change.Cluster == load.CurrentContext },
		Otherwise: "is for a live cluster, and the gate reads none. To lay the change over a cluster, write --with-cluster SNAPSHOT or --with-cluster live",
	})
	return cmd
}

func asBase(arg string) string {
	return "gate takes the paths to read. To compare with a git ref, write " + shell.Command("--base", arg)
}

func run(ctx context.Context, c *command.Common, o options) error {
	reportOptions, err := c.ReportOptions("gate", o.threshold)
	if err != nil {
		return err
	}
	reportOptions.Accept = slices.Concat(o.accept, strings.Fields(strings.ReplaceAll(c.Getenv(acceptVariable), ",", " ")))
	if slices.ContainsFunc(reportOptions.Accept, func(given string) bool { return !digest.MatchString(given) }) {
		return errors.New("--accept takes the digest that the gate printed, which has 32 hexadecimal digits")
	}
	report, in, err := c.Audit(ctx, reportOptions, load.Plan{Change: &o.change})
	if err != nil {
		return err
	}
	if err := c.Write(ctx, report); err != nil {
		return err
	}
	// With no finding, no base could have changed the verdict.
	if report.Verdict == api.Fail && in.BaseLacksInput {
		return errors.New("a git ref holds no earlier version of what is piped, so these findings may not be new: render the base into a folder, and give that to --base")
	}
	return command.Outcome(report)
}
