package flux

import (
	"context"
	"io/fs"
	"path"
	"slices"

	"secret-audit/internal/source"
	"secret-audit/internal/source/gitops"
	"secret-audit/internal/source/kustomize"
	"secret-audit/internal/util/laxjson"
)

type kustomizationSpec struct {
	commonSpec    `json:",embed"`
	Path          string               `json:"path"`
	SourceRef     gitops.Reference     `json:"sourceRef"`
	NamePrefix    string               `json:"namePrefix"`
	NameSuffix    string               `json:"nameSuffix"`
	Patches       []gitops.InlinePatch `json:"patches"`
	Components    []string             `json:"components"`
	IgnoreMissing bool                 `json:"ignoreMissingComponents"`
	PostBuild     postBuild            `json:"postBuild"`
}

func kustomizationNeeds(o *gitops.Object) gitops.Need {
	var spec kustomizationSpec
	_ = laxjson.Unmarshal(o.Spec, &spec) // Rendering reports a spec that cannot be read.
	switch {
	case !hasSource(o, spec.SourceRef, spec.Path):
		return gitops.NeedsSource
	case !spec.PostBuild.hasVariables(o):
		return gitops.NeedsValues
	}
	return gitops.NeedsNothing
}

func renderKustomization(ctx context.Context, o *gitops.Object) {
	var spec kustomizationSpec
	if !o.Decode(&spec) {
		return
	}
	from := o.Find(spec.SourceRef)
	folder, failure := folderInSource(ctx, o, spec.SourceRef, spec.Path)
	if failure != nil {
		o.Gap(failure, o.Inputs(from, generatorOf(o, spec.SourceRef)))
		return
	}
	isIgnored := func(component string) bool {
		return spec.IgnoreMissing && !o.Tree.IsDir(path.Join(folder.Dir, component))
	}
	changes := kustomize.Changes{
		Namespace:  spec.TargetNamespace,
		NamePrefix: spec.NamePrefix,
		NameSuffix: spec.NameSuffix,
		Patches:    o.Patches(spec.Patches, "spec", "patches"),
		Components: slices.DeleteFunc(spec.Components, isIgnored),
	}
	if kustomize.Find(o.Tree, folder.Dir) == "" {
		changes.Resources = generatedResources(folder, newIgnoreRules(from, folder))
	}
	var built source.Batch
	o.Renderer.Kustomization(ctx, folder.Dir, changes, &built)
	spec.PostBuild.apply(o, &built)
	spec.CommonMetadata.apply(&built)
	o.Deploy(spec.destination(), &built)
}

// generatedResources lists what Flux builds of a folder with no kustomization: every YAML file, and each folder that has one, as a whole.
func generatedResources(folder gitops.Folder, rules *ignoreRules) []string {
	var resources []string
	folder.Tree.Walk(folder.Dir, func(name string, entry fs.DirEntry) bool {
		file := name
		if entry.IsDir() {
			file = kustomize.Find(folder.Tree, name)
		} else if path.Ext(name) != ".yaml" && path.Ext(name) != ".yml" {
			return false
		}
		if file == "" || rules.ignore(file) {
			return true
		}
		resources = append(resources, name)
		return false
	})
	return resources
}
