package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"secret-audit/internal/command"
)

const overview = `It also finds credentials that lie outside Secrets. It only reads, and never prints a value. With no command it runs
scan, on the paths that you name or else on the cluster of your current context.

Exit codes:
`

// helpTemplate starts with the question that a command answers, and its examples.
const helpTemplate = `{{.Short}}
{{with .Example}}
{{.}}
{{end}}{{with .Long}}
{{trimTrailingWhitespaces .}}
{{end}}
Usage:
  {{.UseLine}}{{range $group := .Groups}}

{{.Title}}:{{range $.Commands}}{{if eq .GroupID $group.ID}}
  {{rpad .Name .NamePadding}} {{.Short}}{{end}}{{end}}{{else}}{{if .HasAvailableSubCommands}}

Commands:{{range .Commands}}{{if .IsAvailableCommand}}
  {{rpad .Name .NamePadding}} {{.Short}}{{end}}{{end}}{{end}}{{end}}
{{flagLists .}}{{with kubectlFlags .}}
{{.}}
{{end}}`

type flagGroup struct {
	title string
	names []string
}

// flagGroups sets apart the flags that many commands share. A command's own come first.
var flagGroups = []flagGroup{
	{"Flags", nil},
	{"What to read", []string{
		"filename", "kustomize", "chart", "etcd-snapshot", "target", "identities", "skip", "read-values", "default-namespace", "kube-version",
	}},
	{"Charts and downloads", []string{"values", "set", "release-name", "release-namespace", "fetch", "cache"}},
	{"Audit logs", []string{"audit-log", "since", "until"}},
}

func init() {
	cobra.EnableCommandSorting = false
	cobra.AddTemplateFunc("flagLists", flagLists)
	cobra.AddTemplateFunc("kubectlFlags", kubectlFlags)
}

// groupOf is the index in flagGroups of a flag that is not kubectl's.
func groupOf(flag *pflag.Flag) int {
	return max(0, slices.IndexFunc(flagGroups, func(group flagGroup) bool { return slices.Contains(group.names, flag.Name) }))
}

func flagLists(cmd *cobra.Command) string {
	const width, switchForms = 110, "[=true|false]"
	sets := make([]pflag.FlagSet, len(flagGroups))
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if !command.IsKubectlFlag(flag) {
			sets[groupOf(flag)].AddFlag(flag)
		}
	})
	var lists strings.Builder
	for i, group := range flagGroups {
		if sets[i].HasAvailableFlags() {
			lists.WriteString("\n" + group.title + ":\n" + sets[i].FlagUsagesWrapped(width))
		}
	}
	return strings.ReplaceAll(lists.String(), switchForms, strings.Repeat(" ", len(switchForms)))
}

// kubectlFlags gives kubectl's two dozen flags one sentence. It is empty for a command that takes none.
func kubectlFlags(cmd *cobra.Command) string {
	var names []string
	for _, name := range []string{"namespace", "context", "kubeconfig", "as", "as-group", "request-timeout"} {
		if cmd.Flag(name) != nil {
			names = append(names, "--"+name)
		}
	}
	if len(names) == 0 {
		return ""
	}
	sentence := "Of kubectl's own flags, it takes " + strings.Replace(strings.Join(names, ", "), "--namespace", "-n", 1)
	if cmd.Flag("server") != nil {
		sentence += " and the rest"
	}
	return sentence + "."
}

func exitCodeList() string {
	var list strings.Builder
	for _, exit := range exitCodes {
		fmt.Fprintf(&list, "  %-4d %s\n", exit.code, exit.meaning)
	}
	return list.String()
}
