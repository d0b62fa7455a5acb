package analysis

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/util/sets"

	"secret-audit/internal/allowlist"
	"secret-audit/internal/analysis/audit"
	"secret-audit/internal/analysis/diff"
	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/auditlog"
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

// gravity ranks a gain or a loss. The greater, the earlier it is shown.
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

// sides is the access in a model and in the base that it is compared with. A whole cluster has one, and so has each overlay.
type sides struct {
	head, base audit.Reach
	changes    diff.Changes
	// unknown has a gate's gaps for what the change grants or opens, and no comparison of access can show.
	unknown  []api.Gap
	statuses diff.Findings
	// gaps are the head's own, with their statuses where there is a comparison.
	gaps []api.Gap
}

// compare builds the graphs of two models, and finds who gains and loses access. before is nil where there is no base.
// A gate then compares with an empty cluster, and any other run fills in only the head and its gaps.
func (c *cluster) compare(now, before *model.Model) *sides {
	hasBase, isGate := before != nil, c.report.IsGate()
	options := c.GraphOptions(Question{})
	if hasBase {
		options.Before = before.Inventory
	}
	s := &sides{gaps: slices.Clone(now.Gaps)}
	if !hasBase {
		before = &model.Model{Inventory: &inventory.Inventory{}}
	}
	var building sync.WaitGroup
	if hasBase || isGate {
		building.Go(func() { s.base.Graph = c.baseGraph(before.Inventory, now.Inventory) })
	}
	head := graph.Build(now.Inventory, options)
	s.head.Graph = head
	building.Wait()
	if hasBase || isGate {
		c.addBase(s, now, before, hasBase)
	}
	s.head.Allowlist = allowlist.In(head, allowlist.Options{Settings: c.Settings, Today: c.Today, Before: options.Before, TrustsMembers: !isGate})
	return s
}

func (c *cluster) addBase(s *sides, now, before *model.Model, hasBase bool) {
	head, base := s.head.Graph, s.base.Graph
	s.head.Base = base
	s.gaps = diff.Gaps(now.Gaps, before.Gaps)
	c.markSpared(s.gaps, head)
	unseen := diff.NewUnseen(now, before, s.gaps)
	if c.report.IsGate() {
		diff.DescribeGaps(s.gaps, before.Gaps, c.commit)
		s.unknown = diff.UnknownGrants(head, base)
	}
	if c.report.IsGate() && hasBase {
		s.unknown = append(s.unknown, diff.UnknownReach(head, base)...)
	}
	s.changes = diff.Access(head, base, c.Weakest(), unseen)
	if !hasBase {
		return // Every finding is new as it is, and none needs a second one that says so.
	}
	s.head.Gained = s.changes.Gains
	// The statuses outlive the graphs, so they must not hold a Set.
	gaining := sets.KeySet(s.changes.Gains)
	s.statuses = diff.Findings{
		Gains:  gaining.Has,
		Unseen: func(f *model.Finding) bool { return unseen.Finding(f, c.engine.Rule(f.Rule)) },
	}
}

// judgeBase runs the rules on the access in a base.
func (c *cluster) judgeBase(ctx context.Context, before *model.Model, base audit.Reach) ([]*model.Finding, error) {
	base.Allowlist = allowlist.In(base.Graph, allowlist.Options{Settings: c.Settings, Today: c.baseDay(), TrustsMembers: !c.report.IsGate()})
	if c.Log != nil {
		// The base gets no reads: a read is news whenever it is found, where a right can have been unused before.
		base.Record = auditlog.Match(base.Graph, c.Log)
	}
	return c.auditor.Access(ctx, before, base)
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
