package load

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/model"
)

// addBaseline gives the only cluster the first of the plan's baselines that it can be compared with.
// One that is damaged, too new or of another cluster is a gap, so that it never stops the runs that come after it.
func (l *loader) addBaseline() error {
	for _, name := range l.plan.Baselines {
		comparison := &l.input.Clusters[0]
		l.input.Read = append(l.input.Read, name)
		base, err := l.baselineOf(comparison.Head, name)
		switch {
		case err == nil:
			comparison.Base = base
			l.input.Base = base.Source
			return nil
		case errors.Is(err, fs.ErrNotExist):
			return fmt.Errorf("%w\nFor a first run, leave out --baseline. `kubectl secret-audit snapshot FILE` saves one for the next, and nightly keeps them for you", err)
		case l.plan.BaselineRequired:
			return fmt.Errorf("%w\n--baseline takes a snapshot of this cluster, and not a report. Save one with `kubectl secret-audit snapshot FILE`", err)
		default:
			comparison.BaselineGaps = append(comparison.BaselineGaps, api.Gap{
				What:   "baseline " + filepath.Base(name),
				Reason: api.Unread,
				Why:    "it was not compared with: " + strings.TrimPrefix(err.Error(), name+": "),
			})
		}
	}
	return nil
}

// baselineOf opens a snapshot to compare a cluster with. head is nil where the cluster could not be read.
func (r *Request) baselineOf(head *model.Model, name string) (*model.Model, error) {
	base, err := openSnapshot(r.Dir, name)
	if err != nil {
		return nil, err
	}
	if err := requireObjects(base); err != nil {
		return nil, err
	}
	if head != nil && clusterUID(head) != "" && clusterUID(base) != "" && clusterUID(head) != clusterUID(base) {
		return nil, fmt.Errorf("%s: it is of another cluster, whose kube-system has the uid %s and not %s", name, clusterUID(base), clusterUID(head))
	}
	return base, nil
}

// clusterUID is the uid of a model's kube-system, or empty where its input does not show that.
func clusterUID(m *model.Model) string {
	if len(m.Inventory.ClusterIDs) == 0 {
		return ""
	}
	return m.Inventory.ClusterIDs[0].UID
}

// requireOneCluster refuses an input that joins clusters, since a chain could then start in one and end in another.
func requireOneCluster(m *model.Model) error {
	ids := m.Inventory.ClusterIDs
	if len(ids) <= 1 {
		return nil
	}
	lines := []string{fmt.Sprintf("%s holds %d clusters, which differ in the uid of kube-system:", m.Source, len(ids))}
	for _, id := range ids {
		lines = append(lines, strings.TrimRight("  "+id.UID+"  "+id.Location.String(), " "))
	}
	lines = append(lines, "Name one cluster's files with -f, keep them apart with the settings' targets, or save a snapshot of each and run fleet.")
	return errors.New(strings.Join(lines, "\n"))
}
