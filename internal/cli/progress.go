package cli

import (
	"fmt"
	"io"
	"sync"
	"time"
)

// progress keeps one line of a terminal up to date, and writes nothing elsewhere.
type progress struct {
	out   io.Writer
	mu    sync.Mutex
	count int
	shown time.Time
}

func newProgress(w io.Writer, terminal string) *progress {
	if _, isTerminal := terminalWidth(w); !isTerminal || terminal == "dumb" {
		w = io.Discard
	}
	return &progress{out: w}
}

func (p *progress) show(line func() string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if text := line(); time.Since(p.shown) > 100*time.Millisecond {
		p.shown = time.Now()
		_, _ = io.WriteString(p.out, "\r\x1b[K"+text) // Progress is not worth failing for.
	}
}

func (p *progress) objects(more int) {
	p.show(func() string {
		p.count += more
		return fmt.Sprintf("Reading the cluster: %d objects", p.count)
	})
}

func (p *progress) clear() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.shown.IsZero() {
		p.shown = time.Time{}
		_, _ = io.WriteString(p.out, "\r\x1b[K")
	}
}
