// Package collect is the only stage that sees values: objects stream past the content rules, and a model is kept.
package collect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"secret-audit/internal/collect/extract"
	"secret-audit/internal/ident"
	"secret-audit/internal/inventory"
	"secret-audit/internal/kinds"
	"secret-audit/internal/kube"
	"secret-audit/internal/leaks"
	"secret-audit/internal/model"
	"secret-audit/internal/result"
	"secret-audit/internal/rules"
	"secret-audit/internal/source"
)

// Options say what is done with each object.
type Options struct {
	// Engine gives the content rules. It is called from several goroutines. When it is nil, only the inventory is built.
	Engine           func() (*rules.Engine, error)
	DefaultNamespace string
	// FindCopies looks for Secrets' values in other objects.
	FindCopies bool
}

// Collector is the source.Sink of a run.
type Collector struct {
	options   Options
	builder   *extract.Builder
	inspector leaks.Inspector
	queue     chan source.Object
	pending   sync.WaitGroup

	mu       sync.Mutex
	input    model.Model
	found    []owned
	failures []error
	// shown holds what each sort of source says of encryption.
	shown map[string]string
}

// owned is a content finding with its object's controller.
type owned struct {
	result.Finding
	owner ident.Object
}

// Start starts the workers. Call Finish to end them.
func Start(ctx context.Context, options Options) *Collector {
	c := &Collector{options: options, builder: extract.NewBuilder(), queue: make(chan source.Object, 256), shown: map[string]string{}}
	if options.FindCopies && options.Engine != nil {
		c.inspector.Copies = leaks.NewCopies()
		c.input.Compared = true
	}
	for range runtime.GOMAXPROCS(0) {
		go func() {
			for raw := range c.queue {
				if err := c.take(ctx, raw); err != nil {
					c.locked(func() { c.failures = append(c.failures, err) })
				}
				c.pending.Done()
			}
		}()
	}
	return c
}

func (c *Collector) locked(change func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	change()
}

// Object implements source.Sink.
func (c *Collector) Object(o source.Object) {
	c.pending.Add(1)
	c.queue <- o
}

// Gap implements source.Sink.
func (c *Collector) Gap(gap source.Gap) {
	c.locked(func() { c.input.Gaps = append(c.input.Gaps, gap) })
}

// Note implements source.Sink.
func (c *Collector) Note(text string) {
	c.locked(func() { c.input.Notes = append(c.input.Notes, text) })
}

// Listed implements source.Sink.
func (c *Collector) Listed(kind, namespace string) { c.builder.Listed(kind, namespace) }

func (c *Collector) take(ctx context.Context, raw source.Object) error {
	if ctx.Err() != nil {
		return nil //nolint:nilerr // Finish reports why the work ended.
	}
	o, err := kube.Decode(raw, c.options.DefaultNamespace)
	if fault, ok := errors.AsType[*kube.FieldError](err); ok && !raw.Origin.Named {
		c.Gap(source.Gap{What: cmp.Or(fault.Location.File, "a "+raw.Kind), Why: fault.Error(), Hint: "mend it", Location: fault.Location})
		return nil
	} else if ok {
		return fmt.Errorf("%s: %w", fault.Location, fault)
	}
	if stored := raw.Origin.Stored; stored == nil || !stored.Deleted {
		c.builder.Add(o)
	}
	if c.options.Engine == nil {
		return nil
	}
	facts, gaps := c.inspector.Inspect(o)
	for _, gap := range gaps {
		c.Gap(gap)
	}
	if e := facts.Encryption; e != nil {
		c.locked(func() { c.shown[e.Source] = max(c.shown[e.Source], e.Provider) })
	} else if raw.Origin.Stored != nil {
		c.locked(func() { c.shown[string(source.Etcd)] = "etcd" })
	}
	owner, _ := o.Controller()
	return c.judge(ctx, facts, owner, o.Locate(), facts.MayMatchRule())
}

func (c *Collector) judge(ctx context.Context, facts *leaks.Facts, owner ident.Object, at ident.Location, telling bool) error {
	engine, err := c.options.Engine()
	if err != nil || !telling && !engine.HasCustom(rules.Object) {
		return err
	}
	verdicts, err := engine.Evaluate(ctx, rules.Object, facts)
	c.locked(func() {
		for _, v := range verdicts {
			// The second round is for copies alone: it lacks the facts that other rules have already had.
			if facts.Copies == nil || v.Rule == copiedRule {
				v.Object, v.Location = facts.Object, cmp.Or(v.Location, at)
				c.found = append(c.found, owned{v.Finding, owner})
			}
		}
	})
	return err
}

const copiedRule = "secret-value-copied"

// Inventory is what has been collected so far. Nothing may be delivered meanwhile.
func (c *Collector) Inventory(version string) *inventory.Inventory {
	c.pending.Wait()
	return c.builder.Finish(version)
}

// Finish waits for the workers. version is the API server's, or empty.
func (c *Collector) Finish(ctx context.Context, version string) (*model.Model, error) {
	close(c.queue)
	in := &model.Model{Inventory: c.Inventory(version), Compared: c.input.Compared}
	if len(c.failures) > 0 || ctx.Err() != nil {
		slices.SortFunc(c.failures, func(a, b error) int { return cmp.Compare(a.Error(), b.Error()) })
		return nil, cmp.Or(append([]error{ctx.Err()}, c.failures...)...)
	}
	if c.inspector.Copies != nil {
		for holder, copies := range c.inspector.Copies.Found() {
			if err := c.judge(ctx, &leaks.Facts{Object: holder.ID, Copies: copies}, holder.Owner, ident.Location{}, true); err != nil {
				return nil, err
			}
		}
	}
	in.Encryption = cmp.Or(c.shown[string(source.Etcd)], c.shown[leaks.FromConfiguration], c.shown[leaks.FromFlags], c.shown[leaks.FromKubeadm])
	if c.shown[leaks.FromFlags] != "" {
		// kubeadm's record is not updated when the server's manifest is edited.
		c.found = slices.DeleteFunc(c.found, func(f owned) bool { return f.Rule == "etcd-encryption-off" && f.Object.Kind == kinds.ConfigMap })
	}
	in.Findings = result.SortAndFingerprint(fold(c.found, in.Inventory.Owners()))
	in.Gaps, in.Notes = model.SortGaps(c.input.Gaps), slices.Compact(slices.Sorted(slices.Values(c.input.Notes)))
	return in, nil
}
