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

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/collect/credentials"
	"secret-audit/internal/collect/decode"
	"secret-audit/internal/collect/extract"
	"secret-audit/internal/model"
	"secret-audit/internal/model/addons"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/rules"
	"secret-audit/internal/source"
	"secret-audit/internal/util/cache"
	"secret-audit/internal/util/lists"
)

// Options say what is done with each object.
type Options struct {
	// Engine gives the content rules. It is called from several goroutines. When it is nil, only the inventory is built.
	Engine           func() (*rules.Engine, error)
	DefaultNamespace string
	// Addons are the user's own.
	Addons []*addons.Addon
	// OwnerAnnotation is the key that names a Namespace's owner, where the settings give one.
	OwnerAnnotation string
	// FindCopies looks for Secrets' values in other objects.
	FindCopies bool
	// Shared, when set, lets several collectors search once what they have in common. It holds all their texts.
	Shared *cache.Shared
	// Observe, when set, is shown the input of the content rules. It is called from several goroutines.
	Observe func(*credentials.Facts)
}

// Collector is the source.Sink of a run.
type Collector struct {
	options   Options
	builder   *extract.Builder
	inspector credentials.Inspector
	queue     chan source.Object
	pending   sync.WaitGroup

	mu         sync.Mutex
	input      model.Model
	found      []objectFinding
	failures   []error
	encryption encryption
}

// objectFinding is a content finding with its object's controller.
type objectFinding struct {
	model.Finding
	owner ident.Object
	// chart is the Origin.Chart of its object.
	chart string
	// isInput is set for a finding in what the chart is rendered from: Helm values, or a Template's parameters.
	isInput bool
}

