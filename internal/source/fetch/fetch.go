// Package fetch gives remote charts, from a cache or from an index or an OCI registry. It is the only code that downloads.
//
// Addresses come from the repository, which a stranger may have changed. So a gate's head asks only the hosts that its
// base names (sides.go), and no host can send a request on into a private network (network.go).
package fetch

import (
	"context"
	"net/http"
	"slices"
	"sync"
	"time"

	"secret-audit/internal/redact"
)

const (
	// The largest public charts are about 1 MiB packed, and the largest indexes about 30 MiB.
	largestArchive = 32 << 20
	largestIndex   = 64 << 20
	// longestFetch bounds all the requests for one chart.
	longestFetch = 2 * time.Minute
)

// Options are the choices of one run.
type Options struct {
	// Online allows downloads. Without it, only caches are read.
	Online bool
	// Cache is the folder that keeps charts. None are kept where it is empty.
	Cache string
	// Guarded is set in a gate, where only Hosts and the hosts that the base names are asked.
	Guarded bool
	// Hosts are those that the settings allow, each with its port unless that is the scheme's own.
	Hosts []string
	// Say, when set, takes lines of progress.
	Say func(line string)
	// Home has the user's logins and Helm's caches.
	Home    Home
	Network Network
}

// store is what the sides of a run share. It answers each question once, so that both get the same version of a range.
type store struct {
	Options
	cache cache
	// direct reaches the hosts that were named, and public those that they send on to.
	direct, public http.RoundTripper

	mu      sync.Mutex
	answers map[question]answer
	indexes map[string]indexAnswer
	// silent holds the hosts that gave no answer, so that each costs one time-out.
	silent map[string]bool
	// named holds the hosts that the base names.
	named map[string]bool
}

type question struct {
	Chart
	mayAsk bool
}

type answer struct {
	archive *Archive
	failure *Failure
}

// Fetcher gives charts to one side of a run. A nil one has none.
type Fetcher struct {
	*store
	// base is nil where nothing is compared.
	base   *baseRecord
	isBase bool
}

// New makes the fetcher of a run.
func New(options Options) *Fetcher {
	s := &store{
		Options: options,
		cache:   cache(options.Cache),
		answers: map[question]answer{},
		indexes: map[string]indexAnswer{},
		silent:  map[string]bool{},
		named:   map[string]bool{},
	}
	s.direct, s.public = options.Network.transports()
	return &Fetcher{store: s}
}

// Get gives a chart, or says why it cannot. deployer names what deploys it, in the same way on both sides of a gate.
func (f *Fetcher) Get(ctx context.Context, deployer string, chart Chart) (*Archive, *Failure) {
	if f == nil {
		return nil, NotFetched
	}
	if f.Online {
		f.awaitBase(ctx)
	}
	got := f.answer(ctx, chart)
	return f.compared(ctx, deployment{deployer, chart}, got)
}

func (f *Fetcher) answer(ctx context.Context, chart Chart) answer {
	at, failure := chart.address()
	if failure != nil {
		return answer{failure: failure}
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	host := hostOf(at)
	if f.isBase {
		f.named[host] = true
	}
	q := question{Chart: chart, mayAsk: f.Online && (!f.Guarded || f.named[host] || f.allows(host))}
	got, known := f.answers[q]
	if !known {
		got.archive, got.failure = f.find(ctx, q, &request{store: f.store, Chart: chart, at: at})
		f.answers[q] = got
	}
	return got
}

func (s *store) allows(host string) bool { return slices.Contains(s.Hosts, host) }

func (s *store) find(ctx context.Context, q question, r *request) (*Archive, *Failure) {
	if r.pinned() || !q.mayAsk {
		if packed := r.kept(); packed != nil {
			return &Archive{packed: packed, MayBeStale: !r.pinned()}, nil
		}
	}
	host := hostOf(r.at)
	switch {
	case !s.Online:
		return nil, NotFetched
	case !q.mayAsk:
		return nil, &Failure{Why: "its chart is on " + host + ", a host that the base does not name", Hint: "add the host to fetch.hosts in the settings"}
	case s.silent[host]:
		return nil, describe(host, errSilent)
	}
	s.say("Fetching the chart " + redact.Path(r.title()) + " from " + host)
	ctx, cancel := context.WithTimeout(ctx, longestFetch)
	defer cancel()
	download := r.fromIndex
	if r.isOCI() {
		download = r.fromRegistry
	}
	packed, err := download(ctx)
	archive := &Archive{packed: packed}
	if err == nil {
		_, err = archive.unpack()
	}
	if err != nil {
		return nil, describe(host, err)
	}
	if s.cache.keep(r.key(), packed) != nil {
		s.say("The chart could not be written to the cache.")
	}
	return archive, nil
}

func (s *store) say(line string) {
	if s.Say != nil {
		s.Say(line)
	}
}
