package flux

import (
	"cmp"
	"context"
	"path"

	"secret-audit/internal/source"
	"secret-audit/internal/source/fetch"
	"secret-audit/internal/source/gitops"
	"secret-audit/internal/util/laxjson"
)

// hasSource is false while a path can be found only through a source that another object may yet deploy.
func hasSource(o *gitops.Object, ref gitops.Reference, written string) bool {
	if ref.Kind == externalArtifact {
		return generatorOf(o, ref) != nil
	}
	return o.Find(ref) != nil || o.HasFolder(written)
}

// folderInSource finds a path of the source that an object names.
func folderInSource(ctx context.Context, o *gitops.Object, ref gitops.Reference, written string) (gitops.Folder, *gitops.Failure) {
	from := o.Find(ref)
	// A source that is not defined may be made from this repository. Every repository has a root, so that path is no sign of it.
	isRemote := from != nil || path.Clean("/"+written) == "/"
	switch {
	case ref.Kind == externalArtifact:
		return folderInArtifact(ctx, o, ref, written)
	case ref.Kind != gitRepository && isRemote:
		return gitops.Folder{}, &gitops.Failure{Why: "its source is remote, and nothing is fetched"}
	case from == nil:
		return o.Checkout(ctx, gitops.GitSource{IsPacked: ref.Kind != gitRepository}, written)
	}
	return o.Checkout(ctx, gitSource(from), written)
}

// refFields are the fields of a GitRepository's ref, from the lowest precedence to the highest.
var refFields = []struct{ name, prefix string }{{"branch", "refs/heads/"}, {"tag", "refs/tags/"}, {"semver", ""}, {"name", ""}, {"commit", ""}}

// gitSource reads a GitRepository.
func gitSource(repository *gitops.Object) gitops.GitSource {
	var spec struct {
		URL     string            `json:"url"`
		Ref     map[string]string `json:"ref"`
		Include []struct{}        `json:"include"`
	}
	_ = laxjson.Unmarshal(repository.Spec, &spec) // With no address, it is as good as undefined.
	git := gitops.GitSource{
		Git:       fetch.Git{URL: spec.URL, Revision: "refs/heads/master"},
		DefinedBy: repository,
		Field:     source.Path{"spec", "url"},
		Includes:  len(spec.Include) > 0,
	}
	for _, field := range refFields {
		if value := spec.Ref[field.name]; value != "" {
			git.Revision = field.prefix + value
			git.Field = source.Path{"spec", "ref", field.name}
		}
	}
	return git
}

// remoteChart is the chart that a HelmRepository or an OCIRepository gives. It has no address for any other source, or for nil.
func remoteChart(from *gitops.Object, wanted chartSpec) fetch.Chart {
	var spec struct {
		URL      string `json:"url"`
		Insecure bool   `json:"insecure"`
		Ref      struct {
			Digest       string `json:"digest"`
			SemVer       string `json:"semver"`
			SemverFilter string `json:"semverFilter"`
			Tag          string `json:"tag"`
		} `json:"ref"`
		LayerSelector struct {
			MediaType string `json:"mediaType"`
		} `json:"layerSelector"`
	}
	givesCharts := from != nil && (from.Kind == helmRepository || from.Kind == ociRepository)
	if !givesCharts || laxjson.Unmarshal(from.Spec, &spec) != nil {
		return fetch.Chart{}
	}
	if from.Kind == helmRepository {
		return fetch.Chart{Repository: spec.URL, PlainHTTP: spec.Insecure, Name: wanted.Chart, Version: wanted.Version}
	}
	chart := fetch.Chart{Repository: spec.URL, PlainHTTP: spec.Insecure, Layer: cmp.Or(spec.LayerSelector.MediaType, fetch.FirstLayer)}
	switch {
	case spec.Ref.Digest != "":
		chart.Digest = spec.Ref.Digest
	case spec.Ref.SemVer != "":
		chart.Version = spec.Ref.SemVer
		chart.TagFilter = spec.Ref.SemverFilter
	default:
		chart.Tag = cmp.Or(spec.Ref.Tag, "latest")
	}
	return chart
}
