package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync/atomic"

	"github.com/spf13/cobra"
	"k8s.io/cli-runtime/pkg/genericclioptions"

	"secret-audit/internal/analysis"
	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/load"
	"secret-audit/internal/model"
	"secret-audit/internal/source/live"
	"secret-audit/internal/util/english"
)

type fleetFlags struct {
	reportFlags
	contexts              []string
	baseline, save, stale string
}

func (a *app) fleetCommand() *cobra.Command {
	var f fleetFlags
	cmd := &cobra.Command{
		Use: "fleet [SNAPSHOT|DIR]...", Short: "Make one report of many clusters",
		Long: "Joins the snapshots that each cluster's own job has left, or reads several kubeconfig contexts side by side.\n" +
			"A cluster is named by its snapshot's file name. One that failed, is stale or has gone missing is a gap.",
		Example: `  kubectl secret-audit fleet snapshots/ -o html=fleet.html
  kubectl secret-audit fleet --contexts 'prod-*' --baseline last/ --save last/ --fail-on high`,
		RunE: func(cmd *cobra.Command, args []string) error { return a.fleet(cmd.Context(), args, &f) },
	}
	a.liveFlags(cmd)
	a.valuesFlag(cmd)
	a.reportFlags(cmd, &f.reportFlags, "none")
	flags := cmd.Flags()
	flags.StringArrayVar(&f.contexts, "contexts", nil, "read the kubeconfig contexts that fit this `pattern`, in which * stands for any text")
	flags.StringVar(&f.baseline, "baseline", "", "a `folder` of earlier snapshots to compare with; only new findings then count")
	flags.StringVar(&f.save, "save", "", "a `folder` in which to save the next baseline")
	flags.StringVar(&f.stale, "stale-after", "2d", "the `span` after which a snapshot is a gap")
	return cmd
}

// members says where each cluster of a fleet is.
type members struct {
	snapshots, baselines load.Snapshots
	contexts             []string
}

func (a *app) fleet(ctx context.Context, paths []string, f *fleetFlags) error {
	oldest, ok := parseMoment(f.stale, a.reportTime(), 0)
	if !ok {
		return errors.New("--stale-after must be a span such as 2d or 12h")
	}
	r, err := a.newReport("fleet", f.reportFlags)
	if err != nil {
		return err
	}
	// One command is advised for all the clusters that share a finding. It must not act on whichever context is current.
	a.given.Kubectl = append(a.given.Kubectl, "--context", "CONTEXT")
	a.given.Audit = append(a.given.Audit, "--context", "CONTEXT")
	if err := a.prepareHere(ctx); err != nil {
		return err
	}
	m, err := a.findMembers(paths, f, r)
	if err != nil {
		return err
	}
	engine, err := a.engine()
	if err != nil {
		return err
	}
	names := slices.Compact(slices.Sorted(slices.Values(slices.Concat(m.contexts, slices.Collect(maps.Keys(m.snapshots)), slices.Collect(maps.Keys(m.baselines))))))
	var done atomic.Int64
	r.Source = english.Count(len(names), "cluster")
	r.GapPolicy = cmp.Or(r.GapPolicy, a.settings.Gaps)
	err = a.run().Fleet(ctx, engine, r, analysis.Fleet{
		Names:  names,
		Oldest: oldest,
		AtOnce: m.atOnce(),
		Head:   func(ctx context.Context, name string) (*model.Model, error) { return a.readMember(ctx, m, name) },
		Base: func(_ context.Context, name string) (*model.Model, error) {
			if m.baselines[name] == "" {
				return nil, nil
			}
			return load.Snapshot(a.dir, m.baselines[name])
		},
		Done: func(ctx context.Context, name string, baseline *model.Model) error {
			a.progress.show(func() string { return fmt.Sprintf("Auditing the fleet: %d of %d clusters", done.Add(1), len(names)) })
			if f.save == "" || baseline == nil {
				return nil
			}
			return a.saveSnapshot(ctx, baseline, filepath.Join(f.save, load.SnapshotFile(name)))
		},
	})
	if err != nil {
		return err
	}
	a.exit = exitCodes[r.Verdict]
	if !slices.ContainsFunc(r.Clusters, func(c api.ClusterSummary) bool { return !c.Time.IsZero() }) {
		a.exit = exitFailure
	}
	return a.write(ctx, r)
}

