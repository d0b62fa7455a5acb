// Package gitops follows Flux and Argo CD objects to what they would deploy, as a work queue over the renderers.
//
//	files ─▶ objects ─▶ Kustomization, Application ─▶ more objects ─▶ … ─▶ HelmRelease ─▶ chart
//
// All is held until the queue is empty, since a release may come before the source or the values that it names.
package gitops

import (
	"cmp"
	"context"
	"crypto/sha256"
	"regexp"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/source"
	"secret-audit/internal/source/fetch"
	"secret-audit/internal/source/helm"
	"secret-audit/internal/source/kustomize"
	"secret-audit/internal/source/repo"
	"secret-audit/internal/source/sandbox"
	"secret-audit/internal/util/redact"
)

// Renderer renders a part of the repository for a deployer, and remembers that it is deployed.
type Renderer interface {
	Chart(ctx context.Context, dir string, release helm.Release, sink source.Sink)
	Kustomization(ctx context.Context, dir string, changes kustomize.Changes, sink source.Sink)
	Patched(ctx context.Context, objects []source.Object, changes kustomize.Changes, sink source.Sink) bool
	Files(ctx context.Context, names []string, sink source.Sink)
}

// Queue holds what has been read of one repository, and the deployers among it that are yet to be followed.
type Queue struct {
	Tree     repo.Tree
	Renderer Renderer
	Worker   *sandbox.Worker
	// Roots are the folders of the tree that may be the repository's root, and Remotes gives its addresses.
	Roots   []string
	Remotes func() []string
	// Release has the namespace and the Kubernetes version to assume.
	Release helm.Release
	Fetcher *fetch.Fetcher
	// Authored is set in a gate, where no file is a dump.
	Authored bool

	scopes   []*scope
	waiting  []*object
	followed int
	// renders holds what fetched charts gave.
	renders map[string]*source.Batch
}

// scope is what one entry point deploys to one destination. It may turn out to be a cluster of its own.
type scope struct {
	source.Batch
	// entry is the folder of the entry point, and destination names another cluster than the deployer's own.
	entry, destination string
	// syncs are its deployers. It is false for a release, which says less of whose cluster this is.
	syncs map[reference]bool
	named map[reference]*object
	seen  map[[sha256.Size]byte][]source.Origin
	done  map[[sha256.Size]byte]bool
}

func (q *Queue) scope(entry, destination string) *scope {
	i := slices.IndexFunc(q.scopes, func(s *scope) bool { return s.entry == entry && s.destination == destination })
	if i >= 0 {
		return q.scopes[i]
	}
	s := &scope{
		entry: entry, destination: destination, syncs: map[reference]bool{}, named: map[reference]*object{},
		seen: map[[sha256.Size]byte][]source.Origin{}, done: map[[sha256.Size]byte]bool{},
	}
	q.scopes = append(q.scopes, s)
	return s
}

// Add takes what was read of an entry point or, where that is empty, of files that nothing deploys. It follows the
// deployers among them as far as it can without the rest.
func (q *Queue) Add(ctx context.Context, entry string, read *source.Batch) {
	deployers := q.admit(q.scope(entry, ""), read)
	isCopied := func(o *object) bool { return o.copied }
	if !q.Authored && slices.ContainsFunc(deployers, isCopied) && holdsDump(read.Objects) {
		q.waiting = slices.DeleteFunc(q.waiting, func(o *object) bool { return o.copied && slices.Contains(deployers, o) })
	}
	q.Drain(ctx, ready)
}

// Extent says which deployers to follow.
type Extent uint8

// The extents. Beyond those that are ready, deployers are followed with whatever is known by then.
const (
	ready Extent = iota
	ExceptReleases
	All
)

// admit keeps a batch, and queues and returns its deployers.
func (q *Queue) admit(s *scope, read *source.Batch) (deployers []*object) {
	read.Remarks(s)
	var found []*object
	for _, raw := range read.Objects {
		if !s.first(raw) {
			continue
		}
		s.Object(raw)
		if o := parse(raw, s); o != nil {
			found = append(found, o)
		}
	}
	// Files are read side by side, in no order.
	slices.SortFunc(found, func(a, b *object) int {
		return cmp.Or(cmp.Compare(a.String(), b.String()), slices.Compare(a.JSON, b.JSON))
	})
	for _, o := range found {
		s.named[o.reference] = o
		q.nameHost(o)
		key := sha256.Sum256(append([]byte(o.String()), canonical(o.Spec)...))
		if o.follower() != nil && !s.done[key] {
			s.done[key] = true
			s.syncs[o.reference] = o.Kind != helmRelease
			deployers = append(deployers, o)
		}
	}
	q.waiting = append(q.waiting, deployers...)
	return deployers
}

