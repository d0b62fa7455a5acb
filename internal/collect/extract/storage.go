package extract

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/collect/decode"
	"secret-audit/internal/model/host"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
)

// addStorage keeps a claim that names its volume, and a PersistentVolume that needs Secrets or gives its node.
func (b *Builder) addStorage(o *decode.Object, e inventory.Entry, links []inventory.Link) {
	spec := &o.Storage.Spec
	if spec.VolumeName != "" && !e.Observed {
		keep(b, &b.inv.Claims, inventory.Claim{Entry: e, Volume: spec.VolumeName})
	}
	volume := inventory.Volume{Entry: e}
	if spec.ClaimRef.Name != "" {
		volume.Claim = ident.Object{Kind: kinds.PersistentVolumeClaim, Namespace: spec.ClaimRef.Namespace, Name: spec.ClaimRef.Name}
	}
	for _, link := range links {
		if link.How == inventory.HowDriver {
			volume.Secrets = append(volume.Secrets, link.Secret)
		}
	}
	if onHost := cmp.Or(spec.HostPath, spec.Local); onHost != nil {
		volume.HostBy = host.ByVolume(o.ID.Name, onHost.Path, false)
		volume.HostByReading = host.ByVolume(o.ID.Name, onHost.Path, true)
	}
	if len(volume.Secrets) > 0 || volume.HostBy.Gives() {
		keep(b, &b.inv.Volumes, volume)
	}
}

// inlineVolumes finds the Secrets that a pod's CSI volumes name among their attributes, as secretName beside
// secretNamespace. The driver fetches those with its own rights, so the pod's node does not get them.
func (r *references) inlineVolumes() {
	if owner, owned := r.object.Controller(); owned && owner.Group == "" && kinds.HasPods(owner.Kind) {
		return // The owner's template names the same.
	}
	pod := r.object.Pod
	for i := range pod.Spec.Volumes {
		csi := pod.Spec.Volumes[i].CSI
		if csi == nil {
			continue
		}
		// Drivers ignore the case of these keys.
		lowered := map[string]string{}
		keys := slices.Sorted(maps.Keys(csi.Attributes))
		for _, key := range keys {
			lowered[strings.ToLower(key)] = csi.Attributes[key]
		}
		for _, key := range keys {
			if nameField.MatchString(key) {
				at := pod.Path.To("spec", "volumes", strconv.Itoa(i), "csi", "volumeAttributes", key)
				r.add(&r.sure, inventory.HowDriver, lowered[strings.ToLower(key)+"space"], csi.Attributes[key], at)
			}
		}
	}
}
