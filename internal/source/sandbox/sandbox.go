package sandbox

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"sync"
)

// Argument starts the program as a child. It looks like a flag so that a test binary which does not
// call Serve fails at once, and does not run its tests again.
const Argument = "--render-worker"

// Job is a kind of work, with its request and its reply. Both must suit encoding/gob.
type Job[Request, Reply any] struct {
	Name string
	Do   func(files fs.FS, request Request) Reply
}

// Worker is one child, which starts with the first job. It takes one job at a time. Close it when done.
type Worker struct {
	// Limits has its defaults where it is zero.
	Limits Limits
	// Memo, when set, is shared with the worker of the other side. Store is used only beside it.
	Memo  *Memo
	Store Store

	mu    sync.Mutex
	child *child
}

type child struct {
	cmd *exec.Cmd
	in  io.Closer
	to  *gob.Encoder
	// from reads what the child writes.
	from *gob.Decoder
}

// order starts a job.
type order struct {
	Job     string
	Request []byte
	Limits  Limits
}

// message is what a child says: a question about a file, or else its reply.
type message struct {
	Question *question
	Reply    []byte
}

// Run does a job in the child. It also lists the files that the job read, even where it fails.
// No error of it quotes the input.
func (j Job[Request, Reply]) Run(ctx context.Context, w *Worker, files fs.FS, request Request) (reply Reply, read []string, err error) {
	t, err := w.once(ctx, j.Name, request, files)
	if err == nil {
		err = gob.NewDecoder(bytes.NewReader(t.reply)).Decode(&reply)
	}
	return reply, t.read, err
}

// once does a job, unless an earlier run or the other side has done the same.
func (w *Worker) once(ctx context.Context, name string, request any, files fs.FS) (transcript, error) {
	run := func() (transcript, error) { return w.run(ctx, name, request, files) }
	if w.Memo == nil {
		return run()
	}
	key, isExact := keyOf(name, request)
	if !isExact {
		return run()
	}
	return w.Store.once(ctx, key, files, func() (transcript, error) { return w.Memo.once(key, files, run) })
}

func encode(value any) ([]byte, error) {
	var out bytes.Buffer
	err := gob.NewEncoder(&out).Encode(value)
	return out.Bytes(), err
}

func (w *Worker) run(ctx context.Context, name string, request any, files fs.FS) (transcript, error) {
	encoded, err := encode(request)
	if err != nil {
		return transcript{}, err
	}
	job := order{Job: name, Request: encoded, Limits: w.Limits.orDefaults()}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.child == nil {
		started, err := start(ctx)
		if err != nil {
			return transcript{}, fmt.Errorf("the process that renders cannot be started: %w", err)
		}
		w.child = started
	}
	stop := job.Limits.watchFromOutside(w.child.cmd.Process)
	t, err := w.child.converse(job, files)
	killed := stop()
	switch {
	case killed:
		w.end()
		return t, job.Limits.explain(exitMemory)
	case err != nil:
		return t, job.Limits.explain(w.end())
	}
	return t, nil
}

func start(ctx context.Context) (*child, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, program, Argument)
	// Without a PATH, Kustomize finds no git to clone with.
	cmd.Env = []string{"PATH="}
	in, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	c := &child{cmd: cmd, in: in, to: gob.NewEncoder(in), from: gob.NewDecoder(out)}
	var greeting string
	if c.from.Decode(&greeting) != nil || greeting != Argument {
		c.stop()
		return nil, errors.New("the program does not take " + Argument)
	}
	return c, nil
}

func (c *child) converse(job order, files fs.FS) (t transcript, err error) {
	err = c.to.Encode(job)
	for err == nil {
		var said message
		err = c.from.Decode(&said)
		if err != nil || said.Question == nil {
			t.reply = said.Reply
			break
		}
		err = c.to.Encode(t.ask(files, *said.Question))
	}
	return t, err
}

// stop gives the exit code of a child that has closed its pipes, and ends one that has not.
func (c *child) stop() int {
	_ = c.in.Close()         // The child may be gone.
	_ = c.cmd.Process.Kill() // Likewise.
	_ = c.cmd.Wait()         // Only the code is of use.
	return c.cmd.ProcessState.ExitCode()
}

func (w *Worker) end() int {
	code := w.child.stop()
	w.child = nil
	return code
}

// Close ends the child, if there is one.
func (w *Worker) Close() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.child != nil {
		w.end()
	}
}
