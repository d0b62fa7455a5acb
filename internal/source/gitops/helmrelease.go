package gitops

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"secret-audit/internal/model/kinds"
	"secret-audit/internal/source"
	"secret-audit/internal/source/helm"
	"secret-audit/internal/source/kustomize"
)

// chartSpec is a HelmRelease's chart.spec, or the spec of a HelmChart.
type chartSpec struct {
	Chart         string    `json:"chart"`
	Version       string    `json:"version"`
	SourceRef     reference `json:"sourceRef"`
	ValuesFiles   []string  `json:"valuesFiles"`
	IgnoreMissing bool      `json:"ignoreMissingValuesFiles"`
}

type helmReleaseSpec struct {
	Chart struct {
		Spec chartSpec `json:"spec"`
	} `json:"chart"`
	ChartRef        reference      `json:"chartRef"`
	ReleaseName     string         `json:"releaseName"`
	TargetNamespace string         `json:"targetNamespace"`
	Values          jsontext.Value `json:"values"`
	ValuesFrom      []struct {
		reference  `json:",embed"`
		ValuesKey  string `json:"valuesKey"`
		TargetPath string `json:"targetPath"`
		Optional   bool   `json:"optional"`
	} `json:"valuesFrom"`
	PostRenderers []struct {
		Kustomize struct {
			Patches []inlinePatch `json:"patches"`
		} `json:"kustomize"`
	} `json:"postRenderers"`
	KubeConfig     *kubeConfig    `json:"kubeConfig"`
	CommonMetadata commonMetadata `json:"commonMetadata"`
}

func (q *Queue) helmRelease(ctx context.Context, o *object) {
	var spec helmReleaseSpec
	if !o.decode(&spec) {
		return
	}
	chart, holder := spec.Chart.Spec, o
	named := []*object{q.sourceOf(o, spec.ChartRef)}
	if named[0] != nil && named[0].Kind == "HelmChart" {
		holder = named[0]
		_ = json.Unmarshal(holder.Spec, &chart, lenient) // One that cannot be read names no chart here.
	}
	named = append(named, q.sourceOf(holder, chart.SourceRef))
	for _, from := range spec.ValuesFrom {
		named = append(named, q.sourceOf(o, from.reference))
	}
	release := q.Release
	release.Name = releaseName(o, &spec)
	release.Namespace = cmp.Or(spec.TargetNamespace, o.Namespace, release.Namespace)
	var at sourceFolder
	var why, hint string
	if chart.SourceRef.Kind == gitRepository {
		at, why = q.locateInSource(ctx, holder, chart.SourceRef, chart.Chart)
	} else {
		at, why, hint = q.fetchForFlux(ctx, o, cmp.Or(named[1], named[0]), chart, spec.ChartRef.Name != "")
	}
	if why == "" {
		why = q.valuesFiles(&release, at, at.root, chart.ValuesFiles, chart.IgnoreMissing)
	}
	release.WithoutDefaults = len(release.Values) > 0
	whole := q.fluxValues(o, &spec, &release)
	var rendered source.Batch
	if why = cmp.Or(why, q.unrenderable(at, release)); why != "" {
		o.gap(why, cmp.Or(hint, at.hint, pipeHint), o.inputs(named...))
		embedded(o, spec.Values, release.Namespace, &rendered, "spec", "values")
		q.admit(q.target(o, spec.KubeConfig), &rendered)
		return
	}
	if !whole {
		o.gap("it was rendered without the values that it takes from a Secret, or from an object that is not here", "except this gap", o.inputs(named...))
	}
	q.renderChart(ctx, at, release, &rendered)
	q.admit(q.target(o, spec.KubeConfig), q.postRender(ctx, o, &spec, &rendered))
}

// releaseName shortens a long name as helm-controller does.
func releaseName(o *object, spec *helmReleaseSpec) string {
	const longest, kept = 53, 40
	name := cmp.Or(spec.ReleaseName, strings.TrimPrefix(spec.TargetNamespace+"-"+o.Name, "-"))
	if len(name) <= longest {
		return name
	}
	sum := sha256.Sum256([]byte(name))
	return name[:kept] + "-" + hex.EncodeToString(sum[:6])
}

// fluxValues adds the values of a release, and reports whether all of them could be had. Those of Secrets never are:
// a chart may put them into a name, which would be printed.
func (q *Queue) fluxValues(o *object, spec *helmReleaseSpec, release *helm.Release) (whole bool) {
	whole = true
	for _, from := range spec.ValuesFrom {
		found := q.sourceOf(o, from.reference)
		if found == nil || from.Kind != kinds.ConfigMap {
			// One field of a Secret is a password, and decides no right.
			whole = whole && (found == nil && from.Optional || from.Kind == kinds.Secret && from.TargetPath != "")
			continue
		}
		text := found.Data[cmp.Or(from.ValuesKey, "values.yaml")]
		if from.TargetPath != "" {
			release.Set = append(release.Set, from.TargetPath+"="+text)
		} else {
			release.Values = append(release.Values, helm.ValuesFile{Name: found.at().File, Text: []byte(text), Inline: true})
		}
	}
	release.Values = append(release.Values, helm.ValuesFile{Name: o.at().File, Text: spec.Values, Inline: true})
	return whole
}

func (q *Queue) postRender(ctx context.Context, o *object, spec *helmReleaseSpec, rendered *source.Batch) *source.Batch {
	var steps []kustomize.Changes
	for i, renderer := range spec.PostRenderers {
		steps = append(steps, kustomize.Changes{Patches: o.patches(renderer.Kustomize.Patches, "spec", "postRenderers", strconv.Itoa(i), "kustomize", "patches")})
	}
	for _, changes := range append(steps, kustomize.Changes{Labels: spec.CommonMetadata.Labels}) {
		if len(changes.Patches)+len(changes.Labels) == 0 {
			continue
		}
		patched := &source.Batch{}
		if !q.Renderer.Patched(ctx, rendered.Objects, changes, patched) {
			o.gap("the patches of its postRenderers do not apply, so its chart was read without them", "correct them", o.inputs())
			break
		}
		rendered.Remarks(patched)
		rendered = patched
	}
	return rendered
}
