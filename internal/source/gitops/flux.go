package gitops

import (
	"cmp"
	"context"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"secret-audit/internal/source"
	"secret-audit/internal/source/kustomize"
)

type kustomizationSpec struct {
	Path            string         `json:"path"`
	SourceRef       reference      `json:"sourceRef"`
	TargetNamespace string         `json:"targetNamespace"`
	NamePrefix      string         `json:"namePrefix"`
	NameSuffix      string         `json:"nameSuffix"`
	Patches         []inlinePatch  `json:"patches"`
	Components      []string       `json:"components"`
	IgnoreMissing   bool           `json:"ignoreMissingComponents"`
	PostBuild       *postBuild     `json:"postBuild"`
	KubeConfig      *kubeConfig    `json:"kubeConfig"`
	CommonMetadata  commonMetadata `json:"commonMetadata"`
}

type commonMetadata struct {
	Labels map[string]string `json:"labels"`
}

// kubeConfig sends what is rendered to another cluster.
type kubeConfig struct {
	SecretRef    reference `json:"secretRef"`
	ConfigMapRef reference `json:"configMapRef"`
}

func (q *Queue) target(o *object, config *kubeConfig) *scope {
	if config == nil {
		return o.scope
	}
	return q.scope(o.scope.entry, "kubeconfig "+cmp.Or(config.SecretRef.Name, config.ConfigMapRef.Name))
}

func (q *Queue) kustomization(ctx context.Context, o *object) {
	var spec kustomizationSpec
	if !o.decode(&spec) {
		return
	}
	from := q.sourceOf(o, spec.SourceRef)
	at, why := q.locateInSource(ctx, o, spec.SourceRef, spec.Path)
	if why != "" {
		o.gap(why, cmp.Or(at.hint, pipeHint), o.inputs(from))
		return
	}
	changes := kustomize.Changes{
		Namespace: spec.TargetNamespace, NamePrefix: spec.NamePrefix, NameSuffix: spec.NameSuffix, Patches: o.patches(spec.Patches, "spec", "patches"),
	}
	changes.Labels = spec.CommonMetadata.Labels
	changes.Components = slices.DeleteFunc(spec.Components, func(name string) bool { return spec.IgnoreMissing && !q.Tree.IsDir(path.Join(at.dir, name)) })
	if kustomize.Find(q.Tree, at.dir) == "" {
		changes.Resources = q.generated(at.dir, q.ignoredBy(from, at))
	}
	var built source.Batch
	q.Renderer.Kustomization(ctx, at.dir, changes, &built)
	q.substitute(o, spec.PostBuild, &built)
	q.admit(q.target(o, spec.KubeConfig), &built)
}

// generated lists what Flux builds of a folder with no kustomization: every YAML file, and each folder that has one, as a whole.
func (q *Queue) generated(dir string, ignored *ignored) []string {
	var resources []string
	q.walk(dir, func(name string, entry fs.DirEntry) bool {
		file := name
		if entry.IsDir() {
			file = kustomize.Find(q.Tree, name)
		} else if path.Ext(name) != ".yaml" && path.Ext(name) != ".yml" {
			return false
		}
		if file == "" || ignored.has(file) {
			return true
		}
		resources = append(resources, name)
		return false
	})
	return resources
}

func (q *Queue) sourceOf(o *object, ref reference) *object {
	ref.Namespace = cmp.Or(ref.Namespace, o.Namespace)
	return q.find(o, ref)
}

// locateInSource finds a path of a Flux source.
func (q *Queue) locateInSource(ctx context.Context, o *object, ref reference, written string) (sourceFolder, string) {
	from := q.sourceOf(o, ref)
	switch {
	case ref.Kind == "ExternalArtifact":
		return q.locateInArtifact(ctx, o, ref.Name, written)
	case from != nil && from.Kind == gitRepository:
	case from != nil, ref.Kind != gitRepository && path.Clean("/"+written) == "/":
		// Every repository has a root, so that path says nothing of whose it is.
		return sourceFolder{}, "its source is remote, and nothing is fetched"
	}
	return q.locate(ctx, o, fluxGit(from), written)
}

type artifactGenerator struct {
	Sources []struct {
		reference `json:",embed"`
		Alias     string `json:"alias"`
	} `json:"sources"`
	Artifacts []struct {
		Name string `json:"name"`
		Copy []struct {
			From string `json:"from"`
			To   string `json:"to"`
		} `json:"copy"`
	} `json:"artifacts"`
}

// locateInArtifact follows a path back through an ArtifactGenerator that copies whole folders.
func (q *Queue) locateInArtifact(ctx context.Context, o *object, name, written string) (sourceFolder, string) {
	for _, generator := range o.scope.ofKind("ArtifactGenerator") {
		var spec artifactGenerator
		_ = json.Unmarshal(generator.Spec, &spec, lenient) // What cannot be read makes no artifact.
		for _, artifact := range spec.Artifacts {
			for _, copied := range slices.Backward(artifact.Copy) {
				to := strings.TrimSuffix(path.Clean("/"+strings.TrimPrefix(copied.To, "@artifact")), "/")
				rest, below := strings.CutPrefix(path.Clean("/"+written)+"/", to+"/")
				for _, from := range spec.Sources {
					folder, ours := strings.CutPrefix(copied.From, "@"+from.Alias+"/")
					if folder, whole := strings.CutSuffix(folder, "**"); artifact.Name == name && below && ours && whole && from.Kind != "ExternalArtifact" {
						return q.locateInSource(ctx, generator, from.reference, path.Join(folder, rest))
					}
				}
			}
		}
	}
	return sourceFolder{}, "its source is an artifact that is not a copy of a folder here"
}

func (s *scope) ofKind(kind string) []*object {
	var found []*object
	for ref, o := range s.named {
		if ref.Kind == kind {
			found = append(found, o)
		}
	}
	slices.SortFunc(found, func(a, b *object) int { return cmp.Compare(a.String(), b.String()) })
	return found
}
