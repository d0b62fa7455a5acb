package fleet

import (
	"context"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/util/sets"

	"secret-audit/internal/analysis"
	"secret-audit/internal/api"
	"secret-audit/internal/command"
	"secret-audit/internal/load"
	"secret-audit/internal/model"
)

// fleetAudit is the work on one fleet.
type fleetAudit struct {
	common *command.Common
	input  *load.Input
	run    *analysis.Run
	// oldest is the time before which a snapshot is stale.
	oldest time.Time
	next   *baselines

	mu   sync.Mutex
	done int
	// namespaces are those of every cluster that was read.
	namespaces sets.Set[string]
}

// auditAll audits each cluster, and joins them into one report.
func (f *fleetAudit) auditAll(ctx context.Context, options analysis.ReportOptions, atOnce int) (*api.Report, error) {
	engine, err := f.input.Engine()
	if err != nil {
		return nil, err
	}
	f.namespaces = sets.New[string]()
	fleet, err := f.run.NewFleet(engine, options)
	if err != nil {
		return nil, err
	}
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(atOnce)
	for _, member := range f.input.Members {
		group.Go(func() error {
			pair, unread := member.Read(groupCtx)
			baseline, err := fleet.Add(groupCtx, analysis.Member{Comparison: pair, Unread: unread, Oldest: f.oldest})
			if err != nil {
				return fmt.Errorf("%s: %w", member.Name, err)
			}
			// The group's context ends with the last cluster, and the staged file must outlive that.
			f.next.stage(ctx, member.Name, baseline)
			f.count(pair.Head)
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return fleet.Report(), nil
}

// count records a cluster that is done. head is nil for one that could not be read.
func (f *fleetAudit) count(head *model.Model) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if head != nil {
		f.namespaces.Insert(head.Inventory.NamespaceNames()...)
	}
	f.done++
	f.common.Progress.Show("Auditing the fleet: %d of %d clusters", f.done, len(f.input.Members))
}
