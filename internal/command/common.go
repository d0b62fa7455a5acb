// Package command holds what the commands share: their common flags, the one way to load their input, and the one way
// to write their answers. Each sub-package is one command.
package command

import (
	"cmp"
	"context"
	"errors"
	"io"
	"runtime/debug"
	"strconv"
	"time"

	"github.com/spf13/pflag"
	"k8s.io/cli-runtime/pkg/genericclioptions"

	"secret-audit/internal/analysis"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/load"
	"secret-audit/internal/report"
	"secret-audit/internal/source/repo"
)

// Environment is all that a run takes from its process.
type Environment struct {
	In       io.Reader
	Out, Err io.Writer
	Getenv   func(name string) string
	// Now is the real clock.
	Now func() time.Time
	// Dir is the working folder.
	Dir string
	// Unfiltered runs every rule on every input. Tests show by it that the rules' METADATA hides no finding.
	Unfiltered bool
}

// A command that has written its answer returns one of these to choose an exit code other than 0.
var (
	// ErrFailed stands for a finding at the threshold, a disagreement of verify or a failed test.
	ErrFailed = errors.New("the check failed")
	// ErrIncomplete stands for a gap that counts.
	ErrIncomplete = errors.New("part of the input was not seen")
)

// Common holds the flags that commands share, for one command line.
type Common struct {
	Environment
	Request  load.Request
	Progress *Progress

	// unfold holds the flags that open what a table folds.
	unfold        report.Options
	kubectlFlags  *pflag.FlagSet
	allNamespaces bool
	conditional   bool
	exact         bool
	outputs       []output
	// read is the input's Read. To keep the whole input would keep its models in memory while the answer is written.
	read []string
}

// NewCommon gives every flag its default.
func NewCommon(env Environment) *Common {
	progress := newProgress(env.Err, env.Getenv("TERM"))
	kube := genericclioptions.NewConfigFlags(true)
	return &Common{
		Environment:  env,
		Progress:     progress,
		kubectlFlags: newKubectlFlags(kube),
		Request: load.Request{
			Dir:        repo.WorkDir(cmp.Or(env.Dir, ".")),
			Getenv:     env.Getenv,
			Now:        env.Now,
			Progress:   progress,
			Kube:       kube,
			Files:      load.Files{Stdin: env.In},
			Unfiltered: env.Unfiltered,
		},
	}
}

// Load reads the input, and gives the analysis that the flags and the settings ask for.
func (c *Common) Load(ctx context.Context, plan load.Plan) (*load.Input, *analysis.Run, error) {
	in, err := load.Load(ctx, &c.Request, plan)
	if err != nil {
		return nil, nil, c.explainMissing(err)
	}
	c.read = in.Read
	run := c.Analysis(in)
	run.Origin = analysis.Origin{Settings: in.SettingsFile, ClusterUID: in.ClusterUID(), Notes: in.Notes}
	return in, run, nil
}

// Analysis is what every answer depends on beside the clusters.
func (c *Common) Analysis(in *load.Input) *analysis.Run {
	return &analysis.Run{
		Settings:    in.Settings,
		KubeVersion: c.Request.Files.Release.KubeVersion,
		Namespace:   c.Namespace(),
		Conditional: c.conditional,
		Today:       c.Now().UTC().Format(time.DateOnly),
		Log:         in.Log,
	}
}

// Namespace is the one to which -n narrows the answer, or empty.
func (c *Common) Namespace() string {
	if c.allNamespaces {
		return ""
	}
	return *c.Request.Kube.Namespace
}

// Asked is the Secrets of the namespace of -n, or all.
func (c *Common) Asked() ident.Scope {
	return ident.EveryIn(cmp.Or(c.Namespace(), ident.Any))
}

// StatedTime is the time that a report states. SOURCE_DATE_EPOCH sets it, so that a report can be made again byte for
// byte. Build environments set that variable unasked, so nothing is decided or dated by this time.
func (c *Common) StatedTime() time.Time {
	if seconds, err := strconv.ParseInt(c.Getenv("SOURCE_DATE_EPOCH"), 10, 64); err == nil {
		return time.Unix(seconds, 0).UTC()
	}
	return c.RealTime()
}

// RealTime is the time by the clock, to the second.
func (c *Common) RealTime() time.Time { return c.Now().UTC().Truncate(time.Second) }

// releaseVersion is set by the linker in the Makefile's builds.
var releaseVersion string

// ToolVersion is the version of this program.
func ToolVersion() string {
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "(devel)" {
		return cmp.Or(releaseVersion, build.Main.Version, "devel")
	}
	return cmp.Or(releaseVersion, "devel")
}
