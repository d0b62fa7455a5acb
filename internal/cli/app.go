package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/cli-runtime/pkg/genericclioptions"

	"secret-audit/internal/audit"
	"secret-audit/internal/input"
	"secret-audit/internal/rules"
	"secret-audit/internal/settings"
	"secret-audit/internal/source"
	"secret-audit/internal/source/live"
	"secret-audit/internal/source/repo"
)

// app holds the flags of a run, and what they come to.
type app struct {
	Streams
	kube     *genericclioptions.ConfigFlags
	progress *progress
	exit     int
	dir      repo.WorkDir

	files            input.Files
	defaultNamespace string
	target           string
	skip             []string
	readValues       bool

	config      string
	policies    []string
	allSpaces   bool
	conditional bool
	output      output

	settings *settings.Settings
	// engine compiles the rules, once.
	engine func() (*rules.Engine, error)
}

func newApp(streams Streams) *app {
	a := &app{Streams: streams, kube: genericclioptions.NewConfigFlags(true), progress: newProgress(streams.Err), settings: &settings.Settings{}}
	dir, _ := os.Getwd() // Without one, only absolute paths lead anywhere.
	a.dir = repo.WorkDir(cmp.Or(dir, "."))
	a.files.Stdin = streams.In
	a.files.Excluded = func(name string) bool { return a.settings.Excludes(name) }
	return a
}

const overview = `Tells who can read which Kubernetes Secret, directly or indirectly, and by what chain,
and finds credentials that lie outside Secrets. It only reads, and never prints a value.

With no command it runs scan. The input is the current kubeconfig context, or files.

Exit codes: 0 done; 1 a finding at or above --fail-on; 2 could not run;
3 nothing reached --fail-on, but part of the input was not seen.`

func (a *app) root() *cobra.Command {
	root := a.scanCommand()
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
	root.Version = toolVersion()
	root.SetIn(a.In)
	root.SetOut(a.Out)
	root.SetErr(a.Err)
	a.kube.AddFlags(root.PersistentFlags())
	root.SetUsageTemplate(usage)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w\nSee `%s --help`", err, cmd.CommandPath())
	})
	root.AddCommand(a.scanCommand(), a.whoCanCommand(), a.accessCommand(), a.explainCommand(), a.verifyCommand(),
		a.gateCommand(), a.snapshotCommand(), a.fixCommand(), a.rulesCommand(), a.versionCommand())
	complete(root, "namespace", a.completeNamespaces)
	return root
}

func init() {
	cobra.AddTemplateFunc("flagList", func(cmd *cobra.Command) string {
		const width, switchForms = 110, "[=true|false]"
		list := cmd.LocalNonPersistentFlags().FlagUsagesWrapped(width)
		return strings.TrimRight(strings.ReplaceAll(list, switchForms, strings.Repeat(" ", len(switchForms))), "\n")
	})
}

// usage gives kubectl's two dozen flags one sentence.
const usage = `Usage:
  {{.UseLine}}{{if .HasExample}}

Examples:
{{.Example}}{{end}}{{if .HasAvailableSubCommands}}

Commands:{{range .Commands}}{{if .IsAvailableCommand}}
  {{rpad .Name .NamePadding}} {{.Short}}{{end}}{{end}}{{end}}

Flags:
{{flagList .}}

kubectl's own flags work too: -n, --namespace, --context, --kubeconfig, --as, --request-timeout and the rest.
`

func (a *app) fileFlags(cmd *cobra.Command) {
	flags, f := cmd.Flags(), &a.files
	flags.StringArrayVarP(&f.Paths, "filename", "f", nil, "a `path` to read: a manifest, a snapshot, a folder with all below it, or - for standard input")
	flags.StringArrayVarP(&f.Kustomizations, "kustomize", "k", nil, "a kustomization `folder` to build")
	flags.StringArrayVar(&f.Charts, "chart", nil, "a chart `folder` to render")
	flags.StringArrayVar(&f.Values, "values", nil, "a values `file` for charts")
	flags.StringArrayVar(&f.Release.Set, "set", nil, "a `key=value` for charts")
	flags.StringVar(&f.Release.Name, "release-name", "", "the release `name` for charts (default: the chart's)")
	flags.StringVar(&f.Release.Namespace, "release-namespace", "", "the release `namespace` for charts (default: --default-namespace)")
	flags.StringVar(&f.Release.KubeVersion, "kube-version", "", "the Kubernetes `version` that files are meant for, such as 1.35")
	flags.StringVar(&a.defaultNamespace, "default-namespace", "default", "the `namespace` of objects in files that name none")
	flags.StringVar(&a.target, "target", "", "read only the target of this `name` in the settings")
}

