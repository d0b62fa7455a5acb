package kustomize

import (
	"path"
	"regexp"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/resid"

	"secret-audit/internal/source/manifest"
)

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
