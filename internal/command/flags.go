package command

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"secret-audit/internal/api"
	"secret-audit/internal/settings"
	"secret-audit/internal/source/live"
)

// AddInputFlags offers every way to choose one cluster.
func (c *Common) AddInputFlags(cmd *cobra.Command) {
	c.AddFileFlags(cmd)
	c.AddLiveFlags(cmd)
	cmd.Flags().StringVar(&c.Request.Files.EtcdSnapshot, "etcd-snapshot", "", "an etcd backup `file` to read")
}

// AddFileFlags offers the flags that choose and render files.
func (c *Common) AddFileFlags(cmd *cobra.Command) {
	flags, request, files := cmd.Flags(), &c.Request, &c.Request.Files
	flags.StringArrayVarP(&files.Paths, "filename", "f", nil, "a `path` to read: a manifest, a snapshot, a folder with all below it, or - for standard input")
	flags.StringArrayVarP(&files.Kustomizations, "kustomize", "k", nil, "a kustomization `folder` to build")
	flags.StringArrayVar(&files.Charts, "chart", nil, "a chart `folder` to render")
	flags.StringArrayVar(&files.Values, "values", nil, "a values `file` for charts")
	flags.StringArrayVar(&files.Release.Set, "set", nil, "a `key=value` for charts")
	flags.StringVar(&files.Release.Name, "release-name", "", "the release `name` for charts (default: the chart's)")
	flags.StringVar(&files.Release.Namespace, "release-namespace", "", "the release `namespace` for charts (default: --default-namespace)")
	flags.StringVar(&files.Release.KubeVersion, "kube-version", "", "the Kubernetes `version` that files are meant for, such as 1.35")
	flags.StringVar(&request.DefaultNamespace, "default-namespace", "", "the `namespace` of objects in files that name none (default: that of -n, or else default)")
	flags.BoolVar(&request.Fetch, "fetch", false, "download the remote charts, git repositories, bases and files that would be deployed")
	flags.StringVar(&request.Cache, "cache", "", "the `folder` that keeps downloads, read without --fetch too (default: in your cache folder)")
	flags.StringVar(&request.Target, "target", "", "read only the target of this `name` in the settings")
}

// AddLiveFlags offers the flags that bear on a cluster however it is read.
func (c *Common) AddLiveFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringSliceVar(&c.Request.Skip, "skip", nil, "`resources` not to list from a cluster: "+strings.Join(live.Skippable, ", "))
	completeWith(cmd, "skip", live.Skippable...)
	flags.StringArrayVar(&c.Request.Identities, "identities", nil, "a `file` or folder with groups' members as CSV, or an export of the grants of EKS, GKE or AKS")
	c.AddConfigFlag(cmd)
}

// AddConfigFlag offers --config.
func (c *Common) AddConfigFlag(cmd *cobra.Command) {
	cmd.Flags().StringVar(&c.Request.SettingsFile, "config", "", "the settings `file` (default: the nearest "+settings.DefaultFile+" in or above the input)")
}

// AddPolicyFlag offers --policy.
func (c *Common) AddPolicyFlag(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&c.Request.Policies, "policy", nil, "a `folder` of your own Rego rules")
}

// AddReadValuesFlag offers --read-values.
func (c *Common) AddReadValuesFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&c.Request.ReadValues, "read-values", false, "also fetch live Secrets' values, in memory only, to find copies of them")
}

// AddLogFlags offers the flags that choose audit logs.
func (c *Common) AddLogFlags(cmd *cobra.Command) {
	flags, logs := cmd.Flags(), &c.Request.Logs
	flags.StringArrayVar(&logs.Paths, "audit-log", nil, "a `path` to audit logs: a file, a folder with all below it, or - for standard input")
	flags.StringVar(&logs.Since, "since", "", "read the audit log from this `time` on: 2026-03-02T09:00:00Z, 2026-03-02, or a span back from now such as 30d")
	flags.StringVar(&logs.Until, "until", "", "read the audit log up to this `time`; a date includes its day")
}

// AddNamespaceFlags offers -A beside kubectl's -n, and --exact for the name that -n gives.
func (c *Common) AddNamespaceFlags(cmd *cobra.Command) {
	cmd.Flags().BoolVarP(&c.allNamespaces, "all-namespaces", "A", false, "look at every namespace")
	c.AddExactFlag(cmd)
}

// AddExactFlag offers --exact.
func (c *Common) AddExactFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&c.exact, "exact", false, "answer for a name that the input lacks, even where it has a similar one")
}

// AddConditionalFlag offers --conditional.
func (c *Common) AddConditionalFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&c.conditional, "conditional", false, "also list access that rests on something the input does not show")
}

// AddQuestionFlags offers what every question about access takes.
func (c *Common) AddQuestionFlags(cmd *cobra.Command, doc api.Document) {
	c.AddInputFlags(cmd)
	c.AddOutputFlag(cmd, doc)
	c.AddConditionalFlag(cmd)
	c.AddLogFlags(cmd)
	cmd.Flags().BoolVar(&c.Display.Builtin, "builtin", false, "list Kubernetes' own identities too")
}

// AddAddonsFlag offers --addons.
func (c *Common) AddAddonsFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&c.Display.Addons, "addons", false, "list add-ons' own ServiceAccounts too")
}

// AddGroupFlag offers --group.
func AddGroupFlag(cmd *cobra.Command, groups *[]string) {
	cmd.Flags().StringArrayVar(groups, "group", nil, "a `group` that the subject is in")
}

// Args checks the number of arguments, and shows the command's form when it is wrong.
func Args(fewest, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < fewest || len(args) > most || slices.Contains(args, "") {
			return errors.New("usage: " + cmd.UseLine() + "\n\n" + cmd.Example)
		}
		return nil
	}
}

// ArgOr is a command's only argument, or a default where it has none.
func ArgOr(args []string, otherwise string) string {
	if len(args) == 0 {
		return otherwise
	}
	return args[0]
}
