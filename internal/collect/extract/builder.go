// Package extract takes from each object what the inventory keeps of it, which is never a value.
package extract

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/collect/decode"
	"secret-audit/internal/model/addons"
	"secret-audit/internal/model/iam"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/source"
	"secret-audit/internal/util/cache"
)

// Builder collects an Inventory. It is safe for concurrent use, and the order of objects changes nothing.
type Builder struct {
	// OwnerAnnotation is the key that names a Namespace's owner, where the settings give one.
	OwnerAnnotation string

	mu          sync.Mutex
	inv         inventory.Inventory
	readers     *addonReaders
	groups      map[string]bool
	specs       specs
	recentSpecs cache.Results[observedSpec, *inventory.Spec]
	// The piles stand for the sections of inv that grow large.
	accounts            pile[inventory.Account]
	roles               pile[inventory.Role]
	bindings            pile[inventory.Binding]
	secrets, configMaps pile[inventory.DataObject]
	workloads           pile[inventory.Workload]
	// podSets points at the item of workloads that stands for the pods with one owner and one spec.
	podSets map[podSet]*inventory.Workload
	// guessed holds what may be Secrets' names and may be their values. It never leaves the builder unless it is a name.
	guessed  []inventory.Link
	samples  map[kinds.Type]*sample
	mentions *mentions
}

type podSet struct {
	owner    ident.Object
	spec     *inventory.Spec
	finished bool
}

// NewBuilder starts an empty inventory, which keeps what the built-in add-ons and a user's own ask for.
func NewBuilder(own ...*addons.Addon) *Builder {
	return &Builder{
		readers:  newAddonReaders(own),
		groups:   map[string]bool{},
		specs:    specs{},
		podSets:  map[podSet]*inventory.Workload{},
		samples:  map[kinds.Type]*sample{},
		mentions: newMentions(),
	}
}

// Listed records that a kind was read in full.
func (b *Builder) Listed(kind, namespace string) {
	keep(b, &b.inv.Listings, inventory.Listing{Kind: kind, Namespace: namespace})
}

// Omitted records that a kind which may name Secrets was not read.
func (b *Builder) Omitted(t kinds.Type) {
	keep(b, &b.inv.Unlisted, inventory.Unlisted{Group: t.Group, Kind: t.Kind})
}

// Server records the API server's version, and the one that it emulates if any.
func (b *Builder) Server(version, emulated string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.inv.Version = version
	b.inv.EmulatedVersion = emulated
}

// Served records a custom kind that the cluster has, whether or not it has objects.
func (b *Builder) Served(kind inventory.Resource) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.groups[kind.Group] = true
	b.inv.Resources = append(b.inv.Resources, kind)
}

func keep[T any](b *Builder, list *[]T, items ...T) {
	if len(items) == 0 {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	*list = append(*list, items...)
}

func keepInPile[T any](b *Builder, p *pile[T], item T) {
	b.mu.Lock()
	defer b.mu.Unlock()
	p.add(item)
}

// Add keeps what the audit needs of an object.
func (b *Builder) Add(o *decode.Object) {
	isRecord := o.Row.Record
	// Records come and go by the minute, and would make two runs on one cluster differ.
	if !isRecord || o.Source.Origin.Via == source.File {
		b.count(o)
	}
	if isRecord {
		return
	}
	if o.Definition != nil {
		// It needs no location, for which its large file would be parsed again.
		b.Served(definedKind(o.Definition))
		return
	}
	e := inventory.Entry{ID: o.ID, Location: o.Locate(), Observed: o.Observed()}
	references := referencesOf(o, e)
	keep(b, &b.inv.Links, references.sure...)
	keep(b, &b.guessed, references.guessed...)
	if !o.Type.Builtin() {
		b.addCustom(o, references.root)
	}
	keep(b, &b.inv.Readings, b.readers.read(o, e)...)
	switch {
	case o.Pod != nil:
		b.addWorkload(workloadOf(o, e, b.sharedSpec(o)))
	case o.Role != nil:
		keepInPile(b, &b.roles, roleOf(o, e))
	case o.Binding != nil:
		keepInPile(b, &b.bindings, bindingOf(o, e))
	case o.Account != nil:
		keepInPile(b, &b.accounts, accountOf(o, e))
	case o.Type.Core(kinds.Secret):
		keepInPile(b, &b.secrets, dataObjectOf(o, e, b.readers.byMark))
	case o.Type.Core(kinds.ConfigMap):
		keepInPile(b, &b.configMaps, dataObjectOf(o, e, b.readers.byMark))
	case o.Type.Core(kinds.Namespace):
		keep(b, &b.inv.Namespaces, namespaceOf(o, e, b.OwnerAnnotation))
		if id, ok := clusterIDOf(o, e); ok {
			keep(b, &b.inv.ClusterIDs, id)
		}
	case o.Type.Core(kinds.Node):
		keep(b, &b.inv.Nodes, nodeOf(o, e))
	case o.Row.Body == kinds.PolicyBody:
		keep(b, &b.inv.Policies, policyOf(o, e))
	case o.Row.Body == kinds.PolicyBindingBody:
		keep(b, &b.inv.PolicyBindings, policyBindingOf(o, e))
	case o.Group != nil:
		keep(b, &b.inv.Groups, inventory.Group{Entry: e, Users: o.Group.Users})
	case o.Storage != nil:
		b.addStorage(o, e, references.sure)
	}
}

// AddLogins keeps the IAM principals of aws-auth, and gives a gap for each that cannot be read.
func (b *Builder) AddLogins(o *decode.Object) []api.Gap {
	if o.ID != inventory.AWSAuth || o.Data == nil {
		return nil
	}
	logins, gaps := iam.AWSAuth(o.Data.Data, inventory.Entry{ID: o.ID, Observed: o.Observed()}, func(key string, line int) ident.Location {
		return o.Source.Origin.Locate([]string{"data", key}, line)
	})
	keep(b, &b.inv.Logins, logins...)
	return gaps
}

func nodeOf(o *decode.Object, e inventory.Entry) inventory.Node {
	_, controlPlane := o.Meta.Labels["node-role.kubernetes.io/control-plane"]
	_, master := o.Meta.Labels["node-role.kubernetes.io/master"]
	return inventory.Node{Entry: e, ControlPlane: controlPlane || master}
}

// confirmed is the guesses that name a Secret of the input.
func confirmed(guessed []inventory.Link, secrets []inventory.DataObject) []inventory.Link {
	if len(guessed) == 0 {
		return nil
	}
	exists := map[ident.Scope]bool{}
	for i := range secrets {
		scope := secrets[i].Scope()
		exists[scope] = true
		exists[ident.Scope{Namespace: ident.Any, Name: scope.Name}] = true
	}
	links := slices.DeleteFunc(guessed, func(link inventory.Link) bool { return !exists[link.Secret] })
	slices.SortFunc(links, func(a, b inventory.Link) int { return a.Secret.Compare(b.Secret) })
	return links
}

var platformLabels = map[string]string{
	"eks.amazonaws.com/nodegroup":    "EKS",
	"eks.amazonaws.com/compute-type": "EKS",
	"cloud.google.com/gke-nodepool":  "GKE",
	"kubernetes.azure.com/cluster":   "AKS",
}

func (b *Builder) count(o *decode.Object) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.inv.Objects++
	b.groups[o.Type.Group] = true
	if o.ID == inventory.AWSAuth {
		b.inv.Platform = max(b.inv.Platform, "EKS")
	}
	if o.Type.Core(kinds.Node) {
		for label := range o.Meta.Labels {
			b.inv.Platform = max(b.inv.Platform, platformLabels[label])
		}
	}
}

