package command

import (
	"fmt"
	"io"
	"sync"
	"time"
)

// Progress keeps one line of standard error up to date where that is a terminal. It implements load.Progress.
// A write that fails is ignored, since progress is not worth failing for.
type Progress struct {
	out        io.Writer
	isTerminal bool

	mu      sync.Mutex
	objects int
	shown   time.Time
}

const clearLine = "\r\x1b[K"

func newProgress(w io.Writer, terminal string) *Progress {
	_, isTerminal := terminalWidth(w)
	return &Progress{out: w, isTerminal: isTerminal && terminal != "dumb"}
}

// Show replaces the line, at most ten times a second.
func (p *Progress) Show(format string, args ...any) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.isTerminal && time.Since(p.shown) > 100*time.Millisecond {
		p.shown = time.Now()
		_, _ = fmt.Fprintf(p.out, clearLine+format, args...)
	}
}

// Clear takes the line away.
func (p *Progress) Clear() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.shown.IsZero() {
		p.shown = time.Time{}
		_, _ = io.WriteString(p.out, clearLine)
	}
}

// Say prints a line that stays, on a terminal or not.
func (p *Progress) Say(line string) {
	p.Clear()
	_, _ = fmt.Fprintln(p.out, line)
}

// Objects counts the objects that have been listed.
func (p *Progress) Objects(more int) {
	p.mu.Lock()
	p.objects += more
	total := p.objects
	p.mu.Unlock()
	p.Show("Reading the cluster: %d objects", total)
}

// LogBytes shows how much of the audit logs has been read. The total of a pipe is unknown.
func (p *Progress) LogBytes(done, total int64) {
	if done > total {
		p.Show("Reading the audit log: %d MB", done/1e6)
	} else {
		p.Show("Reading the audit log: %d of %d MB", done/1e6, total/1e6)
	}
}
