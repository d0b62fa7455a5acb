package load

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"k8s.io/apimachinery/pkg/util/sets"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/source"
	"secret-audit/internal/util/lists"
)

// This file tells which overlays are rivals, that is, seem to be for different clusters.

// environmentFolders are the usual names of a folder that has one subfolder for each cluster.
var environmentFolders = []string{"overlays", "clusters", "envs", "environments", "stages"}

// sharedFolders are the usual names of a subfolder of those that is for every cluster.
var sharedFolders = []string{"all", "base", "common", "global", "shared"}

// sign is something that two overlays of one cluster would hardly share. One of its fields is set, beside inBase.
type sign struct {
	// file gives objects to the overlay, on either side.
	file string
	// object is defined by the overlay on the side that inBase tells, since an object may move within a cluster.
	object ident.Object
	inBase bool
}

func (o *overlay) signs() sets.Set[sign] {
	signs := sets.New[sign]()
	for inBase, batch := range map[bool]*source.Batch{false: o.head, true: o.base} {
		for _, object := range objectsOf(batch) {
			signs.Insert(sign{file: object.Origin.Locate(nil, 0).File}, sign{object: nameOf(object), inBase: inBase})
		}
	}
	return signs.Delete(sign{}, sign{inBase: true})
}

// nameOf is zero for what has no name, such as Helm values.
func nameOf(o source.Object) ident.Object {
	var fields struct {
		Metadata struct {
			Namespace string `json:"namespace"`
			Name      string `json:"name"`
		} `json:"metadata"`
	}
	if json.Unmarshal(o.JSON, &fields) != nil || fields.Metadata.Name == "" {
		return ident.Object{}
	}
	namespace := cmp.Or(fields.Metadata.Namespace, o.Origin.Namespace)
	return ident.Object{Kind: o.Kind, Namespace: namespace, Name: ident.StableName(fields.Metadata.Name)}
}

// findRivals makes rivals of the overlays that share a sign, or lie in different environments. The nameless one has no rivals.
func findRivals(all []*overlay) {
	rivalEnvironments(all)
	rivalIdlePlaces(all)
	holders := map[sign][]*overlay{}
	for _, o := range all {
		if o.name == "" {
			continue
		}
		for s := range o.signs() {
			holders[s] = append(holders[s], o)
		}
	}
	// The objects of one base all have the same holders.
	done := sets.New[string]()
	for _, rivals := range holders {
		key := strings.Join(lists.Map(rivals, func(o *overlay) string { return o.name }), "\x00")
		if done.Has(key) {
			continue
		}
		done.Insert(key)
		for _, o := range rivals {
			o.rivals.Insert(rivals...).Delete(o)
		}
	}
}

// rivalIdlePlaces makes rivals of two overlays where a role or a binding moves from one to a greater depth in the other.
// It may have lain idle in the first, as in a folder of backups, and must not hide its own grant in the second.
func rivalIdlePlaces(all []*overlay) {
	type place struct {
		*overlay
		depth api.Depth
	}
	before := map[ident.Object][]place{}
	for _, o := range all {
		for _, object := range lists.Filter(objectsOf(o.base), isRBAC) {
			name := nameOf(object)
			name.Namespace = "" // The deployer may give it one.
			before[name] = append(before[name], place{o, object.Origin.Depth})
		}
	}
	for _, o := range all {
		for _, object := range lists.Filter(o.changed, isRBAC) {
			name := nameOf(object)
			name.Namespace = ""
			for _, was := range before[name] {
				if was.overlay != o && was.name != "" && len(was.changed) > 0 && was.depth < object.Origin.Depth {
					o.rivals.Insert(was.overlay)
					was.rivals.Insert(o)
				}
			}
		}
	}
}

// rivalEnvironments makes rivals of clusters/prod/web and clusters/staging/infra, though they share nothing.
func rivalEnvironments(all []*overlay) {
	// below has, for each folder of environments, the environment of each overlay in it.
	below := map[string]map[*overlay]string{}
	for _, o := range all {
		for dir := o.name; path.Dir(dir) != dir; dir = path.Dir(dir) {
			above, environment := path.Dir(dir), path.Base(dir)
			if !slices.Contains(environmentFolders, path.Base(above)) || slices.Contains(sharedFolders, environment) {
				continue
			}
			if below[above] == nil {
				below[above] = map[*overlay]string{}
			}
			below[above][o] = environment
		}
	}
	for _, environments := range below {
		for o, own := range environments {
			for other, environment := range environments {
				if environment != own {
					o.rivals.Insert(other)
				}
			}
		}
	}
}

// cluster lists all that may be in an overlay's cluster. Of other overlays that are rivals of each other, it takes those
// whose paths have most of the words that tell this overlay from its rivals, as infra/prod/rbac has for web/overlays/prod.
func (o *overlay) cluster(all []*overlay) []*overlay {
	telling := sets.New[string]()
	for rival := range o.rivals {
		telling.Insert(o.words().Difference(rival.words()).UnsortedList()...)
	}
	candidates := slices.DeleteFunc(slices.Clone(all), o.rivals.Has)
	likeness := map[*overlay]int{}
	for _, other := range candidates {
		likeness[other] = other.words().Intersection(telling).Len()
	}
	return slices.DeleteFunc(candidates, func(other *overlay) bool {
		for rival := range other.rivals {
			if likeness[rival] > likeness[other] {
				return true
			}
		}
		return false
	})
}

func (o *overlay) words() sets.Set[string] {
	return sets.New(strings.FieldsFunc(o.name, func(r rune) bool { return strings.ContainsRune("/-_.", r) })...)
}
