package load

import (
	"context"
	"errors"

	"secret-audit/internal/model"
	"secret-audit/internal/source/git"
)

// Change is what a gate compares.
type Change struct {
	// Base is a git ref, a folder or a snapshot. Without one, everything is new.
	Base string
	// Staged reads the files from git's index.
	Staged bool
	// Cluster is a snapshot, or CurrentContext, whose objects are added to both sides.
	Cluster string
	// ConfigFromBase takes the settings and policies from the base, where the base has files.
	ConfigFromBase bool
	// RequireBaseConfig refuses a base that has no files, and so no settings.
	RequireBaseConfig bool
}

// CurrentContext stands for the current context as a Change's Cluster.
const CurrentContext = "live"

// openRevisions opens the versions of the user's files. base is nil where nothing is compared with other files.
func (l *loader) openRevisions(ctx context.Context) (head, base *Revision, err error) {
	change := l.plan.Change
	if change == nil {
		return WorkTree(l.Dir, nil), nil, nil
	}
	inputs := withoutStdin(l.Files.Names())
	if change.Base != "" {
		if base, err = openBase(ctx, l.Dir, change.Base, inputs); err != nil {
			return nil, nil, err
		}
		l.openRenderings(ctx, base)
		l.input.Base = base.name
		l.input.BaseLacksInput = base.commit != nil && len(inputs) == 0
		if base.commit != nil {
			l.input.Commit, _ = git.MergeBase(ctx, base.root, "HEAD") // HEAD is there, since the base was found from it.
		}
	}
	l.input.Read = append(l.input.Read, change.Base, change.Cluster)
	if !change.Staged {
		return WorkTree(l.Dir, base), base, nil
	}
	if head, err = openStaged(ctx, l.Dir, base, inputs); err != nil {
		return nil, nil, errors.Join(err, base.Close())
	}
	return head, base, nil
}

// readChange reads both sides, and lays them over the change's cluster if it has one.
func (l *loader) readChange(ctx context.Context, head, base *Revision) ([]model.Comparison, error) {
	under := l.plan.Change.Cluster
	comparisons, err := l.readTargets(ctx, head, base, under != "")
	if err != nil || under == "" {
		return comparisons, err
	}
	if len(comparisons) > 1 {
		return nil, errors.New("--with-cluster is one cluster: choose the target that belongs to it with --target")
	}
	cluster, err := l.clusterUnderChange(ctx, under)
	if err != nil {
		return nil, err
	}
	comparisons[0].LayOver(cluster)
	return comparisons, requireObjects(cluster)
}

func (l *loader) clusterUnderChange(ctx context.Context, name string) (*model.Model, error) {
	if name != CurrentContext {
		return openSnapshot(l.Dir, name)
	}
	cluster, err := l.connect()
	if errors.Is(err, errNoInput) {
		return nil, errors.New("--with-cluster live needs a cluster, and your kubeconfig has none: add --kubeconfig FILE, or name a snapshot in place of live")
	}
	if err != nil {
		return nil, err
	}
	return cluster.Read(ctx, ListPlan{}, l.inventoryOptions())
}
