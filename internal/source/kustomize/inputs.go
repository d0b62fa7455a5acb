package kustomize

import (
	"path"
	"slices"

	"sigs.k8s.io/kustomize/api/types"

	"secret-audit/internal/api"
	"secret-audit/internal/source"
)

// report hands on the gaps of one layer of a build. What a missing part would deploy
// also depends on the layers above it, so each build gives the gap inputs of its own.
func (r *Repository) report(l *Layer, stack []*Layer, sink source.Sink) {
	if len(l.gaps) == 0 {
		return
	}
	changes := changesOf(r.above(l, stack))
	for _, gap := range l.gaps {
		if gap.Reason == api.Unrendered {
			gap.Inputs = new(source.Inputs).Add(gap.Inputs...).Add(changes...).OfGap()
		}
		sink.Gap(gap)
	}
}

// above lists the layers of a build that can change what one of them includes:
// itself, those that include it, and their components and folders of plugins.
func (r *Repository) above(l *Layer, stack []*Layer) []*Layer {
	found := []*Layer{l}
	for i := 0; i < len(found); i++ {
		for _, other := range stack {
			includes := slices.Contains(other.Layers, found[i].Dir)
			changes := other.Component && slices.Contains(found[i].Layers, other.Dir) || slices.Contains(found[i].Plugins, other.Dir)
			if (includes || changes) && !slices.Contains(found, other) {
				found = append(found, other)
			}
		}
	}
	return found
}

func changesOf(layers []*Layer) []api.GapInput {
	var changes []api.GapInput
	for _, l := range layers {
		if l.changes() != nil {
			changes = append(changes, *l.changes())
		}
	}
	return changes
}

// gatherChanges leaves out what only adds objects of its own, and the lists of images and replicas.
func (l *Layer) gatherChanges() *api.GapInput {
	k := l.spec
	k.TypeMeta = types.TypeMeta{}
	k.MetaData = nil
	k.Resources = nil
	k.Components = nil
	k.Images = nil
	k.Replicas = nil
	k.BuildMetadata = nil
	var in, secrets source.Inputs
	k.ConfigMapGenerator = keep(k.ConfigMapGenerator, func(g *types.ConfigMapArgs) bool { return l.addIfMerging(&in, g.GeneratorArgs) })
	k.SecretGenerator = keep(k.SecretGenerator, func(g *types.SecretArgs) bool { return l.addIfMerging(&secrets, g.GeneratorArgs) })
	if k.CheckEmpty() != nil {
		return nil
	}
	in.Secret(&secrets).Of(l.tree.Show(l.File)).Value(k)
	for _, name := range l.Inputs {
		l.tree.AddTo(&in, name)
	}
	changes := in.Done()
	return &changes
}

// addIfMerging adds the files of a generator that changes an object of a base, and reports whether it is one.
func (l *Layer) addIfMerging(in *source.Inputs, g types.GeneratorArgs) bool {
	if g.Behavior != "merge" && g.Behavior != "replace" {
		return false
	}
	for _, entry := range slices.Concat(g.FileSources, g.EnvSources) {
		_, file := fileSource(entry)
		l.tree.AddTo(in, path.Join(l.Dir, file))
	}
	return true
}

// contents stands for the layer's own objects.
func (l *Layer) contents() api.GapInput {
	var in source.Inputs
	in.Of(l.tree.Show(l.File)).Value([]any{l.spec.ConfigMapGenerator, l.spec.SecretGenerator})
	for _, chart := range l.charts {
		in.Value(chart.HelmChart)
	}
	for _, name := range l.Resources {
		l.tree.AddTo(&in, name)
	}
	var generated source.Inputs
	for _, name := range l.Sources {
		l.tree.AddTo(&generated, name)
	}
	return in.Secret(&generated).Done()
}
