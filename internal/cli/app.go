package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"sync"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/cli-runtime/pkg/genericclioptions"

	"secret-audit/internal/analysis"
	"secret-audit/internal/load"
	"secret-audit/internal/rules"
	"secret-audit/internal/settings"
	"secret-audit/internal/source"
	"secret-audit/internal/source/repo"
)

// app holds the flags of a run, and what they come to.
type app struct {
	Environment
	kube     *genericclioptions.ConfigFlags
	progress *progress
	exit     int
	dir      repo.WorkDir

	files            load.Files
	defaultNamespace string
	target           string
	skip             []string
	readValues       bool
	fetch            bool
	cache            string
	logs             logs
	identities       identities

	config      string
	policies    []string
	allSpaces   bool
	conditional bool
	output      output

	// given holds the flags that chose the input.
	given    rules.Flags
	settings *settings.Settings
	// engine compiles the rules, once.
	engine func() (*rules.Engine, error)
}

func newApp(env Environment) *app {
	a := &app{
		Environment: env,
		kube:        genericclioptions.NewConfigFlags(true),
		progress:    newProgress(env.Err, env.Getenv("TERM")),
		dir:         repo.WorkDir(cmp.Or(env.Dir, ".")),
		settings:    &settings.Settings{},
	}
	a.files.Stdin = env.In
	a.files.Excluded = func(name string) bool { return a.settings.Excludes(name) }
	return a
}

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
	root.PersistentPreRun = func(cmd *cobra.Command, _ []string) { a.noteFlags(cmd) }
	root.SetIn(a.In)
	root.SetOut(a.Out)
	root.SetErr(a.Err)
	a.kube.AddFlags(root.PersistentFlags())
	root.SetUsageTemplate(usageTemplate)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w\nSee `%s --help`", err, cmd.CommandPath())
	})
	addGroup(root, "See who can read what", a.scanCommand(), a.whoCanCommand(), a.accessCommand(), a.explainCommand(), a.verifyCommand())
	addGroup(root, "Reduce access, and keep it down", a.initCommand(), a.fixCommand(), a.gateCommand())
	addGroup(root, "Report over time", a.nightlyCommand(), a.fleetCommand(), a.reviewCommand(), a.snapshotCommand())
	addGroup(root, "Respond to an incident", a.impactCommand(), a.whoDidCommand())
	addGroup(root, aboutGroup, a.rulesCommand(), a.versionCommand())
	root.SetCompletionCommandGroupID(aboutGroup)
	complete(root, "namespace", a.completeNamespaces)
	return root
}

// prepare checks the flags, and reads the settings and policies as a side has them. They are optional in a base.
func (a *app) prepare(ctx context.Context, side *load.Side, inBase bool) (err error) {
	if err := a.checkFlags(); err != nil {
		return err
	}
	if err := a.readIdentities(); err != nil {
		return err
	}
	a.settings, err = a.readSettings(side, inBase)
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
	options := rules.Options{Policies: policies, Data: a.ruleData(), Unfiltered: a.Unfiltered}
	a.engine = sync.OnceValues(func() (*rules.Engine, error) { return rules.Load(ctx, options) })
	return nil
}

// readSettings takes a missing file for an empty one where it is optional, or is the default file.
func (a *app) readSettings(side *load.Side, optional bool) (*settings.Settings, error) {
	file := cmp.Or(a.config, settings.DefaultFile)
	text, err := side.ReadFile(file)
	if err != nil && (!errors.Is(err, fs.ErrNotExist) || a.config != "" && !optional) {
		return nil, fmt.Errorf("%s: %s", file, source.Cause(err))
	}
	return settings.Parse(file, text)
}

// prepareHere is prepare for the files as they are on disk.
func (a *app) prepareHere(ctx context.Context) error {
	return a.prepare(ctx, load.WorkTree(a.dir, nil), false)
}

func (a *app) fromFiles() bool { return len(a.files.Names()) > 0 || a.target != "" }

// narrowed is the namespace that -n names, or "".
func (a *app) narrowed() string {
	if a.allSpaces {
		return ""
	}
	return *a.kube.Namespace
}

func (a *app) run() *analysis.Run {
	return &analysis.Run{
		Settings:    a.settings,
		KubeVersion: a.files.Release.KubeVersion,
		Namespace:   a.narrowed(),
		Conditional: a.conditional,
		Today:       a.Now().UTC().Format(time.DateOnly),
		Log:         a.logs.read,
	}
}
