package source

import (
	"sync"

	jsonv1 "github.com/go-json-experiment/json/v1"

	"secret-audit/internal/api"
	"secret-audit/internal/util/cache"
)

// Batch is a Sink that holds what it gets, for a reader that must look at objects before it hands them on.
type Batch struct {
	mu      sync.Mutex
	Objects []Object
	Gaps    []api.Gap
	Notes   []string
}

func hold[T any](b *Batch, list *[]T, item T) {
	b.mu.Lock()
	defer b.mu.Unlock()
	*list = append(*list, item)
}

// Object implements Sink.
func (b *Batch) Object(o Object) { hold(b, &b.Objects, o) }

// Gap implements Sink.
func (b *Batch) Gap(gap api.Gap) { hold(b, &b.Gaps, gap) }

// Note implements Sink.
func (b *Batch) Note(text string) { hold(b, &b.Notes, text) }

// Listed implements Sink. Files never say that they hold all of a kind.
func (*Batch) Listed(string, string) {}

// Remarks hands on the gaps and notes alone.
func (b *Batch) Remarks(sink Sink) {
	for _, gap := range b.Gaps {
		sink.Gap(gap)
	}
	for _, note := range b.Notes {
		sink.Note(note)
	}
}

// To hands on everything.
func (b *Batch) To(sink Sink) {
	for _, o := range b.Objects {
		sink.Object(o)
	}
	b.Remarks(sink)
}

// Batches keeps what renders gave, since the clusters of one repository mostly deploy the same. The zero value is empty.
type Batches struct{ known cache.Map[string, *Batch] }

// Once gives what render gives, and calls it only for a new key. The key is plain data that holds all that decides the render.
func (b *Batches) Once(key any, render func(Sink)) *Batch {
	text, _ := jsonv1.Marshal(key) // It may hold Kustomize's types, whose tags are written for this encoder.
	return b.known.Of(string(text), func() *Batch {
		batch := &Batch{}
		render(batch)
		return batch
	})
}
