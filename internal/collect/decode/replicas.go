package decode

import (
	"bytes"
	"hash/maphash"
	"reflect"
	"strings"

	"secret-audit/internal/util/cache"
)

// Most objects of a cluster are pods, and the pods of one workload have one spec but for two things: their node, and
// the name of the volume that admission gives them for their token. So a spec is decoded once without those, and later
// stages tell by its Digest that they have seen it.

var recentSpecs cache.Results[uint64, *PodSpec]

// tokenVolume is how the name of the token's volume starts. No real name ends in a dash.
const tokenVolume = "kube-api-access-"

func specFiller(fill filler) filler {
	return func(d *decoder, to reflect.Value) bool {
		spec, _ := reflect.TypeAssert[*PodSpec](to.Addr())
		if !to.IsZero() { // The key stands twice.
			return false
		}
		start := d.Cursor
		node, isWellTyped := d.takeCommonSpec()
		if !isWellTyped {
			return false
		}
		d.common = withCommonToken(d.common)
		digest := maphash.Bytes(seed, d.common) | 1
		shared := recentSpecs.Of(digest, func() *PodSpec {
			first := &PodSpec{Digest: digest}
			if !fill.from(d, d.common, reflect.ValueOf(first).Elem()) || !first.namesOnlyItsToken(d.common) {
				return nil
			}
			return first
		})
		if shared == nil {
			d.Cursor = start
			return fill(d, to)
		}
		*spec = *shared
		spec.NodeName = node
		return true
	}
}

// takeCommonSpec takes a spec, and writes it to d.common without its node. A Cursor needs no commas and colons.
func (d *decoder) takeCommonSpec() (node string, isWellTyped bool) {
	d.common = append(d.common[:0], '{')
	isWellTyped = d.Enter('{')
	for isWellTyped && d.More() {
		name := d.Value()
		if string(name) == `"nodeName"` {
			node, isWellTyped = d.text()
			continue
		}
		isWellTyped = !bytes.ContainsRune(name, '\\') // It might be the node's name in another spelling.
		d.common = append(append(d.common, name...), d.Value()...)
	}
	d.common = append(d.common, '}')
	return node, isWellTyped
}

// withCommonToken drops the random end of the token volume's name wherever that name stands. It overwrites the text.
func withCommonToken(spec []byte) []byte {
	const commonLength, randomLength = len(`"` + tokenVolume), 5
	first := bytes.Index(spec, []byte(tokenVolume)) - len(`"`) // A search for what starts with a quote would stop at every string.
	var name [commonLength + randomLength + 1]byte
	if first < 0 || spec[first] != '"' || copy(name[:], spec[first:]) < len(name) || !isRandomEnd(name[commonLength:]) {
		return spec
	}
	kept, rest := spec[:first], spec[first:]
	for {
		before, after, found := bytes.Cut(rest, name[:])
		kept = append(kept, before...)
		if !found {
			return kept
		}
		kept = append(kept, `"`+tokenVolume+`"`...)
		rest = after
	}
}

// isRandomEnd reports whether a text is letters and digits, and then the quote that ends a string.
func isRandomEnd(text []byte) bool {
	return string(bytes.TrimLeft(text, "abcdefghijklmnopqrstuvwxyz0123456789")) == `"`
}

// namesOnlyItsToken reports whether withCommonToken has renamed one projected volume with all its mounts and nothing
// else, or has had nothing to rename. text is what the spec was decoded from.
func (s *PodSpec) namesOnlyItsToken(text []byte) bool {
	var volumes, mounts, others int
	count := func(name string, as *int) {
		if name == tokenVolume {
			*as++
		} else if strings.HasPrefix(name, tokenVolume) {
			others++
		}
	}
	for i := range s.Volumes {
		if volume := &s.Volumes[i]; volume.Projected != nil && volume.CSI == nil && volume.Ephemeral == nil {
			count(volume.Name, &volumes)
		} else {
			count(volume.Name, &others)
		}
	}
	for _, containers := range [][]Container{s.Containers, s.InitContainers, s.EphemeralContainers} {
		for i := range containers {
			for _, mount := range containers[i].VolumeMounts {
				count(mount.Name, &mounts)
			}
		}
	}
	renamed := bytes.Count(text, []byte(tokenVolume+`"`))
	return renamed == 0 || volumes == 1 && others == 0 && renamed == volumes+mounts
}
