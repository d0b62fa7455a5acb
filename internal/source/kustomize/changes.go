package kustomize

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strconv"
	"sync"

	"go.yaml.in/yaml/v3"
	"sigs.k8s.io/kustomize/api/types"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/source"
	"secret-audit/internal/util/lists"
)

// Changes are what a deployer writes into a kustomization before it builds it. It wraps no overlay around it,
// so a namespace or a prefix replaces the file's own.
type Changes struct {
	Namespace, NamePrefix, NameSuffix string
	Patches                           []Patch
	Components                        []string
	// Labels go on each object itself. They can aggregate a role, or open a namespace to a store.
	Labels map[string]string
	// Annotations go on each object and its pod template. They can have a Secret copied or injected.
	Annotations map[string]string
	// Resources stand in for the kustomization of a folder that has none. They are paths of the tree.
	Resources []string
}

// Patch is a patch that is written in another object, from the line At on.
type Patch struct {
	types.Patch
	At ident.Location
}

// Changed is the layer of a folder with some changes. It is a new one, which no other layer includes.
func (r *Repository) Changed(dir string, changes Changes) *Layer {
	l := &Layer{Dir: dir, File: path.Join(dir, "kustomization.yaml"), tree: r.tree, root: &yaml.Node{Kind: yaml.MappingNode}}
	if written := r.Layer(dir); written != nil {
		*l = *written
		l.Layers = slices.Clone(l.Layers)
		l.Resources = slices.Clone(l.Resources)
		l.gaps = slices.Clone(l.gaps)
	}
	l.changes = sync.OnceValue(l.gatherChanges)
	l.outside = changes.Patches
	f, k := &filter{Layer: l, repository: r}, &l.spec
	k.Namespace = cmp.Or(changes.Namespace, k.Namespace)
	k.NamePrefix = cmp.Or(changes.NamePrefix, k.NamePrefix)
	k.NameSuffix = cmp.Or(changes.NameSuffix, k.NameSuffix)
	k.Components = slices.Concat(k.Components, keep(changes.Components, f.resource))
	k.Resources = slices.Concat(k.Resources, keep(lists.Map(changes.Resources, f.relative), f.resource))
	if len(changes.Labels) > 0 {
		k.Labels = append(slices.Clip(k.Labels), types.Label{Pairs: changes.Labels})
	}
	if len(changes.Annotations) > 0 {
		annotations := map[string]string{}
		maps.Copy(annotations, k.CommonAnnotations)
		maps.Copy(annotations, changes.Annotations)
		k.CommonAnnotations = annotations
	}
	k.Patches = slices.Clone(k.Patches)
	for _, p := range changes.Patches {
		p.Path = "" // A deployer takes only inline patches.
		k.Patches = append(k.Patches, p.Patch)
	}
	return l
}

// Patched hands on some objects with changes made, as a post-renderer does. It is false if those fail.
func (r *Repository) Patched(ctx context.Context, objects []source.Object, changes Changes, sink source.Sink) bool {
	l := r.Changed(heldFolder, changes)
	b := newBuild(r, []*Layer{l})
	isValues := func(o source.Object) bool { return o.Origin.Via == source.Values }
	b.hold(l, slices.DeleteFunc(slices.Clone(objects), isValues))
	out, err := b.run(ctx)
	if err != nil || out.Failure != "" {
		return false
	}
	b.deliver(ctx, out.Objects, sink)
	// A chart's values are no objects, and Kustomize would refuse them. They are only searched for credentials.
	for _, o := range objects {
		if isValues(o) {
			sink.Object(o)
		}
	}
	return true
}

// heldFolder is no folder of any repository.
const heldFolder = ".git/held"

// hold adds objects that are in no file to a layer's resources. Each gets a file of its own, by which its origin is found again.
func (b *build) hold(l *Layer, objects []source.Object) {
	spec := b.specs[l]
	spec.Resources = slices.Clone(spec.Resources)
	for _, o := range objects {
		name := ".held-" + strconv.Itoa(len(b.held)) + ".json"
		b.held[path.Join(l.Dir, name)] = o
		spec.Resources = append(spec.Resources, name)
	}
	b.specs[l] = spec
}
