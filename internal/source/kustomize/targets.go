package kustomize

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/resid"
	"sigs.k8s.io/yaml"

	"secret-audit/internal/model/kinds"
	"secret-audit/internal/source/manifest"
)

// withoutUnseen builds again, without the edits of objects that a part which was left out would have brought.
// Those edits are inputs of that part's gap. It takes and gives the result of a run.
func (b *build) withoutUnseen(ctx context.Context, out reply, err error) (reply, error) {
	remedies := map[string]func(){
		unmatchedPatch:       b.targetPatches,
		ambiguousPatch:       b.targetPatches,
		unmatchedReplicas:    b.dropReplicas,
		unmatchedGenerator:   b.createUnmatchedGenerators,
		unmatchedReplacement: b.dropUnmatchedReplacements,
		unmatchedVar:         b.dropUnmatchedVars,
	}
	for err == nil && remedies[out.Failure] != nil {
		remedies[out.Failure]()
		delete(remedies, out.Failure)
		out, err = b.run(ctx)
	}
	return out, err
}

// dropReplicas drops all of them, since no count of pods bears on access.
func (b *build) dropReplicas() {
	for l, spec := range b.specs {
		spec.Replicas = nil
		b.specs[l] = spec
	}
}

// createUnmatchedGenerators lets the lowest generator of an unseen object create it, so that its values are still searched.
func (b *build) createUnmatchedGenerators() {
	for l, spec := range b.specs {
		below := b.changedBy(l)
		createIfUnseen := func(kind string, g *types.GeneratorArgs) {
			if !b.mayHold(below, l, kind, g.Name) {
				g.Behavior = ""
			}
		}
		spec.ConfigMapGenerator = slices.Clone(spec.ConfigMapGenerator)
		for i := range spec.ConfigMapGenerator {
			createIfUnseen(kinds.ConfigMap, &spec.ConfigMapGenerator[i].GeneratorArgs)
		}
		spec.SecretGenerator = slices.Clone(spec.SecretGenerator)
		for i := range spec.SecretGenerator {
			createIfUnseen(kinds.Secret, &spec.SecretGenerator[i].GeneratorArgs)
		}
		b.specs[l] = spec
	}
}

func (b *build) dropUnmatchedReplacements() {
	for l, spec := range b.specs {
		var kept []types.ReplacementField
		for _, field := range spec.Replacements {
			for _, r := range b.replacementsOf(l, field) {
				if r.Source == nil || b.mayHold(b.stack, nil, r.Source.Kind, r.Source.Name) {
					kept = append(kept, r)
				}
			}
		}
		spec.Replacements = kept
		b.specs[l] = spec
	}
}

// replacementsOf reads an entry's file, which holds a list or one replacement. Any other entry is given as it is.
func (b *build) replacementsOf(l *Layer, field types.ReplacementField) []types.ReplacementField {
	if field.Path == "" {
		return []types.ReplacementField{field}
	}
	text := b.tree.Text(path.Join(l.Dir, field.Path))
	var list []types.ReplacementField
	if yaml.Unmarshal(text, &list) == nil {
		return list
	}
	var one types.ReplacementField
	if yaml.Unmarshal(text, &one) == nil {
		return []types.ReplacementField{one}
	}
	return []types.ReplacementField{field}
}

//nolint:staticcheck // Kustomize still reads its deprecated fields.
func (b *build) dropUnmatchedVars() {
	for l, spec := range b.specs {
		spec.Vars = keep(spec.Vars, func(v *types.Var) bool { return b.mayHold(b.stack, nil, v.ObjRef.Kind, v.ObjRef.Name) })
		b.specs[l] = spec
	}
}

// mayHold reports whether some layers, or the build's charts, may give an object, under its own name or with the layers' affixes.
// An empty kind or name stands for any. The generators of the layer asking are left out, and it may be nil.
func (b *build) mayHold(layers []*Layer, asking *Layer, kind, name string) bool {
	var docs []document
	for _, o := range b.held {
		docs = append(docs, documents("", o.JSON)...)
	}
	var objects []identity
	hasAffixes := false
	for _, l := range layers {
		hasAffixes = hasAffixes || l.spec.NamePrefix != "" && strings.HasPrefix(name, l.spec.NamePrefix)
		hasAffixes = hasAffixes || l.spec.NameSuffix != "" && strings.HasSuffix(name, l.spec.NameSuffix)
		for _, file := range l.Resources {
			docs = append(docs, b.documentsOf(file)...)
		}
		if l == asking {
			continue
		}
		for _, g := range l.spec.ConfigMapGenerator {
			objects = append(objects, identity{kind: kinds.ConfigMap, name: g.Name})
		}
		for _, g := range l.spec.SecretGenerator {
			objects = append(objects, identity{kind: kinds.Secret, name: g.Name})
		}
	}
	for _, doc := range docs {
		objects = append(objects, doc.identity)
	}
	return slices.ContainsFunc(objects, func(id identity) bool {
		return (kind == "" || id.kind == kind) && (name == "" || name == id.name || hasAffixes && strings.Contains(name, id.name))
	})
}

// targetPatches gives a target to each patch that names its object itself. Kustomize fails on such a patch when the object
// is not there, and passes over one with a target. So a patch for an unseen base no longer costs the whole build.
//
//nolint:staticcheck // Kustomize still reads its deprecated fields.
func (b *build) targetPatches() {
	for l, spec := range b.specs {
		var patches []types.Patch
		for _, entry := range spec.PatchesStrategicMerge {
			p := types.Patch{Path: string(entry)}
			if isInline(p.Path) {
				p = types.Patch{Patch: p.Path}
			}
			patches = append(patches, b.withTarget(l, p)...)
		}
		for _, p := range spec.Patches {
			patches = append(patches, b.withTarget(l, p)...)
		}
		spec.PatchesStrategicMerge = nil
		spec.Patches = patches
		b.specs[l] = spec
	}
}

func (b *build) withTarget(l *Layer, p types.Patch) []types.Patch {
	docs := documents("", []byte(p.Patch))
	if p.Path != "" {
		docs = b.documentsOf(path.Join(l.Dir, p.Path))
	}
	if p.Target != nil || len(docs) == 0 {
		return []types.Patch{p}
	}
	var patches []types.Patch
	for _, doc := range docs {
		text, err := manifest.JSON(doc.Root)
		if err != nil || doc.kind == "" || doc.name == "" {
			return []types.Patch{p}
		}
		id := resid.ResId{Gvk: resid.Gvk{Kind: regexp.QuoteMeta(doc.kind)}, Name: regexp.QuoteMeta(doc.name), Namespace: regexp.QuoteMeta(doc.namespace)}
		patches = append(patches, types.Patch{Patch: string(text), Target: &types.Selector{ResId: id}, Options: p.Options})
	}
	return patches
}
