package audit

import (
	"context"
	"iter"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"secret-audit/internal/rules"
)

// evaluate runs the rules on each of some facts, and hands on the verdicts in the facts' order.
// Making facts and taking verdicts stay on one goroutine, as the graph needs. The rules run beside it, a batch at a time.
// See BenchmarkEvaluate.
func evaluate[T any](ctx context.Context, engine *rules.Engine, input rules.Input, all iter.Seq[T], take func(T, []rules.Verdict) error) error {
	const batchSize = 64
	// running holds the batches under way, the oldest first.
	var running []*batch[T]
	defer func() {
		for _, b := range running {
			_ = b.work.Wait() // Only an error leaves any.
		}
	}()
	takeUntil := func(limit int) error {
		for len(running) > limit {
			oldest := running[0]
			running = slices.Delete(running, 0, 1)
			if err := oldest.finish(take); err != nil {
				return err
			}
		}
		return nil
	}
	var next []T
	for facts := range all {
		if engine.Wanted(input, facts) {
			next = append(next, facts)
		}
		if len(next) < batchSize {
			continue
		}
		running = append(running, start(ctx, engine, input, next))
		next = nil
		if err := takeUntil(2 * runtime.GOMAXPROCS(0)); err != nil {
			return err
		}
	}
	running = append(running, start(ctx, engine, input, next))
	return takeUntil(0)
}

// batch is some facts on which the rules run.
type batch[T any] struct {
	facts    []T
	verdicts [][]rules.Verdict
	work     errgroup.Group
}

func start[T any](ctx context.Context, engine *rules.Engine, input rules.Input, facts []T) *batch[T] {
	b := &batch[T]{facts: facts, verdicts: make([][]rules.Verdict, len(facts))}
	b.work.Go(func() (err error) {
		for i := 0; i < len(facts) && err == nil; i++ {
			b.verdicts[i], err = engine.Evaluate(ctx, input, facts[i])
		}
		return err
	})
	return b
}

func (b *batch[T]) finish(take func(T, []rules.Verdict) error) error {
	err := b.work.Wait()
	for i := 0; i < len(b.facts) && err == nil; i++ {
		err = take(b.facts[i], b.verdicts[i])
	}
	return err
}