func (a *app) inputFlags(cmd *cobra.Command) {
	a.fileFlags(cmd)
	a.liveFlags(cmd)
	cmd.Flags().StringVar(&a.files.EtcdSnapshot, "etcd-snapshot", "", "an etcd backup `file` to read")
}

func (a *app) liveFlags(cmd *cobra.Command) {
	cmd.Flags().StringSliceVar(&a.skip, "skip", nil, "`resources` not to list from a cluster: "+strings.Join(live.Skippable, ", "))
	complete(cmd, "skip", cobra.FixedCompletions(live.Skippable, cobra.ShellCompDirectiveNoFileComp))
	a.configFlag(cmd)
}

func (a *app) configFlag(cmd *cobra.Command) {
	cmd.Flags().StringVar(&a.config, "config", "", "the settings `file` (default "+settings.DefaultFile+")")
}

func (a *app) policyFlag(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&a.policies, "policy", nil, "a `folder` of your own Rego rules")
}

func (a *app) valuesFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&a.readValues, "read-values", false, "also fetch live Secrets' values, in memory only, to find copies of them")
}

func (a *app) namespaceFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVarP(&a.allSpaces, "all-namespaces", "A", false, "look at every namespace")
}

func (a *app) conditionalFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&a.conditional, "conditional", false, "also list access that rests on something the input does not show")
}

// prepare checks the flags, and reads the settings and policies as a side has them. They are optional in a base.
func (a *app) prepare(ctx context.Context, side *input.Side, inBase bool) error {
	if err := a.checkFlags(); err != nil {
		return err
	}
	file := cmp.Or(a.config, settings.DefaultFile)
	text, err := side.ReadFile(file)
	if err != nil && (!errors.Is(err, fs.ErrNotExist) || a.config != "" && !inBase) {
		return fmt.Errorf("%s: %s", file, source.Cause(err))
	}
	a.settings, err = settings.Parse(file, text)
	if err != nil {
		return err
	}
	var policies []rules.Policy
	for _, dir := range a.policies {
		if folder, err := side.Folder(dir); err == nil {
			policies = append(policies, rules.Policy{Name: dir, FS: folder})
		} else if !inBase || !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	a.engine = sync.OnceValues(func() (*rules.Engine, error) { return rules.Load(ctx, policies...) })
	return nil
}

func (a *app) checkFlags() error {
	for _, resource := range a.skip {
		if !slices.Contains(live.Skippable, resource) {
			return fmt.Errorf("--skip takes %s", strings.Join(live.Skippable, ", "))
		}
	}
	release := &a.files.Release
	if _, err := version.ParseGeneric(release.KubeVersion); err != nil && release.KubeVersion != "" {
		return errors.New("--kube-version must be a version such as 1.35")
	}
	if a.readValues && slices.Contains(a.skip, live.Secrets.Resource) {
		return errors.New("--read-values and --skip secrets exclude each other")
	}
	if len(release.Set)+len(a.files.Values) > 0 && !a.fromFiles() {
		return errors.New("--values and --set need --chart or -f")
	}
	a.defaultNamespace = cmp.Or(a.defaultNamespace, "default")
	release.Namespace = cmp.Or(release.Namespace, a.defaultNamespace)
	return nil
}

func (a *app) fromFiles() bool { return len(a.files.Names()) > 0 || a.target != "" }

// narrowed is the namespace that -n names, or "".
func (a *app) narrowed() string {
	if a.allSpaces {
		return ""
	}
	return *a.kube.Namespace
}

func (a *app) auditor() *audit.Auditor {
	return &audit.Auditor{Settings: a.settings, KubeVersion: a.files.Release.KubeVersion, Namespace: a.narrowed(), Conditional: a.conditional}
}
