package analysis

import (
	"cmp"
	"slices"

	"secret-audit/internal/analysis/diff"
	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
	"secret-audit/internal/model"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
)

// sortChanges puts the gains or losses that matter most first, since reports show only the first of a long list.
// A subject's entries stay together, and are placed by the worst of them.
func sortChanges(entries []api.Access) {
	graph.SortAccess(entries)
	worst, count := map[ident.Subject]int{}, map[ident.Subject]int{}
	for i := range entries {
		a := &entries[i]
		worst[a.Subject] = max(worst[a.Subject], gravity(a))
		count[a.Subject]++
	}
	slices.SortStableFunc(entries, func(a, b api.Access) int {
		return cmp.Or(worst[b.Subject]-worst[a.Subject], count[b.Subject]-count[a.Subject], a.Subject.Compare(b.Subject))
	})
}

func gravity(a *api.Access) int {
	switch {
	case a.Expected:
		return 0
	case a.Level == api.Conditional:
		return 1
	case a.Subject.IsEveryone():
		return 6
	case a.Secrets == ident.Everything:
		return 5
	case a.Secrets == ident.EveryIn("kube-system"):
		return 4
	case !a.Secrets.IsOne():
		return 3
	}
	return 2
}

// compare records who gains and loses access. A gate with no base compares with an empty cluster.
func (c *cluster) compare(head *graph.Graph) (base *graph.Graph, gaps []api.Gap, gains map[ident.Subject]graph.Set) {
	before := c.Base
	if before == nil {
		before = &model.Model{Inventory: &inventory.Inventory{}}
	}
	base = c.baseGraph(before.Inventory, c.Head.Inventory)
	gaps = diff.Gaps(c.Head.Gaps, before.Gaps)
	c.markSpared(gaps, head)
	unseen := diff.NewUnseen(c.Head, before, gaps)
	if c.report.IsGate() {
		diff.DescribeGaps(gaps, before.Gaps, c.commit)
		gaps = append(gaps, diff.UnknownGrants(head, base)...)
	}
	if c.report.IsGate() && c.Base != nil {
		gaps = append(gaps, diff.UnknownReach(head, base)...)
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
		Unseen: func(f *model.Finding) bool { return unseen.Finding(f, c.engine.Rule(f.Rule)) },
	}
	return base, gaps, changes.Gains
}

func (c *cluster) baseGraph(base, head *inventory.Inventory) *graph.Graph {
	options := c.GraphOptions(Question{})
	options.After = head
	earlier := *base
	if head.Unseen(kinds.ValidatingAdmissionPolicy, "") || head.Unseen(kinds.ValidatingAdmissionPolicyBinding, "") {
		// Policies that could not be listed are not thereby gone.
		earlier.PolicyBindings = nil
	}
	return graph.Build(&earlier, options)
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