// atOnce bounds memory. A live cluster is mostly waited for, and a snapshot keeps a processor busy.
func (m *members) atOnce() int {
	const few = 4
	if len(m.contexts) > 0 {
		return few
	}
	return min(few, runtime.GOMAXPROCS(0))
}

func (a *app) findMembers(paths []string, f *fleetFlags, r *api.Report) (*members, error) {
	const named = 3
	var m members
	var others []string
	var err error
	if m.snapshots, others, err = load.FindSnapshots(a.dir, paths); err != nil {
		return nil, err
	}
	if len(others) > 0 {
		r.Notes = append(r.Notes, "These files were passed over, since their names do not end in .snapshot: "+english.Some(others, named)+".")
	}
	if m.contexts, err = a.contextsLike(f.contexts); err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(m.contexts, func(name string) bool { return m.snapshots[name] != "" }); i >= 0 {
		return nil, fmt.Errorf("%s is the name of both a context and a snapshot", m.contexts[i])
	}
	if _, err := os.Stat(a.dir.Abs(f.baseline)); f.baseline != "" && !errors.Is(err, os.ErrNotExist) {
		if m.baselines, _, err = load.FindSnapshots(a.dir, []string{f.baseline}); err != nil {
			return nil, err
		}
	}
	switch {
	case len(m.snapshots)+len(m.contexts)+len(m.baselines) == 0:
		return nil, errors.New("there is no cluster: name snapshots, a folder of files that end in .snapshot, or --contexts")
	case len(m.baselines) > 0:
		r.Base = f.baseline
	case f.baseline != "":
		r.Notes = append(r.Notes, "There is no baseline in "+f.baseline+" yet, so every finding is new.")
	}
	if f.save == "" {
		return &m, nil
	}
	if slices.ContainsFunc(paths, func(path string) bool { return a.dir.Resolve(path) == a.dir.Resolve(f.save) }) {
		return nil, errors.New("--save would overwrite the input")
	}
	const ownerOnly = 0o700
	return &m, os.MkdirAll(a.dir.Abs(f.save), ownerOnly)
}

func (a *app) contextsLike(patterns []string) ([]string, error) {
	if len(patterns) == 0 {
		return nil, nil
	}
	raw, err := a.kube.ToRawKubeConfigLoader().RawConfig()
	if err != nil {
		return nil, live.KubeconfigError(err)
	}
	var names []string
	for _, pattern := range patterns {
		before := len(names)
		for name := range raw.Contexts {
			if ident.Glob(pattern, name) {
				names = append(names, name)
			}
		}
		if len(names) == before {
			return nil, fmt.Errorf("no context of the kubeconfig fits %s", pattern)
		}
	}
	return names, nil
}

func (a *app) readMember(ctx context.Context, m *members, name string) (*model.Model, error) {
	if path := m.snapshots[name]; path != "" {
		return load.Snapshot(a.dir, path)
	}
	if !slices.Contains(m.contexts, name) {
		return nil, fmt.Errorf("it is in the baseline, and missing now. If it is gone for good, delete %s", m.baselines[name])
	}
	// The flags that name a server or a login are left out: they would send one cluster's credential to all.
	kube := genericclioptions.NewConfigFlags(true)
	kube.Context = &name
	kube.KubeConfig = a.kube.KubeConfig
	kube.Impersonate = a.kube.Impersonate
	kube.ImpersonateGroup = a.kube.ImpersonateGroup
	kube.Timeout = a.kube.Timeout
	config, err := kube.ToRESTConfig()
	if err != nil {
		return nil, live.KubeconfigError(err)
	}
	cluster, err := a.clusterAt(config, name)
	if err != nil {
		return nil, err
	}
	cluster.Client.Namespace, _, _ = kube.ToRawKubeConfigLoader().Namespace() // The kubeconfig has just been read.
	return cluster.Read(ctx, load.Need{}, a.withContent())
}
