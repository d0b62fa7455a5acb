package analysis

import (
	"context"
	"slices"
	"time"

	"secret-audit/internal/allowlist"
	"secret-audit/internal/analysis/audit"
	"secret-audit/internal/analysis/diff"
	"secret-audit/internal/api"
	"secret-audit/internal/auditlog"
	"secret-audit/internal/graph"
	"secret-audit/internal/model"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/util/english"
)

// cluster is the work on one Comparison.
type cluster struct {
	*scan
	model.Comparison
	auditor *audit.Auditor
	// statuses is set where there is a base.
	statuses diff.Findings
	// unchecked counts the base's findings that the head could not have seen.
	unchecked int
}

func (s *scan) newCluster(comparison model.Comparison) *cluster {
	auditor := &audit.Auditor{Engine: s.engine, Settings: s.Settings, Namespace: s.Namespace, Target: comparison.Target}
	return &cluster{scan: s, Comparison: comparison, auditor: auditor}
}

// audit adds a cluster to the scan. Graphs are most of the heap, so each of the three stages lets go of its own.
func (c *cluster) audit(ctx context.Context) error {
	fixes, err := c.planFixes(ctx)
	if err != nil {
		return err
	}
	if err := c.auditAccess(ctx, fixes); err != nil {
		return err
	}
	for _, overlay := range c.Overlays {
		if err := c.auditOverlay(ctx, overlay); err != nil {
			return err
		}
	}
	if err := c.auditUse(ctx); err != nil {
		return err
	}
	if c.unchecked > 0 {
		c.note(api.NewNote("Earlier findings that this run could not check are not counted as resolved: %d.", c.unchecked))
	}
	return nil
}

// auditAccess does all that needs a graph: graph, comparison, allowlist, gaps and notes, counts, and the rules on access.
func (c *cluster) auditAccess(ctx context.Context, fixes *api.Plan) error {
	compared := c.compare(c.Head, c.Base)
	head, base := compared.head, compared.base
	c.statuses = compared.statuses
	if base.Graph != nil {
		c.recordChanges(compared.changes, head.Allowlist)
	}
	var before *inventory.Inventory
	if c.Base != nil {
		before = c.Base.Inventory
	}
	if c.Base != nil && !c.report.IsGate() {
		c.compareOutside(head.Graph, base.Graph)
	}
	c.states.ApplyEntries(head.Allowlist)

	c.note(OwnerNotes(c.Settings.Owners, c.Head.Inventory, before)...)
	c.recordSeen(append(compared.gaps, compared.unknown...), head.Graph, base.Graph)
	c.note(slices.Concat(c.Head.AllNotes(), encryptionNote(c.Head, c.report), AddonWarnings(head.Graph, base.Graph))...)

	c.count(head.Graph, head.Allowlist)
	if c.report.IsFleet() {
		c.addPeople(head.Graph, head.Allowlist)
	}
	if c.report.AccessMap != nil {
		accessGraph := c.accessGraph(head.Graph, head.Allowlist)
		accessGraph.Plan = fixes
		c.report.AccessMap.Graphs = append(c.report.AccessMap.Graphs, accessGraph)
	}

	if c.Log != nil {
		head.Record = auditlog.Match(head.Graph, c.Log)
		head.Unexplained = c.surelyUnexplained(head.Record)
	}
	findings, err := c.auditor.Access(ctx, c.Head, head)
	if err != nil {
		return err
	}
	c.markStock(findings, head.Graph)
	return c.addFindings(findings, func() ([]*model.Finding, error) { return c.judgeBase(ctx, c.Base, base) })
}

// recordChanges adds to the report who gains and who loses access.
func (c *cluster) recordChanges(changes diff.Changes, expected *allowlist.Access) {
	c.note(repeatedNote(changes.Repeated)...)
	first := len(c.report.Gained)
	c.report.Gained = c.appendAsked(c.report.Gained, changes.Gained)
	c.report.Lost = c.appendAsked(c.report.Lost, changes.Lost)
	expected.Mark(c.report.Gained[first:], c.Asked())
}

// markStock names the add-on or operator whose own account a finding is about.
func (c *cluster) markStock(findings []*model.Finding, g *graph.Graph) {
	stock := allowlist.NewStock(g, &c.report.Header)
	for _, f := range findings {
		if f.Addon = stock.AddonOf(f.Subject); f.Addon == "" {
			f.Operator = g.Addons().Reconciles(f.Subject)
		}
	}
}

// auditUse runs the rules on workloads and Secrets, which need no graph.
func (c *cluster) auditUse(ctx context.Context) error {
	findings, err := c.auditor.Use(ctx, c.Head)
	if err != nil {
		return err
	}
	return c.addFindings(findings, func() ([]*model.Finding, error) { return c.auditor.Use(ctx, c.Base) })
}

// addFindings gives the head's findings their statuses, applies the exceptions, and keeps each subject's worst.
// judgeBase is called only where there is a base.
func (c *cluster) addFindings(findings []*model.Finding, judgeBase func() ([]*model.Finding, error)) error {
	if c.Base != nil {
		earlier, err := judgeBase()
		if err != nil {
			return err
		}
		var unchecked int
		findings, unchecked = c.statuses.Compare(findings, earlier)
		c.unchecked += unchecked
		diff.PointAtChanges(findings, c.Head.Inventory, c.Base.Inventory)
	}
	if c.Overlaid {
		findings = slices.DeleteFunc(findings, func(f *model.Finding) bool { return f.Status == api.Existing && f.Location.File == "" })
	}
	if c.sites != nil {
		findings = slices.DeleteFunc(findings, c.isRepeat)
	}
	c.findings = append(c.findings, c.states.Except(findings, c.baseDay())...)
	return nil
}

// baseDay is the day by which the base's exceptions and entries of expected are in force. For a baseline it is the day
// of its snapshot, so that an expiry is a change. In a gate it is today, since an expiry is not the author's doing.
func (c *cluster) baseDay() string {
	if c.Base == nil || c.Base.Time.IsZero() || c.report.IsGate() {
		return c.Today
	}
	return min(c.Base.Time.UTC().Format(time.DateOnly), c.Today)
}

// surelyUnexplained lists the logged reads that nothing allows. Where the input has gaps, the binding may lie in what
// was not seen, unless the log itself names another authorizer. Tolerated gaps hide no binding or role.
func (c *cluster) surelyUnexplained(record *auditlog.Record) []*auditlog.RequestGroup {
	if !slices.ContainsFunc(c.Head.Gaps, func(gap api.Gap) bool { return !gap.Tolerated }) {
		return record.Unexplained
	}
	sure := slices.DeleteFunc(slices.Clone(record.Unexplained), func(read *auditlog.RequestGroup) bool {
		return read.Grant.Authorizer == auditlog.RBAC || read.Grant.Authorizer == ""
	})
	if unsure := len(record.Unexplained) - len(sure); unsure > 0 {
		c.note(api.NewNote("The audit log shows %s that nothing seen allows. The input has gaps, so that is not reported. who-did lists them.",
			english.Count(unsure, "read")))
	}
	return sure
}
