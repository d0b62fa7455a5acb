package analysis

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"secret-audit/internal/allowlist"
	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
	"secret-audit/internal/model"
	"secret-audit/internal/rules"
)

// Member is one cluster of a fleet.
type Member struct {
	model.Comparison
	// Unread says why the pair has no Head. It is nil where it has one.
	Unread error
	// Oldest is the time before which a snapshot is stale.
	Oldest time.Time
}

// ReportFleet finishes a report whose command, threshold and base are set. join adds what its members' reports hold.
func (r *Run) ReportFleet(engine *rules.Engine, report *api.Report, join func(*api.Report)) error {
	if err := r.open(engine, report); err != nil {
		return err
	}
	if report.Base != "" {
		report.Gained, report.Lost = []api.Access{}, []api.Access{}
	}
	join(report)
	api.Sort(report.Findings)
	r.conclude(report)
	return nil
}

// ReportMember makes one cluster's own report. Whatever kept it from being read is a gap, so that the others go on.
// It returns the model that should be the cluster's next baseline, which is nil if there is none.
func (r *Run) ReportMember(ctx context.Context, engine *rules.Engine, report *api.Report, m Member) (*model.Model, error) {
	if err := r.open(engine, report); err != nil {
		return nil, err
	}
	c := r.cluster(engine, report, m.Comparison)
	summary := api.ClusterSummary{Name: m.Target}
	addGap := func(reason api.GapReason, why string) {
		unseen := api.Gap{What: "cluster " + m.Target, Reason: reason, Why: why}
		if report.Base != "" {
			unseen.Status = api.New
		}
		c.addGaps([]api.Gap{unseen})
	}
	for _, gap := range m.BaselineGaps {
		addGap(gap.Reason, gap.Why)
	}
	if m.Base == nil && len(m.BaselineGaps) == 0 && report.Base != "" {
		c.note(api.NewNote("The cluster is not in the baseline, so all its findings are new."))
	}
	next := m.Base
	if m.Unread != nil {
		addGap(api.Unread, m.Unread.Error())
	} else {
		if err := c.add(ctx); err != nil {
			return nil, err
		}
		if m.Base == nil || !report.HasNewGap() {
			next = m.Head
		}
		summary.Time = cmp.Or(m.Head.Time, report.Time)
		summary.Namespaces = c.namespaces()
		if taken := m.Head.Time; !taken.IsZero() && taken.Before(m.Oldest) {
			addGap(api.Stale, "its snapshot is from "+taken.UTC().Format(time.DateTime)+" UTC, so what changed since was not seen")
		}
	}
	markCluster(report, m.Target)
	report.Conclude()
	summary.Complete, summary.Summary = report.Complete, report.Summary
	report.Clusters = []api.ClusterSummary{summary}
	return next, ctx.Err()
}

// markCluster gives causes that are the same in every cluster, since one edit of what they are made from clears them all.
func markCluster(report *api.Report, name string) {
	addCauses(report.Findings, anyCluster)
	for i := range report.Findings {
		f := &report.Findings[i]
		f.Cluster = name
		if f.Cause == "" {
			f.Cause = causeID(string(f.CrossClusterID()))
		}
	}
	for i := range report.Gaps {
		report.Gaps[i].Cluster = name
	}
	// The list has room for as many again, which would stay empty in every cluster.
	report.Findings = slices.Clone(report.Findings)
}

// addPeople notes what each user and group reaches, apart from the identities of Kubernetes and of the platform.
// A person who is known to be in a group has that group's reach too.
func (c *cluster) addPeople(g *graph.Graph, meant *allowlist.Access) {
	asked := g.Set(c.Asked())
	type holding struct{ reach, meant graph.Set }
	held := map[ident.Subject]holding{}
	add := func(person, holder ident.Subject) {
		h, known := held[person]
		if !known {
			h = holding{g.None(), meant.Accepted(person)}
		}
		held[person] = holding{h.reach.Union(g.ReachByOwnBindings(holder, api.Indirect)), h.meant.Union(meant.Accepted(holder))}
	}
	for _, subject := range g.Subjects() {
		if subject.Kind != ident.KindUser && subject.Kind != ident.KindGroup {
			continue
		}
		if _, isStock := g.Stock(subject); isStock {
			continue
		}
		add(subject, subject)
		for _, name := range g.Members(subject) {
			add(ident.User(name), subject)
		}
	}
	for _, person := range slices.SortedFunc(maps.Keys(held), ident.Subject.Compare) {
		reach := held[person].reach.Intersect(asked)
		if reach.Empty() {
			continue
		}
		c.report.People = append(c.report.People, api.Person{Subject: person, Clusters: []api.ClusterAccess{{
			Cluster:     c.Target,
			EverySecret: held[person].reach.Has(ident.Everything),
			Namespaces:  reach.Namespaces(),
			Secrets:     reach.Secrets(),
			Expected:    reach.Minus(held[person].meant).Empty(),
		}}})
	}
}
