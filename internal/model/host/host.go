// Package host knows which capabilities and host paths give a container its node. host.yaml has that knowledge.
package host

import (
	_ "embed"
	"path"
	"slices"
	"strings"
	"sync"

	"secret-audit/internal/util/datafile"
)

// Means says how a pod reaches its node, in words that follow "the pod's". It never quotes the pod's spec.
// The empty Means is that of an earlier snapshot, which did not record one.
type Means string

// The means that name no capability and no path.
const (
	None           Means = "none"
	Privileged     Means = "privileged container"
	ProcessList    Means = "view of the host's processes"
	WindowsProcess Means = "Windows host process"

	unknownCapability Means = "added capability"
	unknownPath       Means = "mount of a host path that is not known to be harmless"
)

// Gives reports whether the means may give the node.
func (m Means) Gives() bool { return m != None && m != "" }

// Surely reports whether the means is known to give the node, and is not merely missing from the harmless ones.
func (m Means) Surely() bool { return m.Gives() && m != unknownCapability && m != unknownPath }

// Or keeps a means that surely gives the node, and otherwise prefers the other one if that may give it.
func (m Means) Or(other Means) Means {
	if other.Gives() && !m.Surely() {
		return other
	}
	return m
}

type lists struct {
	GiveNode         []string `yaml:"giveNode"`
	HarmlessReadOnly []string `yaml:"harmlessReadOnly"`
	Harmless         []string `yaml:"harmless"`
}

type table struct {
	Capabilities lists `yaml:"capabilities"`
	Paths        lists `yaml:"paths"`
}

//go:embed host.yaml
var tableText []byte

var known = sync.OnceValue(func() (t table) {
	datafile.MustDecode("host.yaml", tableText, &t)
	return t
})

// ByCapabilities judges the capabilities of a container. One that is both added and dropped is dropped.
func ByCapabilities(added, dropped []string) Means {
	means := None
	for _, written := range added {
		name := capabilityName(written)
		isDropped := slices.ContainsFunc(dropped, func(other string) bool { return capabilityName(other) == name })
		switch capabilities := known().Capabilities; {
		case isDropped, slices.Contains(capabilities.Harmless, name):
		case slices.Contains(capabilities.GiveNode, name):
			return Means("capability " + name)
		default:
			means = unknownCapability
		}
	}
	return means
}

// capabilityName evens out the spellings that container runtimes accept.
func capabilityName(written string) string {
	return strings.TrimPrefix(strings.ToUpper(written), "CAP_")
}

// ByPath judges the mount of a path of the host.
func ByPath(written string, readOnly bool) Means {
	if !path.IsAbs(written) || strings.Contains(written, "$") {
		return unknownPath
	}
	mounted := path.Clean(written)
	if contains("/var/run", mounted) {
		mounted = strings.TrimPrefix(mounted, "/var")
	}
	paths := known().Paths
	if slices.ContainsFunc(paths.GiveNode, func(entry string) bool { return contains(mounted, entry) }) {
		return Means("mount of " + mounted)
	}
	entry := ""
	for _, candidate := range slices.Concat(paths.GiveNode, paths.HarmlessReadOnly, paths.Harmless) {
		if contains(candidate, mounted) && len(candidate) > len(entry) {
			entry = candidate
		}
	}
	switch {
	case entry == "":
		return unknownPath
	case slices.Contains(paths.GiveNode, entry):
		return Means("mount within " + entry)
	case slices.Contains(paths.HarmlessReadOnly, entry) && !readOnly:
		return Means("right to write to the host's " + entry)
	}
	return None
}

// ByVolume judges the mount of a PersistentVolume that lies on the host. A provisioner that is told to use some other
// folder still makes a new one in it for each volume, and names that for the volume.
func ByVolume(name, written string, readOnly bool) Means {
	means := ByPath(written, readOnly)
	isProvisioned := strings.HasPrefix(name, "pvc-") && strings.Contains(path.Base(written), name)
	if means == unknownPath && isProvisioned {
		return None
	}
	return means
}

// contains reports whether a path is a folder or lies below it. Both are clean.
func contains(folder, name string) bool {
	return folder == name || strings.HasPrefix(name, strings.TrimSuffix(folder, "/")+"/")
}
