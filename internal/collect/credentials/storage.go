package credentials

import (
	"strconv"

	"secret-audit/internal/collect/decode"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/source"
)

// driverOptions are the fields that storage objects hand to their drivers as they are.
var driverOptions = map[kinds.Type][]source.Path{
	{Group: "storage.k8s.io", Kind: "StorageClass"}:          {{"parameters"}, {"mountOptions"}},
	{Group: "storage.k8s.io", Kind: "VolumeAttributesClass"}: {{"parameters"}},
	{Kind: kinds.PersistentVolume}:                           {{"spec", "csi", "volumeAttributes"}, {"spec", "flexVolume", "options"}, {"spec", "mountOptions"}},
}

func (x *inspection) storage() {
	for _, path := range driverOptions[x.object.Type] {
		for _, v := range x.valuesAt(path) {
			x.keep(leafField(InStorage, v), v)
		}
	}
}

// inlineVolumes searches the attributes of a pod's own CSI volumes.
func (x *inspection) inlineVolumes(pod *decode.Pod) {
	for i := range pod.Spec.Volumes {
		volume := &pod.Spec.Volumes[i]
		if volume.CSI == nil {
			continue
		}
		list := "volumes[" + shownAt(volume.Name, i) + "].csi.volumeAttributes"
		for j, key := range sortedKeys(volume.CSI.Attributes) {
			path := pod.Path.To("spec", "volumes", strconv.Itoa(i), "csi", "volumeAttributes", key)
			x.scan(entryField(InStorage, list, key, j, path), volume.CSI.Attributes[key])
		}
	}
}
