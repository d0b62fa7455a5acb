package analysis

import (
	"context"
	"slices"

	"secret-audit/internal/allowlist"
	"secret-audit/internal/analysis/diff"
	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/util/english"
	"secret-audit/internal/util/lists"
)

// auditOverlay adds what is new in one overlay's cluster, and was not new among all overlays because another has it.
// It only ever makes the verdict stricter, and a finding keeps the fingerprint that it has among all overlays.
func (c *cluster) auditOverlay(ctx context.Context, overlay model.Overlay) error {
	compared := c.compare(overlay.Head, overlay.Base)
	c.addHiddenGains(overlay.Name, compared.changes.Gained, compared.head.Allowlist)
	c.markSpared(compared.unknown, compared.head.Graph)
	c.addHiddenGaps(compared.unknown)

	findings, err := c.auditor.Access(ctx, overlay.Head, compared.head)
	if err != nil || len(findings) == 0 {
		return err
	}
	earlier, err := c.judgeBase(ctx, overlay.Base, compared.base)
	if err != nil {
		return err
	}
	c.markStock(findings, compared.head.Graph)
	// Nothing is resolved while another overlay may have it.
	compared.statuses.Unseen = func(*model.Finding) bool { return true }
	findings, _ = compared.statuses.Compare(findings, earlier)
	diff.PointAtChanges(findings, overlay.Head.Inventory, overlay.Base.Inventory)
	for _, f := range c.states.Except(findings, c.baseDay()) {
		if f.Status == api.New {
			c.addHiddenFinding(f)
		}
	}
	return nil
}

// addHiddenGains adds the gains that the report lacks.
func (c *cluster) addHiddenGains(overlay string, gained []api.Access, expected *allowlist.Access) {
	type gain struct {
		subject ident.Subject
		secrets ident.Scope
	}
	reported := map[gain]bool{}
	for _, a := range c.report.Gained {
		if a.Target == c.Target {
			reported[gain{a.Subject, a.Secrets}] = true
		}
	}
	hidden := lists.Filter(gained, func(a api.Access) bool {
		covering := []ident.Scope{a.Secrets, ident.EveryIn(a.Secrets.Namespace), ident.Everything}
		return !slices.ContainsFunc(covering, func(scope ident.Scope) bool { return reported[gain{a.Subject, scope}] })
	})
	first := len(c.report.Gained)
	c.report.Gained = c.appendAsked(c.report.Gained, hidden)
	added := c.report.Gained[first:]
	if len(added) == 0 {
		return
	}
	expected.Mark(added, c.Asked())
	const named = 3
	subjects := lists.Distinct(lists.Map(added, func(a api.Access) string { return a.Subject.String() }))
	c.note(api.NewNote("In the cluster of %s, the change gives %s access that another overlay gives already.", overlay, english.Some(subjects, named)))
}

// addHiddenGaps adds the gaps that another overlay hides by granting or opening the same already.
// A role is unknown only where no overlay holds it, and the report then has a tolerated gap for it.
func (c *cluster) addHiddenGaps(unknown []api.Gap) {
	for _, gap := range unknown {
		isTolerated := func(other api.Gap) bool {
			return other.Reason == api.UnknownRole && other.What == gap.What && other.Tolerated
		}
		isReported := func(other api.Gap) bool { return other.Digest == gap.Digest }
		switch i := slices.IndexFunc(c.report.Gaps, isTolerated); {
		case i >= 0:
			c.report.Gaps = slices.Delete(c.report.Gaps, i, i+1)
		case gap.Reason == api.UnknownRole, slices.ContainsFunc(c.report.Gaps, isReported):
			continue
		}
		c.addGaps([]api.Gap{gap})
	}
}

// addHiddenFinding puts an overlay's new finding in the place of the same one that was taken for existing.
func (c *cluster) addHiddenFinding(f *model.Finding) {
	isReported := func(other *model.Finding) bool {
		isAsBad := f.Rank > 0 && other.Rank > 0 && other.Target == f.Target && other.Subject == f.Subject && other.Severity.AtLeast(f.Severity)
		return other.Status == api.New && (isAsBad || other.Fingerprint == f.Fingerprint)
	}
	if slices.ContainsFunc(c.findings, isReported) {
		return
	}
	if c.sites != nil {
		f.SetCrossClusterID()
	}
	switch i := slices.IndexFunc(c.findings, func(other *model.Finding) bool { return other.Fingerprint == f.Fingerprint }); {
	case i >= 0:
		c.findings[i] = f
	case f.IsAccess(), f.Object.Kind == kinds.ValidatingAdmissionPolicy:
		// Any other finding that only a part shows comes from what the part lacks, such as a binding's account.
		c.findings = append(c.findings, f)
	}
}