// Start starts the workers. Call Finish to end them.
func Start(ctx context.Context, options Options) *Collector {
	c := &Collector{options: options, builder: extract.NewBuilder(options.Addons...), queue: make(chan source.Object, 256)}
	c.builder.OwnerAnnotation = options.OwnerAnnotation
	c.inspector.Shared = options.Shared
	if options.FindCopies && options.Engine != nil {
		c.inspector.Copies = credentials.NewCopies()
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
func (c *Collector) Gap(gap api.Gap) {
	gap.Inputs = withOutlines(gap.Inputs)
	c.locked(func() { c.input.Gaps = append(c.input.Gaps, gap) })
}

func (c *Collector) gapIn(o source.Object, gap api.Gap) {
	if !o.Origin.Fixture {
		c.Gap(gap)
	}
}

// Note implements source.Sink.
func (c *Collector) Note(text string) {
	c.locked(func() { c.input.Notes = append(c.input.Notes, text) })
}

// Listed implements source.Sink.
func (c *Collector) Listed(kind, namespace string) { c.builder.Listed(kind, namespace) }

// Omitted implements etcd.Sink.
func (c *Collector) Omitted(t kinds.Type) { c.builder.Omitted(t) }

// Server records the API server's version, and the one that it emulates if any.
func (c *Collector) Server(version, emulated string) { c.builder.Server(version, emulated) }

// Served records a custom kind that discovery shows.
func (c *Collector) Served(kind inventory.Resource) { c.builder.Served(kind) }

func (c *Collector) take(ctx context.Context, raw source.Object) error {
	if ctx.Err() != nil {
		return nil //nolint:nilerr // Finish reports why the work ended.
	}
	if raw.Origin.Via == source.Values {
		return c.takeValues(ctx, raw)
	}
	o, err := decode.Decode(raw, c.options.DefaultNamespace)
	if fault, ok := errors.AsType[*decode.FieldError](err); ok && !raw.Origin.Named {
		c.gapIn(raw, api.Gap{
			What:     cmp.Or(fault.Location.File, "a "+raw.Kind),
			Reason:   api.Unrendered,
			Why:      fault.Error(),
			Hint:     "correct that field",
			Location: fault.Location,
			Inputs:   new(source.Inputs).Text(raw.JSON).OfGap(),
		})
		return nil
	} else if ok {
		return fmt.Errorf("%s: %w", fault.Location, fault)
	}
	if stored := raw.Origin.Stored; stored == nil || !stored.Deleted {
		c.builder.Add(o)
		for _, gap := range c.builder.AddLogins(o) {
			c.gapIn(raw, gap)
		}
	}
	if c.options.Engine == nil {
		return nil
	}
	facts, gaps := c.inspector.Inspect(o)
	for _, gap := range gaps {
		c.gapIn(raw, gap)
	}
	if c.options.Observe != nil {
		c.options.Observe(facts)
	}
	c.locked(func() { c.encryption.note(facts) })
	owner, _ := o.Controller()
	verdicts, err := c.evaluate(ctx, facts)
	if len(verdicts) > 0 {
		c.keep(verdicts, facts, objectFinding{owner: owner, chart: raw.Origin.Chart, isInput: raw.Origin.Processed}, o.Locate())
	}
	return err
}

func (c *Collector) evaluate(ctx context.Context, facts *credentials.Facts) ([]rules.Verdict, error) {
	engine, err := c.options.Engine()
	if err != nil || !engine.Wanted(rules.Object, facts) {
		return nil, err
	}
	return engine.Evaluate(ctx, rules.Object, facts)
}

func (c *Collector) keep(verdicts []rules.Verdict, facts *credentials.Facts, from objectFinding, at ident.Location) {
	for _, v := range verdicts {
		from.Finding = v.Finding()
		from.Marks = facts.Marks(v.Field, v.Location)
		from.CopyOf = facts.CopiedInto(v.Field)
		from.Object = facts.Object
		from.Location = cmp.Or(v.Location, at)
		c.locked(func() { c.found = append(c.found, from) })
	}
}

// evaluateCopies is the second round, once every Secret has been read. Its facts hold nothing but an
// object's name and its copies, so what a rule says of the name alone is no finding of this round.
func (c *Collector) evaluateCopies(ctx context.Context) error {
	engine, err := c.options.Engine()
	if err != nil {
		return err
	}
	found, err := c.inspector.Copies.Found(func(candidate *credentials.Candidate) (bool, error) { return engine.IsCredential(ctx, candidate) })
	if err != nil {
		return err
	}
	for holder, copies := range found {
		without, err := c.evaluate(ctx, &credentials.Facts{Object: holder.ID})
		if err != nil {
			return err
		}
		facts := &credentials.Facts{Object: holder.ID, Copies: copies}
		if c.options.Observe != nil {
			c.options.Observe(facts)
		}
		with, err := c.evaluate(ctx, facts)
		if err != nil {
			return err
		}
		with = slices.DeleteFunc(with, func(v rules.Verdict) bool {
			return slices.ContainsFunc(without, func(w rules.Verdict) bool { return w.Rule == v.Rule && w.Field == v.Field && w.Message == v.Message })
		})
		c.keep(with, facts, objectFinding{owner: holder.Owner}, ident.Location{})
	}
	return nil
}

// Inventory is what has been collected so far. Nothing may be delivered meanwhile.
func (c *Collector) Inventory() *inventory.Inventory {
	c.pending.Wait()
	return c.builder.Finish()
}

// Finish waits for the workers.
func (c *Collector) Finish(ctx context.Context) (*model.Model, error) {
	close(c.queue)
	c.pending.Wait()
	if len(c.failures) > 0 || ctx.Err() != nil {
		slices.SortFunc(c.failures, func(a, b error) int { return cmp.Compare(a.Error(), b.Error()) })
		return nil, cmp.Or(append([]error{ctx.Err()}, c.failures...)...)
	}
	if c.inspector.Copies != nil {
		if err := c.evaluateCopies(ctx); err != nil {
			return nil, err
		}
		c.inspector.Copies = nil // It holds every text, and the inventory is about to be copied.
	}
	in := &model.Model{Inventory: c.Inventory(), Compared: c.input.Compared, Encryption: c.encryption.provider()}
	found := slices.DeleteFunc(c.found, func(f objectFinding) bool { return c.encryption.outdated(&f.Finding) })
	c.found = nil
	in.Findings = model.SortAndFingerprint(fold(foldRecords(traceToValues(found), in.Inventory), in.Inventory))
	in.HasValues = c.input.HasValues
	in.Gaps = model.SortGaps(c.input.Gaps)
	in.Notes = lists.SortedSet(c.input.Notes)
	return in, nil
}
