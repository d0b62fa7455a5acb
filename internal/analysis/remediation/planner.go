// Package remediation finds changes to bindings, roles and add-ons' settings that cut the reach which is not meant.
//
//	trace.go    follows a reader's chains in a graph, around the edits so far, which needs no new graph
//	propose.go  lists the edits that would break a chain
//	cost.go     says what else an edit takes, which orders edits and rules some out
//	usage.go    keeps what an audit log shows in use
//	subject.go  keeps a cut for one subject from taking anything else
//	state.go    measures the cluster after some edits
//	rank.go     picks the changes that remove the most; cut.go finds a smallest set that removes all
//
// Tracing only estimates. Each number in a plan is measured on a graph that is built with the changes made. For a large
// cluster that is done once, for the total, and the search lays its edits over the first graph instead.
package remediation

import (
	"context"
	"slices"
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/auditlog"
	"secret-audit/internal/graph"
	"secret-audit/internal/model/inventory"
)

// Accepted gives the Secrets that a subject is meant to reach, as a set of one graph.
type Accepted = func(ident.Subject) graph.Set

// Goal says which exposure is to go.
type Goal struct {
	// Secrets bounds what counts.
	Secrets ident.Scope
	// Subject, when set, is the only one whose reach counts, and the only one who loses a right.
	Subject ident.Subject
	// OverrulesAccepted says that Subject is not meant to have the namespace of Secrets, whatever Accepted says.
	OverrulesAccepted bool
	// Accepted is asked again for each edited cluster, as it would be by a run on that cluster.
	Accepted func(*graph.Graph) Accepted
	Graph    graph.Options
	// Log, when set, holds requests that no change may deny.
	Log *auditlog.Log
}

// Planner answers one question, by one call of Rank or Cut.
type Planner struct {
	goal  Goal
	ctx   context.Context //nolint:containedctx // It lives for one call.
	inv   *inventory.Inventory
	index *index
	// record is nil without a log. unrecorded holds the edits that take a right whose use that log would not show.
	record     *auditlog.Record
	unrecorded map[edit]bool
	// overlays is set where edits are laid over the first state's graph, since building theirs would cost too much.
	overlays bool
	first    *state
	// size is that of a graph.
	size int
	// baseline is the state by which edits are proposed and priced, and costs holds those prices.
	baseline *state
	costs    map[edit]cost
	// permits says which edits the search may use.
	permits func(edit) bool
	// settings holds, by cause, those that chains have gone through.
	settings map[string]*setting
	// alternatives holds, for an edit, all those of the first chain that it was proposed for.
	alternatives map[edit][]edit
	// throughAddon holds the add-on that an edit keeps someone from using, where no setting would.
	throughAddon map[edit]*api.Through
	addons       []api.Addon
	// buildsLeft is how many more states may be measured to look for a better plan. Measuring a plan goes on without.
	buildsLeft int
}

// New builds the graph of the cluster as it is.
func New(ctx context.Context, inv *inventory.Inventory, goal Goal) *Planner {
	goal.Graph.Reaggregate = true
	goal.Graph.SureOnly = true
	if goal.Secrets.Name != ident.Any {
		goal.Graph.Secrets = append(goal.Graph.Secrets, goal.Secrets)
	}
	p := &Planner{goal: goal, ctx: ctx, inv: inv, unrecorded: map[edit]bool{}}
	p.start()
	if goal.Log != nil {
		p.record = auditlog.Match(p.baseline.graph, goal.Log)
	}
	p.index = newIndex(inv, p.baseline.graph.Roles())
	// A ranking takes about this many graphs.
	const leastBuilds = 25
	p.overlays = p.buildsLeft < leastBuilds
	return p
}

// start begins a search.
func (p *Planner) start() {
	p.settings = map[string]*setting{}
	p.alternatives = map[edit][]edit{}
	p.throughAddon = map[edit]*api.Through{}
	p.addons = nil
	p.first = p.build(nil)
	p.baseline, p.costs = p.first, map[edit]cost{}
	// The bound is on work and not on time, so that equal input gives an equal plan. It is about a second of building.
	const work, most = 1_200_000, 600
	// Each build evaluates the admission policies again. One costs about as much as this many vertices and edges.
	const sizeOfPolicy = 2000
	p.size = p.first.graph.Size() + sizeOfPolicy*len(p.inv.PolicyBindings)
	p.buildsLeft = min(work/p.size, most)
}

// Graph is that of the cluster as it is, until Rank or Cut is called.
func (p *Planner) Graph() *graph.Graph { return p.baseline.graph }

// Goal is the one that New was given, with the options that the planner's graphs are built by.
func (p *Planner) Goal() Goal { return p.goal }

func (p *Planner) rebase(s *state) {
	p.baseline = s
	// Prices are made of the graph's own sets, which overlays share.
	if !p.overlays {
		p.first, p.costs = nil, map[edit]cost{}
	}
}

func (p *Planner) outOfBudget() bool { return p.buildsLeft <= 0 || p.ctx.Err() != nil }

// solve runs a search. What one finds on overlays is measured in a graph of its own, and where that shows the estimate to
// be off by more than a share of it, the search is run again without them.
func (p *Planner) solve(search func() (api.Plan, []edit), share float64) (*Outcome, error) {
	plan, edits := search()
	if p.overlays && len(edits) > 0 && p.ctx.Err() == nil {
		// Two graphs of a large cluster would take too much memory.
		p.first, p.baseline = nil, nil
		end := p.build(edits)
		if float64(end.exposure-plan.ExposureAfter) > share*float64(plan.Exposure-plan.ExposureAfter) {
			p.overlays = false
			p.start()
			return p.solve(search, share)
		}
		p.baseline = end
		p.confirm(&plan, end)
	}
	plan.Addons = slices.SortedFunc(slices.Values(p.addons), func(a, b api.Addon) int { return strings.Compare(a.Name, b.Name) })
	plan.Notes = api.Remarks(p.listsNote(plan.Remaining))
	return &Outcome{Plan: plan, before: p.inv, edits: edits}, p.ctx.Err()
}

const sharesEstimated = " The total is measured, and each change's share of it is an estimate."

// confirm puts what was measured in place of a plan's estimates.
func (p *Planner) confirm(plan *api.Plan, end *state) {
	plan.ExposureAfter = end.exposure
	if !plan.Stopped {
		p.listRemaining(plan, end)
	}
	for i := range plan.Alternatives {
		plan.Alternatives[i].Change.Estimated = true
	}
	if len(plan.Changes) == 1 {
		plan.Changes[0].Removes = plan.Exposure - end.exposure
		return
	}
	for i := range plan.Changes {
		plan.Changes[i].Estimated = true
	}
	plan.Method = strings.TrimSuffix(plan.Method, sharesEstimated) + sharesEstimated
}

// listRemaining gives a chain for each of the widest readers that are left.
func (p *Planner) listRemaining(plan *api.Plan, s *state) {
	const mostShown = 50
	plan.Remaining, plan.RemainingCount = nil, len(s.readers)
	if p.goal.hasSubject() && len(s.readers) > 0 {
		p.listObstacles(plan, s)
		return
	}
	for _, r := range s.readers[:min(len(s.readers), mostShown)] {
		plan.Remaining = append(plan.Remaining, p.pathAvoiding(s, r, nil).Chain)
	}
}

func (p *Planner) noteAddon(addon api.Addon) {
	if addon.Name != "" && !slices.Contains(p.addons, addon) {
		p.addons = append(p.addons, addon)
	}
}
