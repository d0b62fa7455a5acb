package flux

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"secret-audit/internal/model/kinds"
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
	ChartRef    gitops.Reference `json:"chartRef"`
	ReleaseName string           `json:"releaseName"`
	Values      jsontext.Value   `json:"values"`
	ValuesFrom  []struct {
		gitops.Reference `json:",embed"`
		ValuesKey        string `json:"valuesKey"`
		TargetPath       string `json:"targetPath"`
		Optional         bool   `json:"optional"`
	} `json:"valuesFrom"`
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
		gitops.Embedded{Outer: o.Origin, Namespace: release.Namespace, Sink: rendered}.InValues(ctx, h.spec.Values, "spec", "values")
	} else {
		rendered = h.postRender(ctx, rendered)
	}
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
	named := []*gitops.Object{h.Find(h.spec.ChartRef), h.chartOwner.Find(h.chart.SourceRef)}
	for _, from := range h.spec.ValuesFrom {
		named = append(named, h.Find(from.Reference))
	}
	return h.Inputs(named...)
}

func (h *helmRelease) render(ctx context.Context, release helm.Release, sink source.Sink) *gitops.Failure {
	folder, failure := h.chartFolder(ctx)
	if failure != nil {
		return failure
	}
	root := gitops.Folder{Tree: folder.Tree, Root: folder.Root, Dir: folder.Root}
	for _, name := range h.chart.ValuesFiles {
		if failure := root.AddValues(&release, name, h.chart.IgnoreMissing); failure != nil {
			return failure
		}
	}
	release.WithoutDefaults = len(release.Values) > 0
	complete := h.addValues(&release)
	failure = h.RenderChart(ctx, folder, release, sink)
	if failure == nil && !complete {
		const why = "it was rendered without the values that it takes from a Secret, or from an object that is not here"
		h.Gap(&gitops.Failure{Why: why}, h.inputs())
	}
	return failure
}

func (h *helmRelease) chartFolder(ctx context.Context) (gitops.Folder, *gitops.Failure) {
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

// addValues adds valuesFrom and values, and reports whether all of them could be had. The values of Secrets never are:
// a chart may put them into a name, which would be printed.
func (h *helmRelease) addValues(release *helm.Release) (complete bool) {
	complete = true
	for _, from := range h.spec.ValuesFrom {
		found := h.Find(from.Reference)
		switch {
		case found == nil && from.Optional:
		case from.Kind == kinds.Secret && from.TargetPath != "": // One field of a Secret is a password, and decides no right.
		case found == nil || from.Kind != kinds.ConfigMap:
			complete = false
		case from.TargetPath != "":
			release.Set = append(release.Set, from.TargetPath+"="+found.Data[cmp.Or(from.ValuesKey, "values.yaml")])
		default:
			text := found.Data[cmp.Or(from.ValuesKey, "values.yaml")]
			release.Values = append(release.Values, helm.ValuesFile{Name: found.At().File, Text: []byte(text), Inline: true})
		}
	}
	release.Values = append(release.Values, helm.ValuesFile{Name: h.At().File, Text: h.spec.Values, Inline: true})
	return complete
}

// postRender applies the postRenderers, and then the common labels.
func (h *helmRelease) postRender(ctx context.Context, rendered *source.Batch) *source.Batch {
	var steps []kustomize.Changes
	for i, renderer := range h.spec.PostRenderers {
		patches := h.Patches(renderer.Kustomize.Patches, "spec", "postRenderers", strconv.Itoa(i), "kustomize", "patches")
		steps = append(steps, kustomize.Changes{Patches: patches})
	}
	for _, changes := range append(steps, kustomize.Changes{Labels: h.spec.CommonMetadata.Labels}) {
		if len(changes.Patches)+len(changes.Labels) == 0 {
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
