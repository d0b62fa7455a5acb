package logfile

import "secret-audit/internal/auditlog"

// relay hands events on to another goroutine, in their order, so that decoding and folding each have a processor.
type relay struct {
	batch   []*auditlog.Event
	batches chan []*auditlog.Event
	done    chan struct{}
}

// One event is too little work to wake a goroutine for.
const eventsPerBatch = 256

func startRelay(take func(*auditlog.Event)) *relay {
	const batchesAhead = 4
	r := &relay{batches: make(chan []*auditlog.Event, batchesAhead), done: make(chan struct{})}
	go func() {
		defer close(r.done)
		for batch := range r.batches {
			for _, e := range batch {
				take(e)
			}
		}
	}()
	return r
}

func (r *relay) add(e *auditlog.Event) {
	r.batch = append(r.batch, e)
	if len(r.batch) == eventsPerBatch {
		r.batches <- r.batch
		r.batch = make([]*auditlog.Event, 0, eventsPerBatch)
	}
}

// finish returns when every event has been taken.
func (r *relay) finish() {
	r.batches <- r.batch
	close(r.batches)
	<-r.done
}
