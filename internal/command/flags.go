package command

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"secret-audit/internal/api"
	"secret-audit/internal/settings"
	"secret-audit/internal/source/live"
)

// ListingFlags say what is listed of a live cluster.
var ListingFlags = []string{"skip", "read-values"}

// AdvisedFlags go into the kubectl commands that an answer advises, so a command that gives those takes them beside files too.
var AdvisedFlags = []string{"context", "kubeconfig"}

// renderingFlags say how files become objects.
var renderingFlags = []string{"values", "set", "release-name", "release-namespace", "fetch"}

// AddInputFlags offers every way to choose one cluster. It refuses the flags of a live cluster beside files, apart from
// those that the command uses with any input, and the flags of files where none are named.
func (c *Common) AddInputFlags(cmd *cobra.Command, usedWithFiles ...string) {
	c.AddFileFlags(cmd)
	c.AddClusterFlags(cmd)
	c.AddKubectlFlags(cmd, c.ConnectionFlags()...)
	cmd.Flags().StringVar(&c.Request.Files.EtcdSnapshot, "etcd-snapshot", "", "an etcd backup `file` to read")

	liveFlags := slices.Concat(c.ConnectionFlags(), ListingFlags)
	Require(cmd, Requirement{
		Flags:     slices.DeleteFunc(liveFlags, func(name string) bool { return slices.Contains(usedWithFiles, name) }),
		Met:       func() bool { return !c.Request.FromFiles() },
		Otherwise: "is for a live cluster, and this run reads files: leave it out, or name no files",
	}, Requirement{
		Flags:     slices.Concat(renderingFlags, []string{"cache", "default-namespace", "kube-version"}),
		Met:       c.Request.FromFiles,
		Otherwise: "is for files, and this run reads a live cluster: leave it out, or name files with -f or --chart",
	}, Requirement{
		Flags:     renderingFlags,
		Met:       func() bool { return !c.Request.FromSnapshotAlone() },
		Otherwise: "has no effect on a snapshot, which is rendered already: give it to the command that takes the snapshot",
	})
}

// RefuseNarrowing is for a command that always covers the whole cluster, where -n can only place the objects of files.
func (c *Common) RefuseNarrowing(cmd *cobra.Command) {
	Require(cmd, Requirement{
		Flags:     []string{namespaceFlag},
		Met:       func() bool { return c.Request.FromFiles() && !c.Request.FromSnapshotAlone() },
		Otherwise: "does not narrow " + cmd.Name() + ", which covers the whole cluster: leave it out",
	})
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
	flags.StringVar(&request.Cache, "cache", "", "the `folder` that keeps downloads, read without --fetch too, and a gate's renderings (default: downloads alone, in your cache folder)")
	flags.StringVar(&request.Target, "target", "", "read only the target of this `name` in the settings")
}

// AddClusterFlags offers what every command that reads clusters takes.
func (c *Common) AddClusterFlags(cmd *cobra.Command) {
	c.AddKubectlFlags(cmd, namespaceFlag)
	flags := cmd.Flags()
	flags.BoolVar(&c.unfold.All, "all", false, "show everything that the answer folds")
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
	RequireFlag(cmd, "audit-log", "since", "until")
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

// AddConditionalFlag offers --conditional to a command that has no verdict, where --all implies it.
func (c *Common) AddConditionalFlag(cmd *cobra.Command) {
	c.addConditionalFlagAlone(cmd)
	beforeRun(cmd, func() error {
		c.conditional = c.conditional || c.unfold.All
		return nil
	})
}

// addConditionalFlagAlone is for a report. There conditional access may change the verdict, which --all never does.
func (c *Common) addConditionalFlagAlone(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&c.conditional, "conditional", false, "also list access that rests on something the input does not show")
}

// AddQuestionFlags offers what every question about access takes.
func (c *Common) AddQuestionFlags(cmd *cobra.Command, doc api.Document) {
	c.AddInputFlags(cmd)
	c.AddOutputFlag(cmd, doc)
	c.AddConditionalFlag(cmd)
	c.AddLogFlags(cmd)
}

// AddIdentityFlags offers --builtin and --addons, which each open one part of what --all does.
func (c *Common) AddIdentityFlags(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&c.unfold.Builtin, "builtin", false, "list Kubernetes' own identities too")
	c.addAddonsFlag(cmd)
}

// addAddonsFlag offers --addons.
func (c *Common) addAddonsFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&c.unfold.Addons, "addons", false, "list add-ons' own ServiceAccounts too")
}

// AddGroupFlag offers --group.
func AddGroupFlag(cmd *cobra.Command, groups *[]string) {
	cmd.Flags().StringArrayVar(groups, "group", nil, "a `group` that the subject is in")
}
