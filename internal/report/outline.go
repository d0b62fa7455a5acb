package report

import (
	"cmp"
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/util/lists"
)

// An outline is the order in which every format for people tells a report's findings:
//
//	section   a rule, at one severity
//	  entry   a cause: the finding that stands for it, and the others that the same edit clears
//
// It changes no severity and drops no finding.

// statuses is the order of the outlines.
var statuses = []api.Status{api.New, api.Existing, api.Excepted, api.Resolved}

// entry is the findings of one cause. The first is the lead, whose chain and fix are shown.
type entry []*api.Finding

func (e entry) lead() *api.Finding { return e[0] }

// distinct leaves out the findings that repeat an earlier one in another cluster.
func (e entry) distinct() entry {
	if e.lead().Cluster() == "" {
		return e
	}
	return lists.DistinctBy(e, func(f *api.Finding) uint64 { return f.CrossClusterID })
}

// acrossClusters lists the entry's findings that are the same as one of them, in any cluster.
func (e entry) acrossClusters(f *api.Finding) entry {
	return lists.Filter(e, func(other *api.Finding) bool {
		return other.Subject == f.Subject && other.CrossClusterID == f.CrossClusterID
	})
}

// hasExceptions reports whether some finding but the lead has an exception, whose reason a list of names would hide.
func (e entry) hasExceptions() bool {
	return slices.ContainsFunc(e.distinct()[1:], func(f *api.Finding) bool { return f.Exception != nil })
}

// section is the entries whose leads have one rule and severity.
type section struct {
	entries []entry
	// stock is set when they are about add-ons' own accounts at their stock reach.
	stock bool
	// folded is set on a section that has findings of any rules in a single entry: all those on stock add-ons, or all
	// those on operators' own accounts.
	folded bool
}

// rank orders sections. Add-ons and operators need most of their rights, so they come after every section that a screen shows in full.
func (s *section) rank() int {
	if s.folded {
		return max(s.lead().Severity.Rank(), api.Medium.Rank())
	}
	return s.lead().Severity.Rank()
}

func (s *section) lead() *api.Finding { return s.entries[0].lead() }

func (s *section) findings() []*api.Finding { return slices.Concat(s.entries...) }

// outline arranges the findings of one status, worst first and then the most surprising. With fold, stock findings become one section,
// and those on operators another.
func outline(r *api.Report, status api.Status, fold bool) []section {
	// What a change brings is for its reviewer to see, even if it is a stock install.
	news := status == api.New && (compares(r) || r.IsGate())
	isStock := func(f *api.Finding) bool { return f.Addon != "" && !news }
	var listed, ofAddons, ofOperators []*api.Finding
	for _, f := range r.Findings {
		switch {
		case f.Status != status:
		case fold && isStock(f):
			ofAddons = append(ofAddons, f)
		case fold && f.Operator != "" && !news:
			ofOperators = append(ofOperators, f)
		default:
			listed = append(listed, f)
		}
	}
	sections := byRule(byCause(listed), isStock)
	if len(ofAddons) > 0 {
		sections = append(sections, section{entries: []entry{ofAddons}, stock: true, folded: true})
	}
	if len(ofOperators) > 0 {
		sections = append(sections, section{entries: []entry{ofOperators}, folded: true})
	}
	slices.SortStableFunc(sections, func(a, b section) int { return a.rank() - b.rank() })
	return sections
}

// byCause never puts a stock account in one entry with another subject, whom it would hide.
func byCause(findings []*api.Finding) []entry {
	type key struct {
		cause string
		stock bool
		// alone is set for a finding that has no cause, and so shares its entry with none.
		alone *api.Finding
	}
	entries := lists.GroupBy[entry](findings, func(f *api.Finding) key {
		if f.Cause == "" {
			return key{alone: f}
		}
		return key{cause: f.Cause, stock: f.Addon != ""}
	})
	for _, e := range entries {
		slices.SortStableFunc(e, leadFirst)
	}
	return bySurprise(entries)
}

// leadFirst prefers the worst finding, and then the one nearest to the cause, whose fix is the fix of them all.
func leadFirst(a, b *api.Finding) int {
	return cmp.Or(a.Severity.Rank()-b.Severity.Rank(), len(a.Path)-len(b.Path), int(audienceOf(a))-int(audienceOf(b)))
}

// byRule places each section where its first entry stood.
func byRule(entries []entry, isStock func(*api.Finding) bool) []section {
	type key struct {
		severity api.Severity
		rule     string
		stock    bool
	}
	groups := lists.GroupBy[[]entry](entries, func(e entry) key { return key{e.lead().Severity, e.lead().Rule, isStock(e.lead())} })
	return lists.Map(groups, func(group []entry) section { return section{entries: group, stock: isStock(group[0].lead())} })
}

// inOrder lists the findings of one status as the outline has them.
func inOrder(r *api.Report, status api.Status) []*api.Finding {
	var all []*api.Finding
	for _, s := range outline(r, status, false) {
		all = append(all, s.findings()...)
	}
	return all
}

// runs cuts findings into runs of one severity and rule, worst first.
func runs(findings []*api.Finding) [][]*api.Finding {
	sorted := slices.SortedStableFunc(slices.Values(findings), func(a, b *api.Finding) int {
		return cmp.Or(a.Severity.Rank()-b.Severity.Rank(), cmp.Compare(a.Rule, b.Rule))
	})
	return lists.GroupBy[[]*api.Finding](sorted, func(f *api.Finding) [2]string { return [2]string{string(f.Severity), f.Rule} })
}
