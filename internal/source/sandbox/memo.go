package sandbox

import (
	"crypto/sha256"
	"slices"
	"sync"

	"github.com/go-json-experiment/json"

	"secret-audit/internal/source"
)

// Memo lets the workers of a gate's two sides do a job once. A job knows nothing but its request and the
// answers about files, so where those are equal, so is its reply. The zero value is ready, and safe for concurrent use.
type Memo struct {
	mu   sync.Mutex
	jobs map[source.Digest]*outcome
}

// outcome is what came of a job. Its other fields hold once done is closed.
type outcome struct {
	done chan struct{}
	// asked is the job's questions, in their order.
	asked []exchange
	reply []byte
	err   error
}

type exchange struct {
	question question
	answer   source.Digest
}

// claim returns the outcome that another run has begun, or else a new one to fill.
// An outcome serves one other run, and is then forgotten, since replies are large.
func (m *Memo) claim(key source.Digest) (o *outcome, begun bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if o, begun = m.jobs[key]; begun {
		delete(m.jobs, key)
		return o, true
	}
	if m.jobs == nil {
		m.jobs = map[source.Digest]*outcome{}
	}
	m.jobs[key] = &outcome{done: make(chan struct{})}
	return m.jobs[key], false
}

// once calls run, unless an earlier job with that request got the answers that this server gives. m may be nil.
func (m *Memo) once(job string, request any, server *fileServer, run func() ([]byte, error)) ([]byte, error) {
	if m == nil {
		return run()
	}
	// The key is JSON, since gob writes a map in any order.
	key, err := json.Marshal([]any{job, request}, json.Deterministic(true))
	if err != nil {
		return run() // JSON would not hold the request exactly.
	}
	o, begun := m.claim(sha256.Sum256(key))
	if !begun {
		defer close(o.done)
		server.log = &o.asked
		o.reply, o.err = run()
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
