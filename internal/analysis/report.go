package analysis

import (
	"context"
	"slices"

	"secret-audit/internal/allowlist"
	"secret-audit/internal/analysis/audit"
	"secret-audit/internal/analysis/diff"
	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
	"secret-audit/internal/model"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/rules"
)

// Report audits each cluster into a report whose command, threshold and base are set, and gives the verdict.
func (r *Run) Report(ctx context.Context, engine *rules.Engine, report *api.Report, pairs []model.Comparison) error {
	if err := r.open(engine, report); err != nil {
		return err
	}
	said := map[findingSite]reported{}
	for _, pair := range pairs {
		c := r.cluster(engine, report, pair)
		c.said, c.split = said, len(pairs) > 1
		c.auditor.OnlyShown = !c.split && pair.Base == nil && !report.IsGate()
		if err := c.add(ctx); err != nil {
			return err
		}
	}
	for _, pair := range pairs {
		if pair.Base == nil {
			continue
		}
		before := pair.Base.Header(report.Kind).Notes
		for i, note := range report.Notes {
			report.Notes[i].Existing = note.Existing || slices.ContainsFunc(before, note.Equal)
		}
	}
	api.Sort(report.Findings)
	addCauses(report.Findings, ownCluster)
	r.conclude(report)
	return nil
}

// open gives a report what comes from the settings.
func (r *Run) open(engine *rules.Engine, report *api.Report) (err error) {
	report.Rules, err = r.Settings.Catalogue(engine.Catalogue())
	report.NarrowedTo = r.Namespace
	allowlist.OpenStates(report, r.Settings, r.Today)
	return err
}

func (r *Run) conclude(report *api.Report) {
	report.Notes = append(report.Notes, unknownRules(report)...)
	sortChanges(report.Gained)
	sortChanges(report.Lost)
	allowlist.CloseStates(report, allowlist.Evidence{AuditLog: r.Log != nil, Base: report.Gained != nil})
	report.Conclude()
}

func (r *Run) cluster(engine *rules.Engine, report *api.Report, pair model.Comparison) *cluster {
	auditor := &audit.Auditor{Engine: engine, Settings: r.Settings, Namespace: r.Namespace, Target: pair.Target, Today: r.Today}
	return &cluster{Run: r, Comparison: pair, report: report, auditor: auditor}
}

// cluster is the work on one Pair.
type cluster struct {
	*Run
	model.Comparison
	report  *api.Report
	auditor *audit.Auditor
	// statuses is set where there is a base.
	statuses  diff.Findings
	unchecked int
	// plan is set for an HTML report.
	plan *api.Plan
	// split is set where the run has several clusters, which share said.
	split bool
	said  map[findingSite]reported
}

func (c *cluster) add(ctx context.Context) error {
	// The search for fixes has graphs of its own, which are gone before any finding takes up memory.
	if err := c.planFixes(ctx); err != nil {
		return err
	}
	if err := c.addAccess(ctx); err != nil {
		return err
	}
	// The graphs are gone by now.
	err := c.addFindings(func(m *model.Model) ([]api.Finding, error) { return c.auditor.Use(ctx, m) })
	if err != nil {
		return err
	}
	if c.unchecked > 0 {
		c.note(api.NewNote("Earlier findings that this run could not check are not counted as resolved: %d.", c.unchecked))
	}
	return nil
}

func (c *cluster) addAccess(ctx context.Context) error {
	options := c.GraphOptions(Question{})
	if c.Base != nil {
		options.Before = c.Base.Inventory
	}
	head := graph.Build(c.Head.Inventory, options)
	gaps := slices.Clone(c.Head.Gaps)
	var base *graph.Graph
	var gains map[ident.Subject]graph.Set
	gainedBefore := len(c.report.Gained)
	if c.Base != nil || c.report.IsGate() {
		base, gaps, gains = c.compare(head)
	}
	meant := allowlist.In(head, allowlist.Options{Settings: c.Settings, Today: c.Today, Before: options.Before})
	meant.Mark(c.report.Gained[gainedBefore:], c.Asked())
	meant.ApplyEntries(c.report)
	c.note(OwnerNotes(c.Settings.Owners, c.Head.Inventory, options.Before)...)
	c.recordSeen(gaps, head, base)
	c.note(slices.Concat(c.Head.Header(c.report.Kind).Notes, encryptionNote(c.Head, c.report))...)
	c.note(AddonWarnings(head, base)...)
	c.count(head, meant)
	if c.report.IsFleet() {
		c.addPeople(head, meant)
	}
	if c.report.AccessMap != nil {
		c.report.AccessMap.Graphs = append(c.report.AccessMap.Graphs, c.chart(head, meant))
	}
	return c.addFindings(func(m *model.Model) ([]api.Finding, error) {
		if m == c.Head {
			findings, err := c.auditor.Access(ctx, m, c.withLog(audit.Reach{Graph: head, Expected: meant, Gained: gains}))
			allowlist.NewStock(head, &c.report.Header).MarkFindings(findings)
			return findings, err
		}
		return c.auditor.Access(ctx, m, c.withLogForBase(audit.Reach{Graph: base, Expected: allowlist.In(base, allowlist.Options{Settings: c.Settings, Today: c.baseDay()})}))
	})
}

