package decode

import (
	"bytes"
	"hash/maphash"
	"reflect"

	"github.com/valyala/fastjson"

	"secret-audit/internal/util/cache"
)

// Most objects of a cluster are pods, and the pods of one workload have one spec but for two things: their node, and
// the name of the volume that admission gives them for their token. So a spec is decoded once without those, and later
// stages tell by its Digest that they have seen it.

var recentSpecs cache.Results[uint64, *PodSpec]

func specFiller(fill filler) filler {
	return func(d *decoder, from *fastjson.Value, to reflect.Value) bool {
		spec, _ := reflect.TypeAssert[*PodSpec](to.Addr())
		if spec.Digest != 0 { // The key stands twice.
			return false
		}
		node := from.Get("nodeName")
		from.Del("nodeName")
		if from.Exists("nodeName") {
			return false
		}
		d.renameTokenVolume(from)
		d.room = from.MarshalTo(d.room[:0])
		digest := maphash.Bytes(seed, d.room) | 1
		shared := recentSpecs.Of(digest, func() *PodSpec {
			first := &PodSpec{Digest: digest}
			if !fill(d, from, reflect.ValueOf(first).Elem()) {
				return nil
			}
			return first
		})
		if shared == nil {
			return false
		}
		*spec = *shared
		return node == nil || filler(fillText).unlessNull(d, node, reflect.ValueOf(&spec.NodeName).Elem())
	}
}

const tokenVolume = "kube-api-access-"

// renameTokenVolume drops the random end of the name, in the volume and in its mounts. No real name ends in a dash.
func (d *decoder) renameTokenVolume(spec *fastjson.Value) {
	for _, volume := range spec.GetArray("volumes") {
		name := volume.GetStringBytes("name")
		if !bytes.HasPrefix(name, []byte(tokenVolume)) || !volume.Exists("projected") {
			continue
		}
		d.arena.Reset()
		common := d.arena.NewString(tokenVolume)
		volume.Set("name", common)
		for _, list := range containerLists {
			for _, container := range spec.GetArray(list) {
				for _, mount := range container.GetArray("volumeMounts") {
					if bytes.Equal(mount.GetStringBytes("name"), name) {
						mount.Set("name", common)
					}
				}
			}
		}
		return
	}
}

var containerLists = []string{"containers", "initContainers", "ephemeralContainers"}
