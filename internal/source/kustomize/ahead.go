package kustomize

import (
	"context"
	"slices"
	"sync"

	"secret-audit/internal/util/lists"
)

// Order says in which order BuildAhead takes some folders.
type Order uint8

// The two sides of a gate share their builds, and in the same order one would only ever wait for the other.
const (
	// OnDemand builds nothing ahead.
	OnDemand Order = iota
	// LargestFirst is for the change, which must build what it touches, and cannot be quicker than the longest of those.
	LargestFirst
	SmallestFirst
)

// begunBuild is a run of Kustomize that BuildAhead has asked for. Whoever first needs its outcome does the run.
type begunBuild struct {
	request request
	outcome func() (reply, error)
}

// BuildAhead has the sandbox build some folders while the caller reads on. Call stop before the worker is closed.
func (r *Repository) BuildAhead(ctx context.Context, dirs []string, order Order) (stop func()) {
	if order == OnDemand {
		return func() {}
	}
	needsMore := func(l *Layer) bool { return l.invalid != "" || len(l.awaited)+len(l.charts) > 0 }
	stacks := slices.DeleteFunc(lists.Map(dirs, r.Stack), func(stack []*Layer) bool {
		return stack[0].root == nil || stack[0].Component || slices.ContainsFunc(stack, needsMore)
	})
	slices.SortStableFunc(stacks, func(a, b []*Layer) int { return len(a) - len(b) })
	if order == LargestFirst {
		slices.Reverse(stacks)
	}
	queue := make(chan begunBuild, len(stacks))
	for _, stack := range stacks {
		req := newBuild(r, stack).request()
		r.ahead[req.Dir] = begunBuild{request: req, outcome: sync.OnceValues(func() (reply, error) {
			out, _, err := Job.Run(ctx, r.worker, r.tree.FS, req)
			return out, err
		})}
		queue <- r.ahead[req.Dir]
	}
	close(queue)
	var building sync.WaitGroup
	building.Go(func() {
		for next := range queue {
			_, _ = next.outcome() // The build that needs the outcome gets it again.
		}
	})
	return func() {
		for range queue { // This drops the builds that nothing has needed.
		}
		building.Wait()
	}
}
