package gitops

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"secret-audit/internal/source"
	"secret-audit/internal/source/fetch"
	"secret-audit/internal/source/helm"
	"secret-audit/internal/source/kustomize"
	"secret-audit/internal/source/named"
	"secret-audit/internal/source/repo"
	"secret-audit/internal/source/sandbox"
)

// Renderer renders a part of the repository for a deployer, and remembers that it is deployed.
type Renderer interface {
	Chart(ctx context.Context, dir string, release helm.Release, sink source.Sink)
	Kustomization(ctx context.Context, dir string, changes kustomize.Changes, sink source.Sink)
	Patched(ctx context.Context, objects []source.Object, changes kustomize.Changes, sink source.Sink) bool
	Files(ctx context.Context, names []string, sink source.Sink)
	// Finder finds the files that something which is not rendered names.
	Finder() *named.Finder
}

// Repository is what the objects of a queue are deployed from.
type Repository struct {
	Tree     repo.Tree
	Renderer Renderer
	Worker   *sandbox.Worker
	Fetcher  *fetch.Fetcher
	// Roots are the folders of the tree that may be the repository's root, and Remotes gives its addresses.
	Roots   []string
	Remotes func() []string
	// Defaults has the namespace and the Kubernetes version to assume for a release.
	Defaults helm.Release
	// Clusters are those that a deployer can deploy to. They are nil where the settings do not list them.
	Clusters []KnownCluster
}

// KnownCluster is a cluster as it is registered with a deployer.
type KnownCluster struct {
	Name, Server, Project string
	Labels, Annotations   map[string]string
}

// Queue holds what has been read of one repository, and the objects among it that are yet to be followed.
type Queue struct {
	Repository
	Deployers *Registry
	// Authored is set in a gate, where no file is a dump.
	Authored bool

	scopes []*scope
	// overlays holds the entries that AddOverlay has made.
	overlays      []string
	waiting       []*Object
	followed      int
	fetchedCharts source.Batches
	// checks are those that Finally has been given.
	checks []func()
}

// Add takes what was read of an entry point or, where entry is empty, of files that nothing deploys. It follows the
// objects among them that are ready.
//
// What the objects of a cluster's dump deploy is in the dump already, so they are not followed. A gate never takes files
// for a dump, or a change could hide what it deploys behind a made-up pod.
func (q *Queue) Add(ctx context.Context, entry string, read *source.Batch) {
	queued := q.admit(q.scope(entry, ""), read)
	isCopied := func(o *Object) bool { return o.copied && slices.Contains(queued, o) }
	if !q.Authored && slices.ContainsFunc(queued, isCopied) && slices.ContainsFunc(read.Objects, isMadeByCluster) {
		q.waiting = slices.DeleteFunc(q.waiting, isCopied)
	}
	q.Drain(ctx, onlyReady)
}

// AddOverlay is Add for a kustomization that nothing deploys or includes. Its releases take their values from its own
// objects first. It is no entry point, and so tells no clusters apart.
func (q *Queue) AddOverlay(ctx context.Context, dir string, read *source.Batch) {
	if !slices.ContainsFunc(q.scopes, func(s *scope) bool { return s.entry == dir }) {
		q.overlays = append(q.overlays, dir)
	}
	q.Add(ctx, dir, read)
}

// admit keeps a batch in a scope. It queues and returns the objects that deploy something.
func (q *Queue) admit(s *scope, read *source.Batch) (queued []*Object) {
	read.Remarks(s)
	var found []*Object
	for _, raw := range read.Objects {
		if !s.addOnce(raw) {
			continue
		}
		if o := parse(raw, s); o != nil {
			found = append(found, o)
		}
	}
	// Files are read side by side, in no order.
	slices.SortFunc(found, func(a, b *Object) int {
		return cmp.Or(cmp.Compare(a.String(), b.String()), slices.Compare(a.JSON, b.JSON))
	})
	for _, o := range found {
		s.named[o.Reference] = o
		s.noteAliases(o)
		if o.kind.Remote != nil {
			q.fetcherFor(o).Names(o.kind.Remote(o))
		}
		key := digestOf(o.String(), o.Spec)
		if o.kind.Role == Support || s.queued.Has(key) {
			continue
		}
		s.queued.Insert(key)
		if o.kind.Role != Release {
			s.syncs.Insert(o.Reference)
		}
		queued = append(queued, o)
	}
	q.waiting = append(q.waiting, queued...)
	return queued
}

// Extent says which objects to follow.
type Extent uint8

// The extents. An object that is not ready is followed with whatever is known by then.
const (
	onlyReady Extent = iota
	ExceptReleases
	All
)

// Drain follows the objects that wait. Ready ones go first, since what they deploy may be what the others wait for.
func (q *Queue) Drain(ctx context.Context, extent Extent) {
	for len(q.waiting) > 0 && ctx.Err() == nil {
		if q.followReady(ctx) {
			continue
		}
		if extent == onlyReady {
			return
		}
		next := slices.IndexFunc(q.waiting, func(o *Object) bool { return o.kind.Role != Release && o.need() < NeedsSource })
		if next < 0 {
			next = slices.IndexFunc(q.waiting, func(o *Object) bool { return o.kind.Role != Release })
		}
		onlyReleases := next < 0
		if onlyReleases && extent == ExceptReleases {
			return
		}
		next = max(next, 0)
		o := q.waiting[next]
		q.waiting = slices.Delete(q.waiting, next, next+1)
		q.follow(ctx, o)
	}
}

// DrainNaming follows the syncs that wait and seem to name a folder, with whatever is known by now.
func (q *Queue) DrainNaming(ctx context.Context, dir string) {
	isFolder := func(written string) bool { return strings.HasSuffix("/"+dir, "/"+path.Clean(written)) }
	for _, o := range slices.Clone(q.waiting) {
		if o.kind.Role == Sync && slices.ContainsFunc(Paths(o.Spec), isFolder) {
			q.waiting = slices.DeleteFunc(q.waiting, func(other *Object) bool { return other == o })
			q.follow(ctx, o)
		}
	}
	q.Drain(ctx, onlyReady)
}

func (o *Object) need() Need {
	if o.kind.Needs == nil {
		return NeedsNothing
	}
	return o.kind.Needs(o)
}

// followReady goes once through the objects that wait, and reports whether any was ready.
func (q *Queue) followReady(ctx context.Context) bool {
	round := q.waiting
	q.waiting = nil
	var later []*Object
	for _, o := range round {
		isReady := o.kind.Role != Release && o.need() == NeedsNothing
		if isReady {
			q.follow(ctx, o)
		} else {
			later = append(later, o)
		}
	}
	q.waiting = slices.Concat(later, q.waiting)
	return len(later) < len(round)
}

// Finally runs a check once all objects have been followed. The check may make gaps, but deploys nothing.
func (o *Object) Finally(check func()) {
	o.scope.queue.checks = append(o.scope.queue.checks, check)
}

func (q *Queue) runChecks() {
	for _, check := range q.checks {
		check()
	}
	q.checks = nil
}

// MostFollowed bounds the objects that one queue follows, since a chart can make new ones without end.
const MostFollowed = 20000

func (q *Queue) follow(ctx context.Context, o *Object) {
	q.followed++
	if q.followed > MostFollowed {
		o.Gap(&Failure{Why: "deployers pass the limit of 20,000", Hint: "look for one that deploys itself under ever new names"}, o.Inputs())
		return
	}
	o.kind.Render(ctx, o)
}
