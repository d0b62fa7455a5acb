package sandbox

import (
	"io/fs"
	"sync"

	"secret-audit/internal/source"
)

// Memo lets the workers of a gate's two sides do a job once. The zero value is ready, and safe for concurrent use.
type Memo struct {
	mu sync.Mutex
	// begun holds each job that one side has come to. The other side takes it out, since replies are large.
	begun map[source.Digest]func() (transcript, error)
}

// once calls run, unless the other side's job with that key got the answers that these files give.
func (m *Memo) once(key source.Digest, files fs.FS, run func() (transcript, error)) (transcript, error) {
	run = sync.OnceValues(run)
	earlier := m.exchange(key, run)
	if earlier == nil {
		return run()
	}
	// Whether a job passes a limit depends on more than its inputs.
	if t, err := earlier(); err == nil && askAgain(files, t.questions).answers == t.answers {
		return t, nil
	}
	return run()
}

// exchange takes out the job with that key or, where there is none, leaves this one and gives nil.
func (m *Memo) exchange(key source.Digest, job func() (transcript, error)) func() (transcript, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if earlier := m.begun[key]; earlier != nil {
		delete(m.begun, key)
		return earlier
	}
	if m.begun == nil {
		m.begun = map[source.Digest]func() (transcript, error){}
	}
	m.begun[key] = job
	return nil
}
