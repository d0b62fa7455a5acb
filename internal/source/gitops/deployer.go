package gitops

import (
	"bytes"
	"context"
	"regexp"
	"slices"
	"strings"

	"secret-audit/internal/model/kinds"
	"secret-audit/internal/source/fetch"
	"secret-audit/internal/source/sandbox"
)

// Deployer is a tool that deploys what a repository holds.
type Deployer struct {
	// Kinds are the tool's own kinds. Its objects can name ConfigMaps and Secrets as well.
	Kinds []Kind
	// TimingFields are the fields of a spec that say when and how patiently something is deployed, and never what.
	// A change to one does not change a gap.
	TimingFields []string
	// BootstrapFolder is the name of the folder that the tool's installer writes into each cluster's folder, if it does.
	BootstrapFolder string
	// Alias, if set, reads a Secret that may give a destination a second name.
	Alias func(secret *Object) (Alias, bool)
	// Jobs are the tool's work that runs in the sandbox.
	Jobs []sandbox.Handler
}

// Kind is a kind of object that a deployer acts on, or that such an object names.
type Kind struct {
	Group, Name string
	Role        Role
	// Needs, if set, says how much an object lacks of what it names. While it lacks anything, it waits for the others.
	Needs func(*Object) Need
	// Render calls Deploy with what an object deploys, and Gap for the rest. It is nil for the role Support.
	Render func(context.Context, *Object)
	// Remote, if set, gives the address that an object defines. A gate's head may fetch from the hosts that its base defines.
	Remote func(*Object) fetch.Item
}

// Need is what an object names and has not been seen. Where all objects wait, the one with the least need goes first.
type Need uint8

const (
	// NeedsNothing is ready.
	NeedsNothing Need = iota
	// NeedsValues can be rendered, though without some of its values.
	NeedsValues
	// NeedsSource cannot be rendered at all.
	NeedsSource
)

// Role is the part that a kind plays in the queue.
type Role uint8

const (
	// Support deploys nothing, and other objects name it: a source, for example.
	Support Role = iota
	// Sync deploys manifests, which may hold further deployers. A file that holds one may be the entry point of a cluster.
	Sync
	// Release deploys a chart. It is rendered last, since any sync may deploy its source or its values.
	Release
	// Opaque is a sync whose content is not rendered. A file that holds one is no entry point.
	Opaque
)

// Registry holds the deployers that are followed.
type Registry struct {
	deployers []*Deployer
	kinds     map[kinds.Type]registeredKind
	// apiVersions has, for each role, the text that the apiVersions of its kinds start with.
	apiVersions map[Role][]string
	syncKind    *regexp.Regexp
}

type registeredKind struct {
	Kind
	timingFields []string
}

// NewRegistry indexes the kinds of some deployers.
func NewRegistry(deployers ...*Deployer) *Registry {
	r := &Registry{deployers: deployers, kinds: map[kinds.Type]registeredKind{}, apiVersions: map[Role][]string{}}
	var syncs []string
	for _, deployer := range deployers {
		for _, kind := range deployer.Kinds {
			r.kinds[kinds.Type{Group: kind.Group, Kind: kind.Name}] = registeredKind{Kind: kind, timingFields: deployer.TimingFields}
			r.apiVersions[kind.Role] = append(r.apiVersions[kind.Role], kind.Group+"/v")
			if kind.Role == Sync {
				syncs = append(syncs, kind.Name)
			}
		}
	}
	r.syncKind = regexp.MustCompile(`kind["']?\s*:\s*["']?(` + strings.Join(syncs, "|") + `)\b`)
	return r
}

// Jobs lists the work of all deployers that runs in the sandbox.
func (r *Registry) Jobs() []sandbox.Handler {
	var jobs []sandbox.Handler
	for _, deployer := range r.deployers {
		jobs = append(jobs, deployer.Jobs...)
	}
	return jobs
}

// IsBootstrapFolder reports whether a deployer's installer writes a folder of that name.
func (r *Registry) IsBootstrapFolder(name string) bool {
	return slices.ContainsFunc(r.deployers, func(d *Deployer) bool { return d.BootstrapFolder == name })
}

// Mentions reports whether a text may hold an object that deploys something, and whether that object may be a sync.
func (r *Registry) Mentions(text []byte) (deploys, isSync bool) {
	hasGroup := func(role Role) bool {
		return slices.ContainsFunc(r.apiVersions[role], func(start string) bool { return bytes.Contains(text, []byte(start)) })
	}
	isSync = hasGroup(Sync) && r.syncKind.Match(text)
	return isSync || hasGroup(Release) || hasGroup(Opaque), isSync
}

var writtenPath = regexp.MustCompile(`(?m)(?:^|[\s{,"])path["']?\s*:\s*["']?([\w./*-]+)`)

// Paths guesses which folders the syncs in a text deploy. It only decides which are followed first.
func Paths(text []byte) []string {
	var paths []string
	for _, match := range writtenPath.FindAllSubmatch(text, -1) {
		written, _, _ := strings.Cut(string(match[1]), "*")
		if !strings.HasPrefix(written, "/") && written != "" {
			paths = append(paths, written)
		}
	}
	return paths
}
