package load

import (
	"crypto/sha256"
	"maps"
	"path"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"secret-audit/internal/api"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/source"
	"secret-audit/internal/util/cache"
)

// This file keeps one overlay from hiding the new grant of another.
//
// Nothing says which overlays make up a cluster, so all of them are judged together, and no chain between two is lost.
// A gate then takes a second look at each overlay that the change touches, without the rivals of that overlay: those
// that seem to be for another cluster.
//
//	together           web/overlays/prod  web/overlays/staging  infra/overlays/prod  infra/overlays/staging  roles.yaml
//	web/overlays/prod  web/overlays/prod                        infra/overlays/prod                          roles.yaml
//
// Overlays with the same rivals share that look, so a change of all overlays costs one for each environment.

// mostWholeClusters bounds the work where hundreds of overlays are rivals of each other. Past it, an overlay is looked at alone.
const mostWholeClusters = 16

// overlay is what one folder gives on both sides: a kustomization that no other includes, an entry point that is no
// cluster of its own, or plain manifests.
type overlay struct {
	// name is its folder, or the deployer whose copy it is. It is empty for all else, such as the charts that nothing deploys.
	name       string
	head, base *source.Batch
	// changed holds the objects that only one side has.
	changed []source.Object
	rivals  sets.Set[*overlay]
}

// compareOverlays gives a model on both sides to each cluster that may hold a changed overlay.
func compareOverlays(head, base *clusters) {
	now, before := head.byFolder(), base.byFolder()
	// A deployer has a copy only while it has a rival, so one that a side lacks need not be new or gone.
	for name, copied := range head.copies {
		if earlier := base.copies[name]; earlier != nil {
			now[name], before[name] = copied, earlier
		}
	}
	all := pairOverlays(now, before)
	isChanged := func(o *overlay) bool { return len(o.changed) > 0 }
	if !slices.ContainsFunc(all, isChanged) {
		return
	}
	findRivals(all)
	all = followRenames(all)
	// What has no rival is in every cluster, so its grants may be new in any of them.
	changesAll := slices.ContainsFunc(all, func(o *overlay) bool { return len(o.rivals) == 0 && slices.ContainsFunc(o.changed, isRBAC) })
	var judged [][]*overlay
	for _, o := range all {
		isTouched := o.head != nil && (isChanged(o) || changesAll)
		if len(o.rivals) == 0 || !isTouched || o.base == nil && o.wasInRival() {
			continue
		}
		cluster := o.cluster(all)
		switch {
		case slices.ContainsFunc(judged, func(other []*overlay) bool { return slices.Equal(other, cluster) }):
			continue
		case len(judged) < mostWholeClusters:
			judged = append(judged, cluster)
		case isChanged(o):
			cluster = []*overlay{o}
		default:
			continue
		}
		for _, member := range cluster {
			addObjects(member.head, head.collector(modelName{overlay: o.name}))
			addObjects(member.base, base.collector(modelName{overlay: o.name}))
		}
	}
}

func addObjects(from *source.Batch, to source.Sink) {
	for _, o := range objectsOf(from) {
		to.Object(o)
	}
}

// objectsOf takes nil for an empty batch.
func objectsOf(batch *source.Batch) []source.Object {
	if batch == nil {
		return nil
	}
	return batch.Objects
}

func isRBAC(o source.Object) bool {
	return slices.Contains([]string{kinds.Role, kinds.ClusterRole, kinds.RoleBinding, kinds.ClusterRoleBinding, kinds.Group}, o.Kind)
}

// byFolder gives up the objects that were kept, with each plain manifest that nothing deploys under its own folder.
func (c *clusters) byFolder() cache.Map[string, *source.Batch] {
	folders := cache.Map[string, *source.Batch]{}
	maps.Copy(folders, c.folders)
	c.folders = nil
	loose := objectsOf(folders[""])
	delete(folders, "")
	for _, o := range loose {
		name := ""
		if o.Origin.Via == source.File {
			name = path.Dir(o.Origin.Locate(nil, 0).File)
		}
		folders.Of(name, newBatch).Object(o)
	}
	return folders
}

// pairOverlays matches the folders of two sides by name, and gives them in order. One folder alone has nothing to hide behind.
func pairOverlays(head, base cache.Map[string, *source.Batch]) []*overlay {
	names := sets.KeySet(head).Union(sets.KeySet(base))
	if names.Len() < 2 {
		return nil
	}
	var all []*overlay
	for _, name := range sets.List(names) {
		o := &overlay{name: name, head: head[name], base: base[name], rivals: sets.New[*overlay]()}
		o.findChanges()
		all = append(all, o)
	}
	return all
}

// findChanges passes over images' tags and digests, which are most changes and grant nothing.
func (o *overlay) findChanges() {
	now, before := objectsOf(o.head), objectsOf(o.base)
	now, before = missingFrom(before, now, exactDigest), missingFrom(now, before, exactDigest)
	o.changed = slices.Concat(missingFrom(before, now, countedDigest), missingFrom(now, before, countedDigest))
}

func exactDigest(o source.Object) source.Digest {
	return sha256.Sum256(append([]byte(o.Origin.Namespace+" "), o.JSON...))
}

func countedDigest(o source.Object) source.Digest {
	if !kinds.HasPods(o.Kind) {
		return exactDigest(o)
	}
	return sha256.Sum256([]byte(o.Origin.Namespace + " " + source.CountedText(api.InputText{Text: string(o.JSON), Form: api.ContentInput})))
}

// missingFrom lists the objects of wanted that list lacks.
func missingFrom(list, wanted []source.Object, digest func(source.Object) source.Digest) []source.Object {
	has := sets.New[source.Digest]()
	for _, o := range list {
		has.Insert(digest(o))
	}
	return slices.DeleteFunc(slices.Clone(wanted), func(o source.Object) bool { return has.Has(digest(o)) })
}

// followRenames makes one overlay of a new one and the most similar of its rivals that are gone.
func followRenames(all []*overlay) []*overlay {
	for _, o := range all {
		if o.head == nil || o.base != nil || o.wasInRival() {
			continue
		}
		var earlier *overlay
		fewest := 0
		for _, gone := range all {
			if gone.head != nil || gone.base == nil || !o.rivals.Has(gone) {
				continue
			}
			if differing := len(missingFrom(gone.base.Objects, o.head.Objects, exactDigest)); earlier == nil || differing < fewest {
				earlier, fewest = gone, differing
			}
		}
		if earlier != nil {
			o.base = earlier.base
			o.findChanges()
			earlier.base = nil
			for rival := range earlier.rivals {
				rival.rivals.Delete(earlier)
			}
		}
	}
	return slices.DeleteFunc(all, func(o *overlay) bool { return o.head == nil && o.base == nil })
}

// wasInRival reports whether an overlay is new only because another no longer includes or deploys it.
func (o *overlay) wasInRival() bool {
	for rival := range o.rivals {
		if rival.head == nil || len(rival.changed) == 0 {
			continue
		}
		dropped := missingFrom(rival.head.Objects, objectsOf(rival.base), exactDigest)
		if len(missingFrom(dropped, o.head.Objects, exactDigest)) < len(o.head.Objects) {
			return true
		}
	}
	return false
}
