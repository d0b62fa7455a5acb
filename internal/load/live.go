package load

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/collect"
	"secret-audit/internal/graph"
	"secret-audit/internal/model"
	"secret-audit/internal/model/addons"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/source/live"
)

// liveSource is a live cluster.
type liveSource struct {
	Client *live.Client
	// Name is the kubeconfig context.
	Name string
	// Skip lists resources that are not to be listed.
	Skip       []string
	ReadValues bool
}

// ListPlan says how much of a cluster an answer needs. Whatever is left out cannot change that answer.
type ListPlan struct {
	// Secrets is what the answer is about.
	Secrets ident.Scope
	// ReadersOnly is set when it lists nothing but the direct and indirect readers of those Secrets.
	ReadersOnly bool
	// Consumers is set when it lists what uses any of those Secrets.
	Consumers bool
	// Try, when set, is the namespace that is listed where the whole cluster may not be.
	Try string
	// Graph holds the options of its graph.
	Graph graph.Options
	// Only, when set, is all that is listed.
	Only []live.Kind
}

// In a cluster of no more namespaces than this, one list of each kind is quicker than many small ones.
const fewNamespaces = 50

// listing is one reading of a cluster.
type listing struct {
	*liveSource
	ListPlan
	collector *collect.Collector
	// content is set when the rules on content run.
	content bool
	// namespace is that of Secrets, or empty for all.
	namespace string
	missed    missed
	// otherSecrets selects the Secrets that have been left out so far, and is empty where there are none.
	otherSecrets string
	// settingsRead holds the namespaces whose ConfigMaps were asked for on an add-on's account.
	settingsRead []string
}

// Read lists the cluster.
func (c *liveSource) Read(ctx context.Context, lists ListPlan, options collect.Options) (*model.Model, error) {
	version, err := c.Client.Version(ctx)
	if err != nil {
		return nil, err
	}
	lists.Graph.Addons = options.Addons
	l := &listing{liveSource: c, ListPlan: lists, collector: collect.Start(ctx, options), content: options.Engine != nil}
	if lists.Secrets.Namespace != "" && lists.Secrets.Namespace != ident.Any {
		l.namespace = lists.Secrets.Namespace
	}
	c.Client.Namespace = cmp.Or(l.namespace, lists.Try, c.Client.Namespace)
	l.collector.Server(version.Git, version.Emulated)
	var awsAuthUnread bool
	if err = l.all(ctx); err == nil {
		awsAuthUnread, err = l.awsAuth(ctx)
	}
	m, failure := l.collector.Finish(ctx)
	if err != nil || failure != nil {
		return nil, errors.Join(err, failure)
	}
	m.Source = c.Name
	if awsAuthUnread {
		l.withoutAWSAuth(m)
	}
	l.missed.addTo(m)
	if l.Only == nil && l.namespace == "" && !m.Inventory.Listed(kinds.Namespace, "") {
		// The lists that failed are gaps. This says how to see more.
		m.Notes = append(m.Notes, "Namespaces could not be listed, so beside the whole cluster only "+l.Client.Namespace+" was tried. Name another with -n.")
	}
	return m, nil
}

// skips reports whether --skip names a resource that the reading wants, and records that as a gap.
func (l *listing) skips(resource string) bool {
	skipped := slices.Contains(l.Skip, resource)
	if skipped {
		l.missed.skipped = append(l.missed.skipped, resource)
	}
	return skipped
}

func (l *listing) read(ctx context.Context, wanted []live.Kind, namespaces ...string) error {
	wanted = slices.DeleteFunc(slices.Clone(wanted), func(k live.Kind) bool { return k.Builtin() && l.skips(k.Resource) })
	failed, err := l.Client.Read(ctx, l.collector, wanted, namespaces...)
	l.missed.failed = append(l.missed.failed, failed...)
	return err
}

func (l *listing) all(ctx context.Context) error {
	if l.Only != nil {
		return l.read(ctx, l.Only)
	}
	focused := false
	if l.ReadersOnly && l.namespace != "" {
		names, _ := l.Client.NamespaceNames(ctx) // Without them it reads everything, which names the gap.
		focused = len(names) > fewNamespaces
	}
	if err := l.read(ctx, l.everywhere(ctx, focused)); err != nil {
		return err
	}
	var err error
	switch {
	case l.namespace == "":
	case l.content:
		err = l.read(ctx, append([]live.Kind{live.ConfigMaps}, live.Records...), l.namespace)
	default:
		err = l.secretsThatMatter(ctx)
	}
	if err != nil {
		return err
	}
	if focused {
		return l.followAccounts(ctx)
	}
	return l.addonSettings(ctx)
}

// everywhere is the kinds that are listed in the whole cluster, the longest lists first.
func (l *listing) everywhere(ctx context.Context, focused bool) []live.Kind {
	var wanted []live.Kind
	if !focused {
		wanted = slices.Clone(live.Workloads)
	}
	wanted = append(wanted, live.Identities...)
	// A report counts the Secrets that a subject reaches in other namespaces too.
	switch {
	case l.ReadValues:
		wanted = append(wanted, live.SecretValues)
	case l.content || l.namespace == "":
		wanted = append(wanted, live.Secrets)
	}
	if l.content && l.namespace == "" {
		wanted = append(wanted, live.ConfigMaps)
		wanted = append(wanted, live.Records...)
	}
	// An object can name a Secret of another namespace.
	referrers := l.content || l.Consumers || l.Secrets.IsOne()
	if referrers {
		wanted = append(wanted, live.Referrers...)
	}
	return append(wanted, l.custom(ctx, referrers)...)
}

