package argocd

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/addons"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/util/lists"
)

// Bounds is what a project lets its Applications do in the cluster that Argo CD runs in.
type Bounds struct {
	// Namespaces are names, or * alone.
	Namespaces  []string
	DeploysHere bool
	// BindsAnyRole is set where it may deploy a cluster-scoped kind that leads to every Secret.
	BindsAnyRole bool
	// If is what must hold, where the input does not show it. In it, {object} is the project.
	If string
}

// The doubts about a project.
const (
	ifThisCluster = "a server or a name among the destinations of {object} stands for this cluster"
	ifUnread      = "a part of {object}, or of its global projects, that the audit could not read allows it"
	ifOtherKinds  = "the ClusterRoles or webhooks that {object} may deploy lead there"
)

// Projects are those of one Argo CD.
type Projects struct {
	ByName  map[string]*inventory.ArgoProject
	Globals []inventory.ArgoGlobalProject
	// Complete is set where a project that is not here does not exist.
	Complete bool
	// Namespaces are those of the cluster.
	Namespaces []string
}

// BoundsOf gives the certain bounds of a project first, and then each wider one that may hold.
func (ps *Projects) BoundsOf(name string, own *inventory.ArgoProject) []Bounds {
	certain, possible := ps.inherit(name, own, inventory.Yes), ps.inherit(name, own, inventory.Unknown)
	all := []Bounds{ps.bounds(certain, reading{})}
	for _, wider := range []Bounds{
		ps.bounds(certain, reading{condition: ifOtherKinds, otherKinds: true}),
		ps.bounds(certain, reading{condition: ifThisCluster, otherClusters: true}),
		ps.bounds(possible, reading{condition: ifUnread, otherKinds: true, otherClusters: true, unread: true}),
	} {
		if !slices.ContainsFunc(all, wider.within) {
			all = append(all, wider)
		}
	}
	return all
}

func (b Bounds) within(other Bounds) bool {
	isOutside := func(namespace string) bool {
		_, found := slices.BinarySearch(other.Namespaces, namespace)
		return !found
	}
	hasNamespaces := slices.Contains(other.Namespaces, ident.Any) || !slices.ContainsFunc(b.Namespaces, isOutside)
	return hasNamespaces && (other.BindsAnyRole || !b.BindsAnyRole)
}

// inherit joins a project with the global projects that select it with at least some certainty.
func (ps *Projects) inherit(name string, own *inventory.ArgoProject, atLeast inventory.Answer) *inventory.ArgoProject {
	joined := *own
	for _, global := range ps.Globals {
		from, selected := ps.ByName[global.Name], selects(global.Selector, own.Labels)
		if from == nil && (global.Name == addons.Unknown || !ps.Complete) {
			from = &UnreadProject().Project
		}
		if from == nil || global.Name == name || selected < atLeast {
			continue
		}
		joined.Destinations = slices.Concat(joined.Destinations, from.Destinations)
		joined.AllowedKinds = slices.Concat(joined.AllowedKinds, from.AllowedKinds)
		if selected == inventory.Yes {
			joined.DeniedKinds = slices.Concat(joined.DeniedKinds, from.DeniedKinds)
		}
	}
	return &joined
}

func selects(text string, set labels.Set) inventory.Answer {
	selector, err := labels.Parse(text)
	if err != nil {
		return inventory.Unknown
	}
	return inventory.AnswerOf(selector.Matches(set))
}

// reading is one way to read a project: which of the things that the input leaves in doubt are taken to be allowed.
type reading struct {
	condition                         string
	otherKinds, otherClusters, unread bool
}

func (r reading) accepts(a inventory.Answer) bool {
	return a == inventory.Yes || a == inventory.Unknown && r.unread
}

func (ps *Projects) bounds(project *inventory.ArgoProject, r reading) Bounds {
	here := slices.DeleteFunc(slices.Clone(project.Destinations), func(d inventory.ArgoDestination) bool {
		return d.Cluster == inventory.ArgoUnknown && !r.otherClusters
	})
	b := Bounds{If: r.condition, Namespaces: ps.namespaces(here, r)}
	// An exclusion of all namespaces overrides every other destination.
	excludesAll := func(d inventory.ArgoDestination) bool { return isExclusion(d) && d.Namespace == ident.Any }
	isInclusion := func(d inventory.ArgoDestination) bool { return !isExclusion(d) }
	b.DeploysHere = slices.ContainsFunc(here, isInclusion) && !slices.ContainsFunc(here, excludesAll)
	for _, kind := range openKinds {
		isAllowed := slices.Contains(project.AllowedKinds, kind.name) || r.unread && slices.Contains(project.AllowedKinds, addons.Unknown)
		if isAllowed && !slices.Contains(project.DeniedKinds, kind.name) && (kind.isCertain || r.otherKinds) {
			b.BindsAnyRole = b.DeploysHere
		}
	}
	return b
}

func isExclusion(d inventory.ArgoDestination) bool { return d.Cluster == inventory.ArgoExcluded }

// namespaces lists those that some destinations allow, in order.
func (ps *Projects) namespaces(destinations []inventory.ArgoDestination, r reading) []string {
	candidates := slices.Clone(ps.Namespaces)
	takesAll, leavesOut := false, false
	for _, d := range destinations {
		takesAll = takesAll || d.Namespace == ident.Any || d.Namespace == addons.Unknown && r.unread
		leavesOut = leavesOut || isExclusion(d) || isNegated(d.Namespace)
		// A namespace that is named counts, though the input may hold nothing of it.
		if d.Namespace != "" && !strings.ContainsAny(d.Namespace, "*?![{") {
			candidates = append(candidates, d.Namespace)
		}
	}
	if takesAll && !leavesOut {
		return []string{ident.Any}
	}
	patterns := globs{}
	allowed := slices.DeleteFunc(candidates, func(namespace string) bool { return !r.accepts(allows(destinations, namespace, patterns)) })
	return lists.SortedSet(allowed)
}

// allows follows Argo CD's isDestinationMatched, in which a negated namespace overrides others only beside a server.
func allows(destinations []inventory.ArgoDestination, namespace string, patterns globs) inventory.Answer {
	allowed, denied := inventory.No, inventory.No
	for _, d := range destinations {
		matched := patterns.matchNegatable(d.Namespace, namespace)
		switch {
		case isExclusion(d):
			denied = max(denied, matched)
		case isNegated(d.Namespace) && d.Cluster == inventory.ArgoByServer:
			denied = max(denied, matched.Not())
			fallthrough
		default:
			allowed = max(allowed, matched)
		}
	}
	return min(allowed, denied.Not())
}
