package cli

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"secret-audit/internal/command"
	"secret-audit/internal/testutil/reference"
)

// allCommands lists the commands below the root. It leaves out help, and the scripts of completion.
func allCommands() (root *cobra.Command, below []*cobra.Command) {
	root = newRoot(command.NewCommon(command.Environment{Getenv: func(string) string { return "" }}))
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "help":
		case "completion":
			below = append(below, cmd)
		default:
			below = append(append(below, cmd), cmd.Commands()...)
		}
	}
	return root, below
}

func TestHelpStartsWithAQuestionAndTwoExamples(t *testing.T) {
	opening := regexp.MustCompile(`^[A-Z].*\?\n\n(  kubectl secret-audit.*\n){2}\n`)
	root, below := allCommands()
	for _, cmd := range append(below, root) {
		var help strings.Builder
		cmd.SetOut(&help)
		if err := cmd.Help(); err != nil || !opening.MatchString(help.String()) {
			t.Errorf("the help of %s starts otherwise (%v):\n%.300s", cmd.Name(), err, help.String())
		}
	}
}

func TestReferenceOfCommands(t *testing.T) {
	_, below := allCommands()
	page := reference.New(t, "Commands", "`kubectl secret-audit COMMAND --help` prints the same. With no command, the program runs `scan`. "+
		"A flag that would have no effect on a run is refused.")
	page.Heading("Exit codes")
	var codes [][]string
	for _, exit := range exitCodes {
		codes = append(codes, []string{strconv.Itoa(exit.code), exit.meaning})
	}
	page.Table([]string{"Code", "Meaning"}, codes)

	// A flag that reads the same in several commands is described once, at the end.
	users := map[string]int{}
	for _, cmd := range below {
		for _, flag := range ownFlags(cmd) {
			users[strings.Join(flagRow(flag), " ")]++
		}
	}
	var sharedRows [][]string
	for _, cmd := range below {
		page.Heading(strings.TrimPrefix(cmd.CommandPath(), "kubectl secret-audit "))
		page.Text(reference.Code(strings.TrimSuffix(cmd.UseLine(), " [flags]")) + "\n\n" + cmd.Short)
		page.Text("```sh\n" + strings.ReplaceAll(strings.TrimSpace(cmd.Example), "\n  ", "\n") + "\n```")
		page.Text(reference.Plain(cmd.Long))
		var rows [][]string
		var shared []string
		for _, flag := range ownFlags(cmd) {
			row := flagRow(flag)
			if users[strings.Join(row, " ")] == 1 || flag.Name == "output" || flag.Name == "fail-on" {
				rows = append(rows, row)
				continue
			}
			shared = append(shared, reference.Code("--"+flag.Name))
			if !slices.ContainsFunc(sharedRows, func(other []string) bool { return slices.Equal(row, other) }) {
				sharedRows = append(sharedRows, row)
			}
		}
		if len(rows) > 0 {
			page.Table(flagsHeader, rows)
		}
		if len(shared) > 0 {
			page.Text("It takes these [shared flags](#shared-flags): " + strings.Join(shared, ", ") + ".")
		}
		page.Text(kubectlFlags(cmd))
	}
	page.Heading("Shared flags")
	page.Table(flagsHeader, sharedRows)
	page.Check("commands.md")
}

var flagsHeader = []string{"Flag", "Meaning"}

func ownFlags(cmd *cobra.Command) []*pflag.Flag {
	var flags []*pflag.Flag
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if !command.IsKubectlFlag(flag) {
			flags = append(flags, flag)
		}
	})
	return flags
}

func flagRow(flag *pflag.Flag) []string {
	value, usage := pflag.UnquoteUsage(flag)
	name := strings.TrimSpace("--" + flag.Name + " " + strings.ToUpper(value))
	if flag.Shorthand != "" {
		name = "-" + flag.Shorthand + ", " + name
	}
	if !slices.Contains([]string{"", "[]", "false"}, flag.DefValue) {
		usage += " (default: " + flag.DefValue + ")"
	}
	return []string{reference.Code(name), reference.Plain(usage)}
}
