package gitops

import (
	"cmp"
	"crypto/sha256"
	"regexp"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	"k8s.io/apimachinery/pkg/util/sets"

	"secret-audit/internal/source"
	"secret-audit/internal/util/lists"
	"secret-audit/internal/util/redact"
)

// scope is what one entry point deploys to one destination. It may turn out to be a cluster of its own.
type scope struct {
	source.Batch
	queue *Queue
	// entry is the folder of the entry point, and destination names another cluster than the deployer's own.
	entry, destination string
	// syncs tell clusters apart: two entry points that share one must be different clusters.
	// Releases are too weak a sign, and are left out.
	syncs sets.Set[Reference]
	named map[Reference]*Object
	// origins holds, for the digest of each object, the places that it came from.
	origins map[source.Digest][]source.Origin
	// queued holds the digest of each name and spec that has been queued.
	queued sets.Set[source.Digest]
	// aliases are those that its Secrets give.
	aliases []Alias
	// claims holds the deployers that deploy each object.
	claims map[Reference][]*Object
}

func (q *Queue) scope(entry, destination string) *scope {
	i := slices.IndexFunc(q.scopes, func(s *scope) bool { return s.entry == entry && s.destination == destination })
	if i >= 0 {
		return q.scopes[i]
	}
	s := &scope{
		queue:       q,
		entry:       entry,
		destination: destination,
		syncs:       sets.New[Reference](),
		named:       map[Reference]*Object{},
		origins:     map[source.Digest][]source.Origin{},
		queued:      sets.New[source.Digest](),
		claims:      map[Reference][]*Object{},
	}
	q.scopes = append(q.scopes, s)
	return s
}

// digestOf stands for a name and a JSON value, whatever the order of the value's keys.
func digestOf(name string, text []byte) source.Digest {
	value := jsontext.Value(slices.Clone(text))
	if value.Canonicalize(jsontext.AllowDuplicateNames(true)) != nil {
		value = text
	}
	return sha256.Sum256(append([]byte(name+" "), value...))
}

// addOnce is false for an object that the scope already has from the same file. An entry point usually deploys itself.
func (s *scope) addOnce(o source.Object) bool {
	key := digestOf(o.Origin.Namespace, o.JSON)
	inSameFile := func(other source.Origin) bool { return other.Locate(nil, 0).File == o.Origin.Locate(nil, 0).File }
	if slices.ContainsFunc(s.origins[key], inSameFile) {
		return false
	}
	s.origins[key] = append(s.origins[key], o.Origin)
	s.Object(o)
	return true
}

// isOtherCluster reports whether two entry points hold the same sync, which one cluster cannot.
func (s *scope) isOtherCluster(other *scope) bool {
	if s.entry == other.entry {
		return false
	}
	for sync := range s.syncs {
		if other.syncs.Has(sync) {
			return s.hasEntryPoint() && other.hasEntryPoint()
		}
	}
	return false
}

func (s *scope) hasEntryPoint() bool {
	return s.entry != "" && !slices.Contains(s.queue.overlays, s.entry)
}

// Find gives the object that o names, or nil. A reference without a namespace is to o's own. Find looks in o's scope
// first, and then in the others, since a repository with no single entry point spreads a cluster over several.
func (o *Object) Find(wanted Reference) *Object {
	wanted.Namespace = cmp.Or(wanted.Namespace, o.Namespace)
	for _, s := range append([]*scope{o.scope}, o.scope.queue.scopes...) {
		if found := s.named[wanted]; found != nil && !s.isOtherCluster(o.scope) {
			return found
		}
	}
	return nil
}

// FindAll lists, by name, the objects of a kind in the scopes where Find looks. One in o's own scope hides its namesakes.
func (o *Object) FindAll(kind string) []*Object {
	var found []*Object
	for _, s := range o.scope.queue.scopes {
		if s.isOtherCluster(o.scope) {
			continue
		}
		for name, other := range s.named {
			isHidden := s != o.scope && o.scope.named[name] != nil
			if other.Kind == kind && !isHidden {
				found = append(found, other)
			}
		}
	}
	slices.SortStableFunc(found, func(a, b *Object) int { return cmp.Compare(a.String(), b.String()) })
	return found
}

// Deploy takes what o has rendered. destination names another cluster than o's own, or is empty.
func (o *Object) Deploy(destination string, rendered *source.Batch) {
	q := o.scope.queue
	s := q.scope(o.scope.entry, cmp.Or(destination, o.scope.destination))
	for i := range rendered.Objects {
		rendered.Objects[i].Origin.Depth = o.depthBelow()
	}
	rendered.Gaps = lists.Map(rendered.Gaps, o.deepened)
	s.claimAll(rendered, o)
	q.admit(s, rendered)
}

// DeployGenerated takes the objects that o has made from a template of its own. They are copies from a cluster if o is one.
func (o *Object) DeployGenerated(generated *source.Batch) {
	for i := range generated.Objects {
		generated.Objects[i].Origin.Depth = o.Origin.Depth
	}
	for _, child := range o.scope.queue.admit(o.scope, generated) {
		child.copied = o.copied
	}
}

// Deliver hands everything on, to the sink that is given for each cluster.
func (q *Queue) Deliver(sinkOf func(source.Cluster) source.Sink) {
	q.runChecks()
	q.joinAliases()
	for i, s := range q.scopes {
		cluster := source.Cluster{Name: shownDestination(s.destination, i), Apart: s.destination != ""}
		if s.destination == "" && s.entry != "" {
			cluster = source.Cluster{Name: q.Tree.Show(s.entry), Apart: slices.ContainsFunc(q.scopes, s.isOtherCluster)}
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