func canonical(text []byte) []byte {
	value := jsontext.Value(slices.Clone(text))
	if value.Canonicalize(jsontext.AllowDuplicateNames(true)) != nil {
		return text
	}
	return value
}

// first is false for an object that the scope already has from the same place. An entry point usually deploys itself.
func (s *scope) first(o source.Object) bool {
	key := sha256.Sum256(append([]byte(o.Origin.Namespace+" "), canonical(o.JSON)...))
	again := slices.ContainsFunc(s.seen[key], func(other source.Origin) bool { return other.Locate(nil, 0).File == o.Origin.Locate(nil, 0).File })
	if !again {
		s.seen[key] = append(s.seen[key], o.Origin)
	}
	return !again
}

// A chart can make Applications without end.
const mostFollowed = 20000

// Drain follows deployers. It takes first those that have all they name, since what those deploy may be what the others wait for.
func (q *Queue) Drain(ctx context.Context, extent Extent) {
	for len(q.waiting) > 0 && ctx.Err() == nil {
		round := q.waiting
		q.waiting = nil
		var later []*object
		for _, o := range round {
			if o.Kind != helmRelease && q.hasVariables(o) {
				q.follow(ctx, o)
			} else {
				later = append(later, o)
			}
		}
		if len(later) == len(round) {
			next := slices.IndexFunc(later, func(o *object) bool { return o.Kind != helmRelease })
			if extent == ready || next < 0 && extent != All {
				q.waiting = later
				return
			}
			next = max(next, 0)
			q.follow(ctx, later[next])
			later = slices.Delete(later, next, next+1)
		}
		q.waiting = slices.Concat(later, q.waiting)
	}
}

func (q *Queue) follow(ctx context.Context, o *object) {
	q.followed++
	if q.followed > mostFollowed {
		o.gap("deployers pass the limit of 20,000", "look for one that deploys itself under ever new names", o.inputs())
		return
	}
	o.follower()(q, ctx, o)
}

// find looks in an object's own scope first. Repositories with no single entry point spread a cluster over several.
func (q *Queue) find(from *object, wanted reference) *object {
	for _, s := range append([]*scope{from.scope}, q.scopes...) {
		if o := s.named[wanted]; o != nil && !s.rivals(from.scope) {
			return o
		}
	}
	return nil
}

// rivals reports whether two entry points hold the same deployer, which one cluster cannot.
func (s *scope) rivals(t *scope) bool {
	if s.entry == t.entry || s.entry == "" || t.entry == "" {
		return false
	}
	for deployer, isSync := range s.syncs {
		if isSync && t.syncs[deployer] {
			return true
		}
	}
	return false
}

// Deliver hands everything on, to the sink that is given for each cluster.
func (q *Queue) Deliver(sinkOf func(source.Cluster) source.Sink) {
	for i, s := range q.scopes {
		cluster := source.Cluster{Name: shownDestination(s.destination, i), Apart: s.destination != ""}
		if s.destination == "" && s.entry != "" {
			cluster = source.Cluster{Name: q.Tree.Show(s.entry), Apart: slices.ContainsFunc(q.scopes, s.rivals)}
		}
		if len(s.Objects)+len(s.Gaps)+len(s.Notes) > 0 {
			s.To(sinkOf(cluster))
		}
	}
}

var hostOrName = regexp.MustCompile(`^[a-z0-9. -]*$`)

func shownDestination(destination string, index int) string {
	if hostOrName.MatchString(destination) {
		return destination
	}
	return redact.Name(destination, "destination "+redact.Position(index))
}

func (o *object) gap(why, hint string, in *source.Inputs) {
	o.scope.Gap(api.Gap{What: o.String(), Reason: api.Unrendered, Why: why, Hint: hint, Location: o.at(), Inputs: in.Digests()})
}

func (o *object) at(path ...string) ident.Location { return o.Origin.Locate(path, 0) }