// compare records who gains and loses access. A gate with no base compares with an empty cluster.
func (c *cluster) compare(head *graph.Graph) (base *graph.Graph, gaps []api.Gap, gains map[ident.Subject]graph.Set) {
	before := c.Base
	if before == nil {
		before = &model.Model{Inventory: &inventory.Inventory{}}
	}
	base = c.Graph(before, Question{})
	gaps = diff.Gaps(c.Head.Gaps, before.Gaps)
	c.markSpared(gaps, head)
	unseen := diff.NewUnseen(c.Head, before, gaps)
	if c.report.IsGate() {
		gaps = append(gaps, diff.UnknownGrants(head, base)...)
	}
	changes := diff.Access(head, base, c.Weakest(), unseen)
	c.note(repeatedNote(changes.Repeated)...)
	c.report.Gained = c.appendAsked(c.report.Gained, changes.Gained)
	c.report.Lost = c.appendAsked(c.report.Lost, changes.Lost)
	if c.Base == nil {
		// Every finding is new as it is, and none needs a second one that says so.
		return base, gaps, nil
	}
	gaining := map[ident.Subject]bool{}
	for subject := range changes.Gains {
		gaining[subject] = true
	}
	c.statuses = diff.Findings{
		Gains:  func(s ident.Subject) bool { return gaining[s] },
		Unseen: func(f *api.Finding) bool { return unseen.Finding(f, c.auditor.Engine.Rule(f.Rule)) },
	}
	return base, gaps, changes.Gains
}

// appendAsked never returns nil, since a list that is there and empty says that the run compared.
func (c *cluster) appendAsked(list, entries []api.Access) []api.Access {
	list = append([]api.Access{}, list...)
	for _, entry := range entries {
		repeats := func(a api.Access) bool {
			return (a.Target == "" || a.Target == c.Target && a.Level == entry.Level) && a.Subject == entry.Subject && a.Secrets == entry.Secrets
		}
		if c.Role == model.OtherValues && slices.ContainsFunc(list, repeats) {
			continue
		}
		entry.Target = c.Target
		if c.Within(entry.Secrets.Namespace) || entry.Secrets.Namespace == ident.Any {
			list = append(list, entry)
		}
	}
	return list
}

// addFindings judges each side, and takes the findings from their statuses to the worst rule of each subject.
func (c *cluster) addFindings(judge func(*model.Model) ([]api.Finding, error)) error {
	findings, err := judge(c.Head)
	if err != nil {
		return err
	}
	if c.Base != nil {
		earlier, err := judge(c.Base)
		if err != nil {
			return err
		}
		var unchecked int
		findings, unchecked = c.statuses.Compare(findings, earlier)
		c.unchecked += unchecked
		diff.PointAtChanges(findings, c.Head.Inventory, c.Base.Inventory)
	}
	if c.Overlaid {
		findings = slices.DeleteFunc(findings, func(f api.Finding) bool { return f.Status == api.Existing && f.Location.File == "" })
	}
	findings = c.withoutRepeats(findings)
	findings = allowlist.Except(c.report, findings)
	allowlist.RenewLapsed(findings, c.baseDay())
	if len(c.report.Findings) > 0 { // The first are not copied, since the graph is still in memory.
		findings = append(c.report.Findings, findings...)
	}
	c.report.Findings = findings
	return nil
}

func (c *cluster) note(notes ...api.Note) {
	for _, note := range notes {
		if !slices.ContainsFunc(c.report.Notes, note.Equal) {
			c.report.Notes = append(c.report.Notes, note)
		}
	}
}
