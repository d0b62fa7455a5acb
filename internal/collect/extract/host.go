package extract

import (
	"cmp"
	"slices"

	"secret-audit/internal/collect/decode"
	"secret-audit/internal/model/host"
)

// hostMeansOf says by what the containers that keep running reach their node. Their claims are judged in the graph.
func hostMeansOf(pod *decode.Pod) host.Means {
	means := host.None
	for c := range pod.AllContainers() {
		if !c.Lasts() {
			continue
		}
		security := &c.SecurityContext
		if security.Privileged {
			return host.Privileged
		}
		if *cmp.Or(security.Windows.HostProcess, pod.Spec.SecurityContext.Windows.HostProcess, new(false)) {
			return host.WindowsProcess
		}
		means = means.Or(host.ByCapabilities(security.Capabilities.Add, security.Capabilities.Drop))
		for _, mount := range c.VolumeMounts {
			// With subPathExpr the volume is judged whole, since a variable may stand for any part of it.
			if volume := volumeOf(pod, mount); volume != nil && volume.HostPath != nil {
				means = means.Or(host.ByPath(volume.HostPath.Below(mount.SubPath), mount.ReadOnly))
			}
		}
	}
	if pod.Spec.HostPID {
		return means.Or(host.ProcessList)
	}
	return means
}

// writesClaim reports whether a container that keeps running may write to a claim.
func writesClaim(pod *decode.Pod) bool {
	for c := range pod.AllContainers() {
		for _, mount := range c.VolumeMounts {
			volume := volumeOf(pod, mount)
			if volume == nil || mount.ReadOnly || !c.Lasts() {
				continue
			}
			if volume.Ephemeral != nil || volume.Claim != nil && !volume.Claim.ReadOnly {
				return true
			}
		}
	}
	return false
}

// volumeOf is nil for the mount of a volume that the pod's spec lacks.
func volumeOf(pod *decode.Pod, mount decode.Mount) *decode.Volume {
	i := slices.IndexFunc(pod.Spec.Volumes, func(v decode.Volume) bool { return v.Name == mount.Name })
	if i < 0 {
		return nil
	}
	return &pod.Spec.Volumes[i]
}
