package sandbox

import (
	"bytes"
	"encoding/gob"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"os"
	"runtime"
	"runtime/debug"
)

// Handler is a Job, whatever its types.
type Handler interface {
	name() string
	handle(files fs.FS, request []byte) ([]byte, error)
}

func (j Job[_, _]) name() string { return j.Name }

func (j Job[Request, _]) handle(files fs.FS, encoded []byte) ([]byte, error) {
	var request Request
	if err := gob.NewDecoder(bytes.NewReader(encoded)).Decode(&request); err != nil {
		return nil, err
	}
	return encode(j.Do(files, request))
}

// offline stands in for the network. Kustomize fetches with a client of its own, past any file system.
type offline struct{}

func (offline) RoundTrip(*http.Request) (*http.Response, error) {
	return nil, errors.New("nothing is fetched")
}

// Serve is the whole life of a child. It takes over the process, and returns its exit code.
func Serve(jobs ...Handler) int {
	to, from := gob.NewEncoder(os.Stdout), gob.NewDecoder(os.Stdin)
	// What a library prints must not mix with the replies. The parent discards standard error.
	os.Stdout = os.Stderr
	http.DefaultTransport = offline{}
	// One thread renders and one collects. With more, the time used would depend on the machine.
	runtime.GOMAXPROCS(2)
	// Both libraries make much garbage and keep little. Near the limit of memory, the collector works harder all the same.
	debug.SetGCPercent(800)
	debug.SetMaxStack(largestStack)

	err := to.Encode(Argument)
	for err == nil {
		err = serveOne(jobs, to, from)
	}
	if errors.Is(err, io.EOF) {
		return 0
	}
	return 1
}

func serveOne(jobs []Handler, to *gob.Encoder, from *gob.Decoder) error {
	var next order
	if err := from.Decode(&next); err != nil {
		return err
	}
	for _, job := range jobs {
		if job.name() != next.Job {
			continue
		}
		files := &remoteFiles{to: to, from: from, known: map[question]*answer{}}
		stop := next.Limits.watch(&files.read)
		reply, err := job.handle(files, next.Request)
		stop()
		if err != nil {
			return err
		}
		return to.Encode(message{Reply: reply})
	}
	return errors.ErrUnsupported
}
