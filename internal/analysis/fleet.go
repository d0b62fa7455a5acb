package analysis

import (
	"cmp"
	"context"
	"sync"
	"time"

	"secret-audit/internal/api"
	"secret-audit/internal/model"
	"secret-audit/internal/rules"
)

// Member is one cluster of a fleet.
type Member struct {
	model.Comparison
	// Unread says why the Comparison has no Head. It is nil where it has one.
	Unread error
	// Oldest is the time before which a snapshot is stale.
	Oldest time.Time
}

// Fleet audits clusters side by side, and joins them into one report.
type Fleet struct {
	whole   *scan
	options ReportOptions

	mu      sync.Mutex
	members []*auditedMember
	// first holds the first finding of each CrossClusterID, whose memory later ones share.
	first map[uint64]*model.Finding
}

// auditedMember is what is kept of a cluster once its models are gone.
type auditedMember struct {
	*scan
	summary api.ClusterSummary
	// namespaces is sorted.
	namespaces []string
}

// NewFleet starts with no cluster.
func (r *Run) NewFleet(engine *rules.Engine, options ReportOptions) (*Fleet, error) {
	whole, err := r.newScan(engine, options)
	options.AccessMap = false
	return &Fleet{whole: whole, options: options, first: map[uint64]*model.Finding{}}, err
}

// Add audits one cluster. Whatever kept it from being read is a gap, so that the others go on. Add is safe for
// concurrent use, and the order of its calls does not show in the report.
// It returns the model that should be the cluster's next baseline, which is nil if there is none.
func (f *Fleet) Add(ctx context.Context, m Member) (*model.Model, error) {
	s, err := f.whole.newScan(f.whole.engine, f.options)
	if err != nil {
		return nil, err
	}
	s.report.Notes = nil // The fleet's own report has those on the run.
	c := s.newCluster(m.Comparison)
	member := &auditedMember{scan: s, summary: api.ClusterSummary{Name: m.Target}}
	hasBaselines := f.options.Base != ""
	addGap := func(reason api.GapReason, why string) {
		unseen := api.Gap{What: "cluster " + m.Target, Reason: reason, Why: why}
		if hasBaselines {
			unseen.Status = api.New
		}
		c.addGaps([]api.Gap{unseen})
	}
	for _, gap := range m.BaselineGaps {
		addGap(gap.Reason, gap.Why)
	}
	if m.Base == nil && len(m.BaselineGaps) == 0 && hasBaselines {
		s.report.AddNote("The cluster is not in the baseline, so all its findings are new.")
	}
	next := m.Base
	if m.Unread != nil {
		addGap(api.Unread, m.Unread.Error())
	} else {
		if err := c.audit(ctx); err != nil {
			return nil, err
		}
		if m.Base == nil || !s.report.HasNewGap() {
			next = m.Head
			next.Settings = &model.Settings{Entries: s.Settings.Record(), Reported: true}
		}
		member.summary.Time = cmp.Or(m.Head.Time, f.options.Time)
		member.namespaces = c.namespaces()
		member.summary.Owners = map[string]string{}
		for _, namespace := range member.namespaces {
			member.summary.Owners[namespace] = s.Settings.Owners.Of(m.Head.Inventory, namespace)
		}
		if taken := m.Head.Time; !taken.IsZero() && taken.Before(m.Oldest) {
			addGap(api.Stale, "its snapshot is from "+taken.UTC().Format(time.DateTime)+" UTC, so what changed since was not seen")
		}
	}
	member.finish()
	f.keep(member)
	return next, ctx.Err()
}

// finish gives causes that are the same in every cluster, since one edit of what they are made from clears them all.
func (m *auditedMember) finish() {
	addCauses(m.findings, anyCluster)
	for _, f := range m.findings {
		f.IsCluster = true
		identity := f.SetCrossClusterID()
		if f.Cause == "" {
			f.Cause = causeID(identity)
		}
	}
	for i := range m.report.Gaps {
		m.report.Gaps[i].Cluster = m.summary.Name
	}
	m.conclude()
	m.summary.Complete = m.report.Complete
	m.summary.Summary = m.report.Summary
}
