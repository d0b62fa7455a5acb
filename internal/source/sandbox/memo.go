package sandbox

import (
	"crypto/sha256"
	"slices"
	"sync"

	"github.com/go-json-experiment/json"

	"secret-audit/internal/source"
	"secret-audit/internal/util/cache"
)

// Memo lets the workers of a gate's two sides do a job once. A job knows nothing but its request and the
// answers about files, so where those are equal, so is its reply. The zero value is ready, and safe for concurrent use.
type Memo struct {
	mu   sync.Mutex
	jobs cache.Map[source.Digest, *outcome]
}

// outcome is what came of a job. Its asked, reply and err may be read once done is closed.
type outcome struct {
	done chan struct{}
	// uses counts the sides that have yet to take the outcome. At 0 the Memo forgets it, since replies are large.
	uses int
	// asked is the job's questions, in their order.
	asked []exchange
	reply []byte
	err   error
}

type exchange struct {
	question question
	answer   source.Digest
}

// claim returns the outcome that another run has begun, or else a new one to fill. isAhead is for RunAhead, which counts as no use.
// It returns nil for a request that JSON would not hold exactly. The key is JSON, since gob writes a map in any order.
func (m *Memo) claim(job string, request any, isAhead bool) (o *outcome, begun bool) {
	const sides = 2
	text, err := json.Marshal([]any{job, request}, json.Deterministic(true))
	if err != nil {
		return nil, false
	}
	key := sha256.Sum256(text)
	m.mu.Lock()
	defer m.mu.Unlock()
	_, begun = m.jobs[key]
	o = m.jobs.Of(key, func() *outcome { return &outcome{done: make(chan struct{}), uses: sides} })
	if !isAhead {
		o.uses--
	}
	if o.uses == 0 {
		delete(m.jobs, key)
	}
	return o, begun
}

func (o *outcome) fill(server *fileServer, run func() ([]byte, error)) {
	defer close(o.done)
	server.log = &o.asked
	o.reply, o.err = run()
}

// once calls run, unless an earlier job with that request got the answers that this server gives. m may be nil.
func (m *Memo) once(job string, request any, server *fileServer, run func() ([]byte, error)) ([]byte, error) {
	if m == nil {
		return run()
	}
	o, begun := m.claim(job, request, false)
	switch {
	case o == nil:
		return run()
	case !begun:
		o.fill(server, run)
		return o.reply, o.err
	}
	<-o.done
	// Whether a job passes a limit depends on more than its inputs.
	if o.err == nil && !slices.ContainsFunc(o.asked, func(e exchange) bool { return server.answer(e.question).digest() != e.answer }) {
		return o.reply, nil
	}
	server.read = nil
	return run()
}