// custom is the custom kinds that bear on the graph or, with all, every one.
func (l *listing) custom(ctx context.Context, all bool) []live.Kind {
	found, catalogue := l.Client.Discover(ctx), addons.Catalogue(l.Graph.Addons)
	l.missed.groups = found.Failed
	// Where the server has no custom kind, skipping them hides nothing.
	hasOptional := slices.ContainsFunc(found.Kinds, func(k live.Kind) bool { return k.Optional })
	skipped := hasOptional && l.skips(model.CustomResources)
	choices := l.Client.Judge(ctx, found.Kinds)
	return slices.DeleteFunc(found.Kinds, func(k live.Kind) bool {
		l.collector.Served(inventory.Resource{Group: k.Group, Kind: k.Kind, Resource: k.Resource, ClusterScoped: !k.Namespaced, Choices: choices[k.Type]})
		if skipped {
			return k.Optional
		}
		// Where a kind's schema is open, its objects show what its writers choose.
		return !all && choices[k.Type].Has(inventory.Described) && k.Row().Body == "" && !addons.Reads(catalogue, addons.Kind(k.Group+"/"+k.Kind))
	})
}

// secretsThatMatter lists the Secrets of the namespace asked about, and of those in which a route turns on whether
// a name is taken. Elsewhere only tokens can lie on a chain.
func (l *listing) secretsThatMatter(ctx context.Context) error {
	namespaces := append(graph.Build(l.collector.Inventory(), l.Graph).NamesAssumedFree(), l.namespace)
	namespaces = slices.Compact(slices.Sorted(slices.Values(namespaces)))
	if len(namespaces) > fewNamespaces {
		return l.read(ctx, []live.Kind{live.Secrets})
	}
	if err := l.read(ctx, []live.Kind{live.Secrets}, namespaces...); err != nil {
		return err
	}
	elsewhere := ",metadata.namespace!=" + strings.Join(namespaces, ",metadata.namespace!=")
	l.otherSecrets = "type!=" + kinds.AccountTokenType + ",type!=" + kinds.BootstrapTokenType + elsewhere
	return l.read(ctx, []live.Kind{
		live.Secrets.Where("type=" + kinds.AccountTokenType + elsewhere),
		live.Secrets.Where("type=" + kinds.BootstrapTokenType + elsewhere),
	})
}

// followAccounts lists the workloads that may hold the Secrets asked about, and those of each namespace that has
// an account which reaches them. No other workload can lie on a chain to them, conditional ones apart.
func (l *listing) followAccounts(ctx context.Context) error {
	l.collector.Note("Only the workloads that bear on the answer were listed, so the count of conditional entries is an estimate.")
	listed := sets.New[string]()
	more := sets.New(l.holders()...)
	for len(more) > 0 {
		if err := l.read(ctx, live.Workloads, sets.List(more)...); err != nil {
			return err
		}
		if err := l.addonSettings(ctx); err != nil {
			return err
		}
		listed = listed.Union(more)
		more = sets.New(l.homesOfReaders()...).Difference(listed)
	}
	return nil
}

// holders lists the namespaces whose pods may hold a Secret that is asked about, or a token of an identity from elsewhere.
func (l *listing) holders() []string {
	inv := l.collector.Inventory()
	namespaces := []string{l.namespace}
	tokens := map[ident.Scope]bool{}
	for i := range inv.Secrets {
		secret := &inv.Secrets[i]
		if secret.Bootstrap != nil {
			namespaces = append(namespaces, secret.ID.Namespace)
		}
		if secret.Bootstrap != nil || secret.TokenOf != "" {
			tokens[secret.Scope()] = true
		}
	}
	matters := func(secret ident.Scope) bool { return tokens[secret] || l.Secrets.Covers(secret) }
	for _, volume := range inv.Volumes {
		if volume.Claim.Name != "" && slices.ContainsFunc(volume.Secrets, matters) {
			namespaces = append(namespaces, volume.Claim.Namespace)
		}
	}
	return namespaces
}

func (l *listing) homesOfReaders() []string {
	g := graph.Build(l.collector.Inventory(), l.Graph)
	asked := g.Set(ident.Scope{Namespace: l.namespace, Name: ident.Any})
	homes := g.CopiedTo(asked)
	// Whoever enters the pods of an account that can undo a policy is not held by it.
	for _, undoer := range g.Undoers("") {
		if undoer.Kind == ident.KindAccount {
			homes = append(homes, undoer.Namespace)
		}
	}
	for _, subject := range g.Identities() {
		if subject.Kind != ident.KindAccount {
			continue
		}
		if reach := g.Reach(subject, api.Indirect); reach.Has(l.Secrets) || l.Secrets.Name == ident.Any && !reach.Intersect(asked).Empty() {
			homes = append(homes, subject.Namespace)
		}
	}
	return homes
}
