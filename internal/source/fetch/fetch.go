package fetch

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	gitcache "github.com/go-git/go-git/v5/plumbing/cache"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/source"
	"secret-audit/internal/source/repo"
	"secret-audit/internal/util/cache"
	"secret-audit/internal/util/redact"
)

const (
	// The largest public charts are about 1 MiB packed, and the largest indexes about 30 MiB.
	largestArchive = 32 << 20
	largestIndex   = 64 << 20
	// largestPack bounds one commit of a git repository, and so whatever the cache holds.
	largestPack = 128 << 20
	// longestFetch bounds all the requests for one download.
	longestFetch = 2 * time.Minute
)

// Options are the choices of one run.
type Options struct {
	// Online allows downloads. Without it, only caches are read.
	Online bool
	// Cache is the folder that keeps downloads. None are kept where it is empty.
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
	cache cacheFolder
	// unpacked holds the git objects that were read last.
	unpacked gitcache.Object
	// direct reaches the hosts that were named, and public those that they send on to.
	direct, public http.RoundTripper

	mu      sync.Mutex
	answers map[question]answer
	indexes cache.Map[string, indexAnswer]
	// silent holds the hosts that gave no answer, so that each costs one time-out.
	silent map[route]bool
	// named holds the hosts that the repository names, which in a gate is its base. relayed holds those that its downloads name.
	named, relayed map[string]bool
}

// Item names something remote: a Chart, a Git commit or a file. Each type of it is comparable.
type Item interface {
	address() (*url.URL, *Failure)
	// noun is what messages call it.
	noun() string
	// pinned reports whether it names one release, so that a kept copy is as good as a new one.
	pinned() bool
	search(*call) search
}

// search finds the bytes of one item.
type search interface {
	// title is its name in a line of progress, and key its name in the cache.
	title() string
	key() string
	// kept finds it with no network, or is nil.
	kept() []byte
	download(context.Context) ([]byte, error)
	open(packed []byte) (*Archive, error)
}

type question struct {
	Item
	mayAsk, publicOnly bool
}

type answer struct {
	archive *Archive
	failure *Failure
}

// Fetcher gives downloads to one side of a run. A nil one has none.
type Fetcher struct {
	*store
	// base is nil where nothing is compared.
	base       *baseRecord
	isBase     bool
	secondhand bool
}

// New makes the fetcher of a run.
func New(options Options) *Fetcher {
	s := &store{
		Options:  options,
		cache:    cacheFolder(options.Cache),
		unpacked: gitcache.NewObjectLRU(unpackedBytes),
		answers:  map[question]answer{},
		silent:   map[route]bool{},
		named:    map[string]bool{},
		relayed:  map[string]bool{},
	}
	s.direct, s.public = options.Network.transports()
	return &Fetcher{store: s}
}

// Secondhand is the fetcher for an address that is written in a download, if it is. Nobody here has reviewed such an
// address, so it is treated as a redirect is.
func (f *Fetcher) Secondhand(is bool) *Fetcher {
	if f == nil || !is {
		return f
	}
	other := *f
	other.secondhand = true
	return &other
}

// Client is what asks for a download: a deployer's object, a kustomization or a chart.
type Client struct {
	// Name is the same on both sides of a gate.
	Name string
	// Sink gets a gap where a cache has answered for a range of versions, a branch or a moving tag.
	Sink source.Sink
}

var staleGap = api.Gap{
	What:      "newer versions of cached downloads",
	Reason:    api.Stale,
	Why:       "a range of versions, a branch or a moving tag was taken from a cache, and its source may have a newer one",
	Hint:      "pass --fetch where the source can be reached, or pin the version",
	Tolerated: true,
}

// Get gives the first of some readings of one address that can be had, or else the failure of the last.
func (f *Fetcher) Get(ctx context.Context, client Client, readings ...Item) (*Archive, *Failure) {
	if f == nil {
		return nil, NotFetched
	}
	if f.Online {
		f.awaitBase(ctx)
	}
	var got answer
	for _, wanted := range readings {
		if got = f.answer(ctx, wanted); got.failure == nil {
			break
		}
	}
	archive, failure := f.compared(ctx, deployment{client.Name, readings[0]}, got)
	if failure == nil && archive.mayBeStale {
		client.Sink.Gap(staleGap)
	}
	return archive, failure
}

