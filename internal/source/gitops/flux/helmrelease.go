package flux

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"secret-audit/internal/source"
	"secret-audit/internal/source/gitops"
	"secret-audit/internal/source/helm"
	"secret-audit/internal/source/kustomize"
	"secret-audit/internal/util/laxjson"
)

// chartSpec is a HelmRelease's chart.spec, or the spec of a HelmChart.
type chartSpec struct {
	Chart         string           `json:"chart"`
	Version       string           `json:"version"`
	SourceRef     gitops.Reference `json:"sourceRef"`
	ValuesFiles   []string         `json:"valuesFiles"`
	IgnoreMissing bool             `json:"ignoreMissingValuesFiles"`
}

type helmReleaseSpec struct {
	commonSpec `json:",embed"`
	Chart      struct {
		Spec chartSpec `json:"spec"`
	} `json:"chart"`
	ChartRef      gitops.Reference  `json:"chartRef"`
	ReleaseName   string            `json:"releaseName"`
	Values        jsontext.Value    `json:"values"`
	ValuesFrom    []valuesReference `json:"valuesFrom"`
	PostRenderers []struct {
		Kustomize struct {
			Patches []gitops.InlinePatch `json:"patches"`
		} `json:"kustomize"`
	} `json:"postRenderers"`
}

// helmRelease is a HelmRelease that is being rendered.
type helmRelease struct {
	*gitops.Object
	spec helmReleaseSpec
	// chart is the spec of the chart, and chartOwner the object that has it: the HelmRelease itself, or a HelmChart.
	chart      chartSpec
	chartOwner *gitops.Object
}

func renderHelmRelease(ctx context.Context, o *gitops.Object) {
	h := &helmRelease{Object: o, chartOwner: o}
	if !o.Decode(&h.spec) {
		return
	}
	h.chart = h.spec.Chart.Spec
	if named := o.Find(h.spec.ChartRef); named != nil && named.Kind == helmChart {
		h.chartOwner = named
		_ = laxjson.Unmarshal(named.Spec, &h.chart) // One that cannot be read names no chart here.
	}
	release := o.Defaults
	release.Name = releaseName(o.Name, &h.spec)
	release.Namespace = cmp.Or(h.spec.TargetNamespace, o.Namespace, release.Namespace)
	rendered := &source.Batch{}
	if failure := h.render(ctx, release, rendered); failure != nil {
		o.Gap(failure, h.inputs())
		gitops.Embedded{Outer: o.Origin, Namespace: release.Namespace, Sink: rendered, Parsed: o.Tree.Parsed}.InValues(ctx, h.spec.Values, "spec", "values")
	} else {
		rendered = h.postRender(ctx, rendered)
	}
	h.spec.CommonMetadata.apply(rendered)
	o.Deploy(h.spec.destination(), rendered)
}

// releaseName shortens a long name as helm-controller does.
func releaseName(objectName string, spec *helmReleaseSpec) string {
	const longest, kept = 53, 40
	name := cmp.Or(spec.ReleaseName, strings.TrimPrefix(spec.TargetNamespace+"-"+objectName, "-"))
	if len(name) <= longest {
		return name
	}
	sum := sha256.Sum256([]byte(name))
	return name[:kept] + "-" + hex.EncodeToString(sum[:6])
}

func (h *helmRelease) inputs() *source.Inputs {
	named := []*gitops.Object{h.Find(h.spec.ChartRef), h.chartOwner.Find(h.chart.SourceRef), generatorOf(h.Object, h.spec.ChartRef)}
	for _, from := range h.spec.ValuesFrom {
		named = append(named, h.Find(from.Reference))
	}
	return h.Inputs(named...)
}

func (h *helmRelease) render(ctx context.Context, release helm.Release, sink source.Sink) *gitops.Failure {
	folder, failure := h.chartFolder(ctx, &release)
	if failure != nil {
		return failure
	}
	root := gitops.Folder{Tree: folder.Tree, Root: folder.Root, Dir: folder.Root}
	for _, name := range h.chart.ValuesFiles {
		if failure := (gitops.ValuesFile{Folder: root, Written: name}).AddTo(&release, h.chart.IgnoreMissing); failure != nil {
			return failure
		}
	}
	if len(h.chart.ValuesFiles) > 0 {
		release.WithoutDefaults = len(release.Values) > 0
	}
	complete, failure := h.addValues(&release)
	if failure != nil {
		return failure
	}
	failure = h.RenderChart(ctx, folder, release, sink)
	if failure == nil && !complete {
		const why = "it was rendered without the values that it takes from a Secret, or from an object that is not here"
		h.Gap(&gitops.Failure{Why: why}, h.inputs())
	}
	return failure
}

func (h *helmRelease) chartFolder(ctx context.Context, release *helm.Release) (gitops.Folder, *gitops.Failure) {
	if h.spec.ChartRef.Kind == externalArtifact {
		return chartInArtifact(ctx, h.Object, h.spec.ChartRef, release)
	}
	if h.chart.SourceRef.Kind == gitRepository {
		return folderInSource(ctx, h.chartOwner, h.chart.SourceRef, h.chart.Chart)
	}
	field := []string{"spec", "chart", "spec", "version"}
	if h.spec.ChartRef.Name != "" {
		field = []string{"spec", "chartRef"}
	}
	from := cmp.Or(h.chartOwner.Find(h.chart.SourceRef), h.Find(h.spec.ChartRef))
	return h.FetchChart(ctx, from, remoteChart(from, h.chart), field...)
}

// postRender applies the postRenderers.
func (h *helmRelease) postRender(ctx context.Context, rendered *source.Batch) *source.Batch {
	for i, renderer := range h.spec.PostRenderers {
		changes := kustomize.Changes{Patches: h.Patches(renderer.Kustomize.Patches, "spec", "postRenderers", strconv.Itoa(i), "kustomize", "patches")}
		if len(changes.Patches) == 0 {
			continue
		}
		patched := &source.Batch{}
		if !h.Renderer.Patched(ctx, rendered.Objects, changes, patched) {
			const why = "the patches of its postRenderers do not apply, so its chart was read without them"
			h.Gap(&gitops.Failure{Why: why, Hint: "correct them"}, h.Inputs())
			break
		}
		rendered.Remarks(patched)
		rendered = patched
	}
	return rendered
}
