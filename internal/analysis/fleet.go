package analysis

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"secret-audit/internal/allowlist"
	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/command/fleet"
	"secret-audit/internal/graph"
	"secret-audit/internal/model"
	"secret-audit/internal/rules"
	"secret-audit/internal/source"
)

// member makes one cluster's own report. Whatever keeps it from being read is a gap, so that the others go on.
func (r *Run) member(ctx context.Context, engine *rules.Engine, report *api.Report, f *Fleet, name string) error {
	if err := r.open(engine, report); err != nil {
		return err
	}
	c := r.cluster(engine, report, model.Pair{Target: name})
	summary := api.ClusterSummary{Name: name}
	gap := func(reason source.Reason, why string) {
		unseen := api.Gap{Gap: source.Gap{What: "cluster " + name, Reason: reason, Why: why}}
		if report.Base != "" {
			unseen.Status = api.New
		}
		c.addGaps([]api.Gap{unseen})
	}
	var err error
	if c.Base, err = f.Base(ctx, name); err != nil {
		gap(source.Unread, "its baseline cannot be read, so every finding is new: "+err.Error())
	} else if c.Base == nil && report.Base != "" {
		c.note("The cluster is not in the baseline, so all its findings are new.")
	}
	next := c.Base
	if c.Head, err = f.Head(ctx, name); err != nil {
		gap(source.Unread, err.Error())
	} else {
		if err := c.add(ctx); err != nil {
			return err
		}
		if c.Base == nil || !report.HasNewGap() {
			next = c.Head
		}
		summary.Time = cmp.Or(c.Head.Time, report.Time)
		summary.Namespaces = c.namespaces()
		if summary.Time.Before(f.Oldest) {
			gap(source.Stale, "its snapshot is from "+summary.Time.UTC().Format(time.DateTime)+" UTC, so what changed since was not seen")
		}
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	markCluster(report, name)
	report.Conclude()
	summary.Complete, summary.Summary = report.Complete, report.Summary
	report.Clusters = []api.ClusterSummary{summary}
	return f.Done(ctx, name, next)
}

// markCluster gives causes that are the same in every cluster, since one edit of what they are made from clears them all.
func markCluster(report *api.Report, name string) {
	addCauses(report.Findings, anyCluster)
	for i := range report.Findings {
		f := &report.Findings[i]
		f.Cluster = name
		if f.Cause == "" {
			f.Cause = causeID(string(f.Twin()))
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
			h = holding{g.None(), meant.Of(person)}
		}
		held[person] = holding{h.reach.Union(g.BoundReach(holder, api.Indirect)), h.meant.Union(meant.Of(holder))}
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
		c.report.People = append(c.report.People, api.Person{Subject: person, Clusters: []api.Foothold{{
			Cluster:     c.Target,
			EverySecret: held[person].reach.Has(ident.Everything),
			Namespaces:  reach.Namespaces(),
			Secrets:     reach.Secrets(),
			Expected:    reach.Minus(held[person].meant).Empty(),
		}}})
	}
}

// Fleet is the clusters to join. Each is read only when its turn comes, so that memory holds a few at a time.
type Fleet struct {
	Names []string
	// Head reads a cluster as it is now. Base reads its baseline, and gives nil where it has none.
	Head, Base func(ctx context.Context, name string) (*model.Model, error)
	// Done is given each cluster's model that should be its next baseline, which is nil if there is none.
	Done func(ctx context.Context, name string, baseline *model.Model) error
	// Oldest is the time before which a snapshot is stale.
	Oldest time.Time
	AtOnce int
}

// Fleet audits each cluster, and joins them into a report whose command, threshold and base are set.
func (r *Run) Fleet(ctx context.Context, engine *rules.Engine, report *api.Report, f Fleet) error {
	blank := *report
	blank.AccessMap, blank.Notes = nil, nil
	var joined fleet.Fleet
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(f.AtOnce)
	for _, name := range f.Names {
		group.Go(func() error {
			own := blank
			if err := r.member(ctx, engine, &own, &f, name); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			joined.Add(&own)
			return nil
		})
	}
	if err := cmp.Or(group.Wait(), r.open(engine, report)); err != nil {
		return err
	}
	if report.Base != "" {
		report.Gained, report.Lost = []api.Access{}, []api.Access{}
	}
	joined.Join(report)
	api.Sort(report.Findings)
	conclude(report)
	return nil
}
