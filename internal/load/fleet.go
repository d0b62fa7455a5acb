package load

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model"
	"secret-audit/internal/source/live"
	"secret-audit/internal/util/english"
)

// Fleet says where the clusters of a fleet are.
type Fleet struct {
	// Snapshots are files and folders. Contexts are patterns of kubeconfig contexts.
	Snapshots, Contexts []string
	// Baseline is a folder of earlier snapshots. Save is the folder for the next ones.
	Baseline, Save string
}

// Member is one cluster of a fleet. It is read only when its turn comes, so that memory holds a few at a time.
type Member struct {
	Name string
	// Read gives the cluster with its baseline. With an error there is no Head, but there may still be a Base.
	Read func(context.Context) (model.Comparison, error)
}

func (l *loader) findMembers() error {
	fleet, in := l.plan.Fleet, l.input
	snapshots, others, err := findSnapshots(l.Dir, fleet.Snapshots)
	if err != nil {
		return err
	}
	if len(others) > 0 {
		const named = 3
		in.Notes = append(in.Notes, "These files were passed over, since their names do not end in .snapshot: "+english.Some(others, named)+".")
	}
	contexts, err := l.contextsLike(fleet.Contexts)
	if err != nil {
		return err
	}
	baselines, err := l.findBaselines()
	if err != nil {
		return err
	}
	names := sets.New(contexts...).Union(sets.KeySet(snapshots)).Union(sets.KeySet(baselines))
	switch {
	case len(names) == 0:
		return errors.New("there is no cluster: name snapshots, a folder of files that end in .snapshot, or --contexts")
	case len(names) > 1 && l.identities.ofOneCluster():
		return errors.New("an export of a cloud's grants is of one cluster, and the fleet has several: give it to that cluster's snapshot or nightly")
	}
	for _, name := range sets.List(names) {
		at := memberPlace{name: name, snapshot: snapshots[name], baseline: baselines[name], isContext: slices.Contains(contexts, name)}
		if at.isContext && at.snapshot != "" {
			return fmt.Errorf("%s is the name of both a context and a snapshot: rename the snapshot, or leave the context out of --contexts", name)
		}
		in.Read = append(in.Read, at.snapshot)
		in.Members = append(in.Members, Member{
			Name: name,
			Read: func(ctx context.Context) (model.Comparison, error) { return l.readMember(ctx, at) },
		})
	}
	return nil
}

func (l *loader) findBaselines() (snapshotPaths, error) {
	folder := l.plan.Fleet.Baseline
	if folder == "" {
		return nil, nil
	}
	var baselines snapshotPaths
	isFirstRun := l.plan.Fleet.Save != "" && !l.Dir.Exists(l.plan.Fleet.Save)
	switch {
	case l.Dir.Exists(folder):
		var err error
		if baselines, _, err = findSnapshots(l.Dir, []string{folder}); err != nil {
			return nil, err
		}
	case !isFirstRun:
		return nil, fmt.Errorf("%s: no such file or directory\nFor a first run, leave out --baseline, or give the same folder to --save", folder)
	}
	if len(baselines) == 0 {
		l.input.Notes = append(l.input.Notes, "There is no baseline in "+folder+" yet, so every finding is new.")
	} else {
		l.input.Base = folder
	}
	return baselines, nil
}

func (r *Request) contextsLike(patterns []string) ([]string, error) {
	if len(patterns) == 0 {
		return nil, nil
	}
	raw, err := r.Kube.ToRawKubeConfigLoader().RawConfig()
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
			return nil, fmt.Errorf("no context of the kubeconfig fits %s: `kubectl config get-contexts` lists them", pattern)
		}
	}
	return names, nil
}

// memberPlace says where one cluster of a fleet is read from.
type memberPlace struct {
	name string
	// snapshot and baseline are paths, and are empty where there is no such file.
	snapshot, baseline string
	isContext          bool
}

func (l *loader) readMember(ctx context.Context, at memberPlace) (model.Comparison, error) {
	comparison := model.Comparison{Target: at.name}
	head, unread := l.readMemberHead(ctx, at)
	if unread == nil {
		comparison.Head = head
	}
	if at.baseline == "" {
		return comparison, unread
	}
	var err error
	if comparison.Base, err = l.baselineOf(comparison.Head, at.baseline); err != nil {
		comparison.BaselineGaps = []api.Gap{{
			What:   "cluster " + at.name,
			Reason: api.Unread,
			Why:    "its baseline cannot be read, so every finding is new: " + err.Error(),
		}}
	}
	return comparison, unread
}

func (l *loader) readMemberHead(ctx context.Context, at memberPlace) (m *model.Model, err error) {
	switch {
	case at.snapshot != "":
		m, err = openSnapshot(l.Dir, at.snapshot)
	case at.isContext:
		var cluster *liveSource
		if cluster, err = l.connectTo(at.name); err == nil {
			m, err = cluster.Read(ctx, ListPlan{}, l.collectOptions())
		}
	default:
		err = fmt.Errorf("it is in the baseline, and missing now. If it is gone for good, delete %s", at.baseline)
	}
	if err != nil {
		return nil, err
	}
	if err := requireObjects(m); err != nil {
		return nil, err
	}
	return l.identities.apply(m)
}
