// Package extract takes from each object what the inventory keeps of it, which is never a value.
package extract

import (
	"cmp"
	"hash/maphash"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unique"

	"secret-audit/internal/ident"
	"secret-audit/internal/inventory"
	"secret-audit/internal/kinds"
	"secret-audit/internal/kube"
)

// Builder collects an Inventory. It is safe for concurrent use, and the order of objects changes nothing.
type Builder struct {
	mu      sync.Mutex
	inv     inventory.Inventory
	groups  map[string]bool
	specs   map[specKey]*inventory.Spec
	podSets map[podSet]int
}

// specKey is a Spec with its Uses hashed.
type specKey struct {
	account string
	token   inventory.Token
	host    bool
	uses    uint64
}

var seed = maphash.MakeSeed()

type podSet struct {
	owner    ident.Object
	spec     *inventory.Spec
	finished bool
}

// NewBuilder starts an empty inventory.
func NewBuilder() *Builder {
	return &Builder{groups: map[string]bool{}, specs: map[specKey]*inventory.Spec{}, podSets: map[podSet]int{}}
}

// Listed records that a kind was read in full.
func (b *Builder) Listed(kind, namespace string) {
	keep(b, &b.inv.Listings, inventory.Listing{Kind: kind, Namespace: namespace})
}

func keep[T any](b *Builder, list *[]T, items ...T) {
	b.mu.Lock()
	defer b.mu.Unlock()
	*list = append(*list, items...)
}

func intern(text string) string { return unique.Make(text).Value() }

// Add keeps what the audit needs of an object.
func (b *Builder) Add(o *kube.Object) {
	b.count(o)
	e := inventory.Entry{ID: o.ID, Location: o.Locate(), Observed: o.Observed()}
	e.ID.Namespace = intern(e.ID.Namespace)
	switch {
	case o.Pod != nil:
		b.addWorkload(workloadOf(o, e))
	case o.Role != nil:
		keep(b, &b.inv.Roles, roleOf(o, e))
	case o.Binding != nil:
		keep(b, &b.inv.Bindings, bindingOf(o, e))
	case o.Account != nil:
		keep(b, &b.inv.Accounts, accountOf(o, e))
		keep(b, &b.inv.Links, accountLinks(o, e)...)
	case o.Type.Core(kinds.Secret):
		keep(b, &b.inv.Secrets, storeOf(o, e))
	case o.Type.Core(kinds.ConfigMap):
		keep(b, &b.inv.ConfigMaps, storeOf(o, e))
	case o.Type.Core(kinds.Namespace):
		keep(b, &b.inv.Namespaces, inventory.Namespace{Entry: e, Enforce: o.Meta.Labels["pod-security.kubernetes.io/enforce"]})
	case o.Type.Core(kinds.Node):
		keep(b, &b.inv.Nodes, e)
	case o.Group != nil:
		keep(b, &b.inv.Groups, inventory.Group{Entry: e, Users: o.Group.Users})
	default:
		keep(b, &b.inv.Links, linksOf(o, e)...)
	}
}

var platformLabels = map[string]string{
	"eks.amazonaws.com/nodegroup":    "EKS",
	"eks.amazonaws.com/compute-type": "EKS",
	"cloud.google.com/gke-nodepool":  "GKE",
	"kubernetes.azure.com/cluster":   "AKS",
}

func (b *Builder) count(o *kube.Object) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.inv.Objects++
	b.groups[o.Type.Group] = true
	if o.ID == (ident.Object{Kind: kinds.ConfigMap, Namespace: "kube-system", Name: "aws-auth"}) {
		b.inv.Platform = max(b.inv.Platform, "EKS")
	}
	if o.Type.Core(kinds.Node) {
		for label := range o.Meta.Labels {
			b.inv.Platform = max(b.inv.Platform, platformLabels[label])
		}
	}
}

