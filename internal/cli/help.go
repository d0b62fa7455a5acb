package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

const overview = `Tells who can read which Kubernetes Secret, directly or indirectly, and by what chain,
and finds credentials that lie outside Secrets. It only reads, and never prints a value.

With no command it runs scan. The input is the current kubeconfig context, or files.

Exit codes: 0 done; 1 a finding at or above --fail-on; 2 could not run;
3 nothing reached --fail-on, but part of the input was not seen.`

// usageTemplate gives kubectl's two dozen flags one sentence.
const usageTemplate = `Usage:
  {{.UseLine}}{{if .HasExample}}

Examples:
{{.Example}}{{end}}{{range $group := .Groups}}

{{.Title}}:{{range $.Commands}}{{if eq .GroupID $group.ID}}
  {{rpad .Name .NamePadding}} {{.Short}}{{end}}{{end}}{{else}}{{if .HasAvailableSubCommands}}

Commands:{{range .Commands}}{{if .IsAvailableCommand}}
  {{rpad .Name .NamePadding}} {{.Short}}{{end}}{{end}}{{end}}{{end}}
{{flagLists .}}
kubectl's own flags work too: -n, --namespace, --context, --kubeconfig, --as, --request-timeout and the rest.
`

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
}

func flagLists(cmd *cobra.Command) string {
	const width, switchForms = 110, "[=true|false]"
	sets := make([]pflag.FlagSet, len(flagGroups))
	cmd.LocalNonPersistentFlags().VisitAll(func(flag *pflag.Flag) {
		shared := slices.IndexFunc(flagGroups, func(group flagGroup) bool { return slices.Contains(group.names, flag.Name) })
		sets[max(shared, 0)].AddFlag(flag)
	})
	var lists strings.Builder
	for i, group := range flagGroups {
		if sets[i].HasAvailableFlags() {
			lists.WriteString("\n" + group.title + ":\n" + sets[i].FlagUsagesWrapped(width))
		}
	}
	return strings.ReplaceAll(lists.String(), switchForms, strings.Repeat(" ", len(switchForms)))
}
