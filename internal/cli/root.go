package cli

import (
	"fmt"
	"io"
	"strings"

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
	root.Short = "Who can read which Kubernetes Secret, and by what chain?"
	root.Long = overview + exitCodeList()
	root.Example = `  kubectl secret-audit
  kubectl secret-audit who-can prod/db -f manifests/`
	root.Annotations = map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl secret-audit"}
	root.Args = commandOrPaths(c, root.Args)
	root.SilenceErrors = true
	root.SilenceUsage = true
	root.Version = command.ToolVersion()
	root.PersistentPreRun = func(cmd *cobra.Command, _ []string) { c.RememberInputFlags(cmd) }
	root.SetIn(c.In)
	root.SetOut(c.Out)
	root.SetErr(io.Discard) // Run prints every error. Cobra would add only that help met a closed pipe.
	root.SetHelpTemplate(helpTemplate)
	root.SetFlagErrorFunc(command.ExplainFlagError)
	root.SuggestionsMinimumDistance = 2

	for _, group := range groups {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, newCommand := range group.commands {
			cmd := newCommand(c)
			cmd.GroupID = group.title
			root.AddCommand(cmd)
		}
	}
	addCobraCommands(root)
	return root
}

// addCobraCommands adds completion and help, and words them as the other commands are.
func addCobraCommands(root *cobra.Command) {
	root.SetCompletionCommandGroupID(aboutGroup)
	root.InitDefaultCompletionCmd()
	root.InitDefaultHelpCmd()
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "completion":
			cmd.Short = "How does my shell complete names?"
			cmd.Long = `kubectl completes this plugin's commands, namespaces, Secrets and subjects once kubectl_complete-secret_audit, a link to
the program, is on PATH. These scripts are for the program when it is run without kubectl.`
			cmd.Example = "  kubectl secret-audit completion bash\n  kubectl secret-audit completion zsh"
		case "help":
			cmd.Args = func(_ *cobra.Command, args []string) error {
				if found, _, _ := root.Find(args); found == root && len(args) > 0 {
					return unknownCommand(root, args[0])
				}
				return nil
			}
		}
	}
}

// commandOrPaths takes the root's arguments for paths, unless the first is a plain word that names no file, and so a mistyped command.
func commandOrPaths(c *command.Common, paths cobra.PositionalArgs) cobra.PositionalArgs {
	return func(root *cobra.Command, args []string) error {
		if len(args) > 0 && !strings.ContainsAny(args[0], "./") && !c.IsPath(args[0]) {
			return unknownCommand(root, args[0])
		}
		return paths(root, args)
	}
}

func unknownCommand(root *cobra.Command, name string) error {
	advice := ""
	if similar := root.SuggestionsFor(name); len(similar) > 0 {
		advice = " Did you mean " + strings.Join(similar, " or ") + "?"
	}
	return fmt.Errorf("there is no command or path %s.%s\n`%s --help` lists the commands", name, advice, root.CommandPath())
}