// sharedSpec gives one Spec for all that are equal, and makes none for a pod's replicas.
func (b *Builder) sharedSpec(o *decode.Object) *inventory.Spec {
	share := func() *inventory.Spec {
		spec := specOf(o)
		b.mu.Lock()
		defer b.mu.Unlock()
		return b.specs.shared(spec)
	}
	if !o.Observed() || o.Pod.Spec.Digest == 0 || o.Pod.Initializing() {
		return share()
	}
	return b.recentSpecs.Of(observedSpec{o.Pod.Spec.Digest, o.ID.Namespace, isAdmitted(o)}, share)
}

// addWorkload keeps one Workload for all the pods of an owner that have the same spec.
func (b *Builder) addWorkload(w inventory.Workload) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(w.Pods) == 0 || w.Owner == (ident.Object{}) {
		b.workloads.add(w)
		return
	}
	key := podSet{owner: w.Owner, spec: w.Spec, finished: w.Finished}
	set := b.podSets[key]
	if set == nil {
		b.podSets[key] = b.workloads.add(w)
		return
	}
	pods := append(set.Pods, w.Pods...) //nolint:gocritic // Stored below, in whichever of the two comes first.
	if w.Compare(set.Entry) < 0 {
		*set = w
	}
	set.Pods = pods
}

// Finish returns the sorted inventory. More objects may be added afterwards, and Finish be called again.
func (b *Builder) Finish() *inventory.Inventory {
	inv := b.inv
	var copying sync.WaitGroup
	copying.Go(func() { inv.Workloads = withSortedPods(b.workloads.all()) })
	inv.Accounts = b.accounts.all()
	inv.Roles = b.roles.all()
	inv.Bindings = b.bindings.all()
	inv.Secrets = b.secrets.all()
	inv.ConfigMaps = b.configMaps.all()
	copying.Wait()
	inv.APIGroups = slices.Sorted(maps.Keys(b.groups))
	switch {
	case strings.Contains(inv.Version, "-eks-"):
		inv.Platform = "EKS"
	case strings.Contains(inv.Version, "-gke."):
		inv.Platform = "GKE"
	}
	slices.SortStableFunc(inv.Readings, func(a, b inventory.AddonFields) int { return a.Compare(b.Entry) })
	inv.Readings = b.readers.withoutOddKeys(inv.Readings)
	b.readers.argoClusters.markLocalNames(inv.Readings)
	own := b.readers.ownSecrets(&inv)
	slices.SortFunc(own, func(a, b inventory.Link) int { return a.Secret.Compare(b.Secret) })
	inv.Links = slices.Concat(inv.Links, confirmed(slices.Clone(b.guessed), inv.Secrets), own)
	inv.Sampled = b.sampledKinds()
	for i := range inv.Secrets {
		inv.Secrets[i].Mentioned = b.mentions.cover(&inv.Secrets[i])
	}
	inv.Logins = iam.WithoutOddNames(&inv)
	inv.BindCloud()
	inv.Sort()
	return &inv
}

func withSortedPods(workloads []inventory.Workload) []inventory.Workload {
	for i := range workloads {
		w := &workloads[i]
		w.Pods = slices.Clone(w.Pods) // The copy leaves out the room that appending left over.
		slices.SortFunc(w.Pods, func(a, b inventory.Pod) int { return cmp.Compare(a.Name, b.Name) })
	}
	return workloads
}
