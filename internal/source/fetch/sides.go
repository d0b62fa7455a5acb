package fetch

import "context"

// baseRecord is what the base of a gate has asked for. The head reads it only once done is closed.
type baseRecord struct {
	done   chan struct{}
	had    map[deployment]bool
	missed map[string]bool
}

type deployment struct {
	deployer string
	Item
}

// Sides gives a fetcher to each side of a gate. They may be read at once: where the head needs to know what the base
// names, it waits until baseRead is called.
func (f *Fetcher) Sides() (base, head *Fetcher, baseRead func()) {
	record := &baseRecord{done: make(chan struct{}), had: map[deployment]bool{}, missed: map[string]bool{}}
	base = &Fetcher{store: f.store, base: record, isBase: true}
	head = &Fetcher{store: f.store, base: record}
	return base, head, func() { close(record.done) }
}

// Names notes that this side defines a source, whether or not anything uses it.
func (f *Fetcher) Names(source Item) {
	at, failure := source.address()
	if f == nil || failure != nil {
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.name(hostOf(at))
}

func (f *Fetcher) name(host string) {
	switch {
	case f.Guarded && !f.isBase:
	case f.secondhand:
		f.relayed[host] = true
	default:
		f.named[host] = true
	}
}

func (f *Fetcher) awaitBase(ctx context.Context) {
	if f.base == nil || f.isBase {
		return
	}
	select {
	case <-f.base.done:
	case <-ctx.Done():
	}
}

// compared records what the base has got. It refuses the head a download if the base could not get its own version
// for the same deployer, since all that the download grants would then seem new.
func (f *Fetcher) compared(ctx context.Context, d deployment, got answer) (*Archive, *Failure) {
	if f.base == nil {
		return got.archive, got.failure
	}
	if got.failure == nil {
		f.awaitBase(ctx)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	switch {
	case f.isBase && got.failure != nil:
		f.base.missed[d.deployer] = true
	case f.isBase:
		f.base.had[d] = true
	case got.failure == nil && f.base.missed[d.deployer] && !f.base.had[d]:
		return nil, &Failure{
			Why:  "what it has in the base cannot be had, so there is nothing to compare its " + d.noun() + " with",
			Hint: "pass --fetch if you have not; else review it with `scan --fetch`",
		}
	}
	return got.archive, got.failure
}