func (b *Builder) addWorkload(w inventory.Workload) {
	key := specKey{account: w.Spec.Account, token: w.Spec.Token, host: w.Spec.Host}
	for _, use := range w.Spec.Uses {
		key.uses = key.uses*31 + maphash.Comparable(seed, use)
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if shared, ok := b.specs[key]; ok && slices.Equal(shared.Uses, w.Spec.Uses) {
		w.Spec = shared
	}
	b.specs[key] = w.Spec
	if len(w.Pods) > 0 && w.Owner != (ident.Object{}) {
		key := podSet{owner: w.Owner, spec: w.Spec, finished: w.Finished}
		if i, ok := b.podSets[key]; ok {
			set := &b.inv.Workloads[i]
			pods := append(set.Pods, w.Pods...) //nolint:gocritic // Stored below, in whichever of the two comes first.
			if w.Compare(set.Entry) < 0 {
				*set = w
			}
			set.Pods = pods
			return
		}
		b.podSets[key] = len(b.inv.Workloads)
	}
	b.inv.Workloads = append(b.inv.Workloads, w)
}

// Finish sorts and returns the inventory. version is the API server's, or empty.
func (b *Builder) Finish(version string) *inventory.Inventory {
	inv := b.inv
	inv.Version, inv.APIGroups = version, slices.Sorted(maps.Keys(b.groups))
	switch {
	case strings.Contains(version, "-eks-"):
		inv.Platform = "EKS"
	case strings.Contains(version, "-gke."):
		inv.Platform = "GKE"
	}
	for i := range inv.Workloads {
		slices.SortFunc(inv.Workloads[i].Pods, func(a, b inventory.Pod) int { return cmp.Compare(a.Name, b.Name) })
	}
	inv.Sort()
	return &inv
}

// Other annotations may hold anything, so they are not kept.
var deployerAnnotations = []string{
	"meta.helm.sh/release-name", "meta.helm.sh/release-namespace", "argocd.argoproj.io/tracking-id",
	"rbac.authorization.kubernetes.io/autoupdate",
}

func marksOf(o *kube.Object) inventory.Marks {
	marks := inventory.Marks{Labels: o.Meta.Labels}
	marks.Owner, _ = o.Controller()
	marks.Annotations = pick(func(key string) bool { return slices.Contains(deployerAnnotations, key) }, o.Meta.Annotations)
	return marks
}

func reloaderMarks(annotations ...map[string]string) map[string]string {
	return pick(func(key string) bool { return strings.Contains(key, "reloader.stakater.com/") }, annotations...)
}

func pick(wanted func(key string) bool, from ...map[string]string) map[string]string {
	var picked map[string]string
	for _, all := range from {
		for key, value := range all {
			if wanted(key) {
				if picked == nil {
					picked = map[string]string{}
				}
				picked[key] = value
			}
		}
	}
	return picked
}

func roleOf(o *kube.Object, e inventory.Entry) inventory.Role {
	role := inventory.Role{Entry: e, Marks: marksOf(o)}
	if o.ID.Kind == kinds.ClusterRole {
		role.Selectors = o.Role.AggregationRule.Selectors
	}
	for i, rule := range o.Role.Rules {
		role.Rules = append(role.Rules, inventory.Rule{PolicyRule: rule, Location: o.Locate("rules", strconv.Itoa(i))})
	}
	return role
}

func bindingOf(o *kube.Object, e inventory.Entry) inventory.Binding {
	ref := o.Binding.RoleRef
	binding := inventory.Binding{Entry: e, Marks: marksOf(o), Role: ident.Object{Kind: ref.Kind, Name: ref.Name}}
	if ref.Kind == kinds.Role {
		binding.Role.Namespace = e.ID.Namespace
	}
	for i, subject := range o.Binding.Subjects {
		binding.Subjects = append(binding.Subjects, inventory.Subject{BindingSubject: subject, Location: o.Locate("subjects", strconv.Itoa(i))})
	}
	return binding
}

func accountOf(o *kube.Object, e inventory.Entry) inventory.Account {
	account := inventory.Account{Entry: e, NoAutomount: o.Account.Automount != nil && !*o.Account.Automount}
	for _, pull := range o.Account.ImagePullSecrets {
		account.PullSecrets = append(account.PullSecrets, pull.Name)
	}
	return account
}

// keepers maps a label or annotation to the controller that reads Secrets which carry it.
var keepers = map[string]string{
	"argocd.argoproj.io/secret-type":                            "Argo CD",
	"cert-manager.io/certificate-name":                          "cert-manager",
	"cert-manager.io/allow-direct-injection":                    "cert-manager",
	"sealedsecrets.bitnami.com/sealed-secrets-key":              "Sealed Secrets",
	"cluster.x-k8s.io/cluster-name":                             "Cluster API",
	"jenkins.io/credentials-type":                               "Jenkins",
	"replicator.v1.mittwald.de/replicate-to":                    "Replicator",
	"reflector.v1.k8s.emberstack.com/reflection-allowed":        "Reflector",
	"service.beta.openshift.io/originating-service-name":        "OpenShift",
	"openshift.io/internal-registry-auth-token.service-account": "OpenShift",
}

func storeOf(o *kube.Object, e inventory.Entry) inventory.Store {
	store := inventory.Store{Entry: e, Type: intern(o.Data.Type), Immutable: o.Data.Immutable, Reloader: reloaderMarks(o.Meta.Annotations)}
	for _, manager := range o.Meta.ManagedFields {
		if manager.OwnsData() {
			store.Changed = max(store.Changed, unixTime(manager.Time))
		}
	}
	// A store made anew under an old name has changed too, even where its managers are not shown.
	store.Changed = max(store.Changed, unixTime(o.Meta.CreationTimestamp))
	store.TokenOf = o.TokenOf()
	for _, marks := range []map[string]string{o.Meta.Labels, o.Meta.Annotations} {
		for key := range marks {
			store.Keeper = max(store.Keeper, keepers[key])
		}
	}
	if len(o.Meta.OwnerReferences) > 0 {
		store.Keeper = o.Meta.OwnerReferences[0].Kind
	}
	return store
}