// Mounted is a download that has become a folder of a tree.
type Mounted struct {
	*Archive
	Root string
}

// Mount is Get, and adds the download to a tree. What is read from it then points at the line namedAt.
func (f *Fetcher) Mount(ctx context.Context, client Client, tree repo.Tree, namedAt ident.Location, readings ...Item) (Mounted, *Failure) {
	if !tree.HasRoom(namedAt) {
		const why = "downloads name further ones past the limit of 10 levels, or of 5,000 in all"
		return Mounted{}, &Failure{Why: why, Hint: "look for a base or a repository that includes itself"}
	}
	archive, failure := f.Get(ctx, client, readings...)
	if failure != nil {
		return Mounted{}, failure
	}
	root := tree.Mount(repo.Mount{Files: archive.content(), Sum: archive.Sum(), Title: archive.title, NamedAt: namedAt})
	return Mounted{Archive: archive, Root: root}, nil
}

func (f *Fetcher) answer(ctx context.Context, wanted Item) answer {
	at, failure := wanted.address()
	if failure != nil {
		return answer{failure: failure}
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	host := hostOf(at)
	f.name(host)
	trusted := f.named[host] || f.allows(host)
	q := question{Item: wanted, mayAsk: f.Online && (trusted || f.secondhand && f.relayed[host]), publicOnly: !trusted}
	// The base may have come upon a host in a download first. What it got then holds for both sides.
	if earlier := f.answers[question{Item: wanted, mayAsk: true, publicOnly: true}]; q.mayAsk && earlier.archive != nil {
		return earlier
	}
	got, known := f.answers[q]
	if !known {
		got.archive, got.failure = f.find(ctx, q, &call{store: f.store, at: at, publicOnly: q.publicOnly})
		if got.archive != nil {
			got.archive.title = host + "/" + redact.Path(strings.TrimPrefix(path.Join("/", at.Path), "/"))
		}
		f.answers[q] = got
	}
	return got
}

func (s *store) allows(host string) bool { return slices.Contains(s.Hosts, host) }

func (s *store) find(ctx context.Context, q question, c *call) (*Archive, *Failure) {
	r, host := q.search(c), hostOf(c.at)
	// A gate takes no cache's word for what a range, a branch or a moving tag means, or its verdict would depend on earlier runs.
	if q.pinned() || !q.mayAsk && !s.Guarded {
		packed := r.kept()
		if archive, err := r.open(packed); err == nil {
			s.cache.takeOver(archive, packed)
			archive.mayBeStale = !q.pinned()
			return archive, nil
		}
	}
	switch {
	case !s.Online:
		return nil, NotFetched
	case !q.mayAsk:
		return nil, &Failure{Why: "its " + q.noun() + " is on " + host + ", a host that the base does not name", Hint: "add the host to fetch.hosts in the settings"}
	case s.silent[c.route()]:
		return nil, describe(q.Item, host, errSilent)
	}
	s.say("Fetching the " + q.noun() + " " + redact.Path(r.title()) + " from " + host)
	ctx, cancel := context.WithTimeout(ctx, longestFetch)
	defer cancel()
	var archive *Archive
	packed, err := r.download(ctx)
	if err == nil {
		archive, err = r.open(packed)
	}
	if q.publicOnly && errors.Is(err, errNotPublic) {
		err = errRelayed
	}
	if err != nil {
		return nil, describe(q.Item, host, err)
	}
	if s.cache.keep(packed, append(c.otherKeys, r.key())...) != nil {
		s.say("The " + q.noun() + " could not be written to the cache.")
	}
	s.cache.takeOver(archive, packed)
	return archive, nil
}

func (s *store) say(line string) {
	if s.Say != nil {
		s.Say(line)
	}
}
