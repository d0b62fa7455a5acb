package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"secret-audit/internal/command"
	"secret-audit/internal/command/access"
	"secret-audit/internal/command/explain"
	"secret-audit/internal/command/fix"
	"secret-audit/internal/command/fleet"
	"secret-audit/internal/command/gate"
	"secret-audit/internal/command/guard"
	"secret-audit/internal/command/impact"
	"secret-audit/internal/command/initsettings"
	"secret-audit/internal/command/nightly"
	"secret-audit/internal/command/review"
	"secret-audit/internal/command/role"
	"secret-audit/internal/command/rules"
	"secret-audit/internal/command/scan"
	"secret-audit/internal/command/snapshot"
	"secret-audit/internal/command/verify"
	"secret-audit/internal/command/version"
	"secret-audit/internal/command/whocan"
	"secret-audit/internal/command/whodid"
)

type constructor = func(*command.Common) *cobra.Command

const aboutGroup = "About the tool"

// groups lists every command, in the order of the help.
var groups = []struct {
	title    string
	commands []constructor
}{
	{"See who can read what", []constructor{scan.NewCommand, whocan.NewCommand, access.NewCommand, explain.NewCommand, verify.NewCommand}},
	{"Reduce access, and keep it down", []constructor{initsettings.NewCommand, fix.NewCommand, guard.NewCommand, gate.NewCommand}},
	{"Report over time", []constructor{nightly.NewCommand, fleet.NewCommand, review.NewCommand, snapshot.NewCommand}},
	{"Respond to an incident", []constructor{impact.NewCommand, whodid.NewCommand}},
	{aboutGroup, []constructor{role.NewCommand, rules.NewCommand, version.NewCommand}},
}

// newRoot makes the root command, which is scan under the plugin's name.
func newRoot(c *command.Common) *cobra.Command {
	root := scan.NewCommand(c)
	root.Use = "secret-audit"
	root.Long = overview
	root.Example = `  kubectl secret-audit                          # what is exposed in the current cluster
  kubectl secret-audit who-can prod/db          # who can read one Secret
  kubectl secret-audit -f manifests/            # the same audit of files
  kubectl secret-audit gate --base origin/main  # what a change adds`
	root.Annotations = map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl secret-audit"}
	root.Args = nil
	root.SilenceErrors = true
	root.SilenceUsage = true
	root.Version = command.ToolVersion()
	root.PersistentPreRun = func(cmd *cobra.Command, _ []string) { c.RememberInputFlags(cmd) }
	root.SetIn(c.In)
	root.SetOut(c.Out)
	root.SetErr(c.Err)
	root.SetUsageTemplate(usageTemplate)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w\nSee `%s --help`", err, cmd.CommandPath())
	})
	c.Request.Kube.AddFlags(root.PersistentFlags())
	c.CompleteFlag(root, "namespace", command.NamespaceNames)

	for _, group := range groups {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, newCommand := range group.commands {
			cmd := newCommand(c)
			cmd.GroupID = group.title
			root.AddCommand(cmd)
		}
	}
	root.SetCompletionCommandGroupID(aboutGroup)
	return root
}
