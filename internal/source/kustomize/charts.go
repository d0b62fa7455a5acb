package kustomize

import (
	"cmp"
	"context"
	"path"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"

	"secret-audit/internal/source"
	"secret-audit/internal/source/helm"
	"secret-audit/internal/util/laxjson"
	"secret-audit/internal/util/redact"
)

// vendoredChart is an entry of helmCharts whose chart lies in the repository, or was fetched.
type vendoredChart struct {
	types.HelmChart
	dir string
}

// chart keeps an entry of helmCharts to be rendered, or makes a gap of it.
func (f *filter) chart(index int, chart types.HelmChart) {
	in := new(source.Inputs).Value(chart).Value(f.spec.HelmGlobals)
	for _, reference := range append([]string{chart.ValuesFile}, chart.AdditionalValuesFiles...) {
		name := path.Join(f.Dir, reference)
		if f.tree.IsFile(name) {
			f.Inputs = append(f.Inputs, name)
			f.valuesFiles = append(f.valuesFiles, name)
			f.tree.AddTo(in, name)
		}
	}
	home := "charts"
	if f.spec.HelmGlobals != nil {
		home = cmp.Or(f.spec.HelmGlobals.ChartHome, home)
	}
	dir := path.Join(f.Dir, home, chart.Name)
	if chart.Repo != "" && chart.Version != "" {
		dir = path.Join(f.Dir, home, chart.Name+"-"+chart.Version, chart.Name)
	}
	// Kustomize leaves what it has pulled here. That is in no commit, so the two sides of a gate would differ.
	if helm.IsChart(f.tree, dir) && !f.tree.Git.Ignores(dir) {
		f.charts = append(f.charts, vendoredChart{HelmChart: chart, dir: f.tree.Real(dir)})
		return
	}
	part := "chart " + redact.Name(chart.Name, redact.Position(index))
	gap := f.gap(chart.Name, part, "it is not vendored, and nothing is fetched", "run `kustomize build --enable-helm`, and pipe the output to `-f -`")
	gap.Inputs = in.OfGap()
	if chart.Repo != "" {
		f.awaitChart(index, chart)
	}
}

// renderCharts holds the objects of each layer's vendored charts, for Kustomize to go on with.
func (b *build) renderCharts(ctx context.Context, sink source.Sink) {
	for _, l := range b.stack {
		for _, chart := range l.charts {
			release, err := b.releaseOf(l, chart)
			if err != nil {
				sink.Gap(b.unbuilt([]*Layer{l}, true, "the values of one of its helmCharts cannot be read", "correct them"))
				continue
			}
			var rendered source.Batch
			parts := helm.Renderer{Tree: b.tree, Worker: b.worker}.Render(ctx, chart.dir, release, &rendered)
			b.ChartFiles = append(b.ChartFiles, parts.Owned...)
			for i := range rendered.Objects {
				markAsHelms(&rendered.Objects[i])
			}
			b.hold(l, rendered.Objects)
			rendered.Remarks(sink)
		}
	}
}

// markAsHelms has Kustomize leave an object in the namespace that its chart gave it. Kustomize takes the mark off again.
func markAsHelms(o *source.Object) {
	node, err := kyaml.ConvertJSONToYamlNode(string(o.JSON))
	if err != nil || node.PipeE(kyaml.SetAnnotation(konfig.HelmGeneratedAnnotation, "true")) != nil {
		return // Kustomize fails on it too, and says so.
	}
	if marked, err := node.MarshalJSON(); err == nil {
		o.JSON = marked
	}
}

func (b *build) releaseOf(l *Layer, chart vendoredChart) (helm.Release, error) {
	release := helm.Release{Name: chart.ReleaseName, Namespace: chart.Namespace, KubeVersion: chart.KubeVersion}
	for _, above := range b.above(l, b.stack) {
		release.Namespace = cmp.Or(release.Namespace, above.spec.Namespace)
	}
	release.Namespace = cmp.Or(release.Namespace, "default")
	var files []helm.ValuesFile
	for _, reference := range append([]string{chart.ValuesFile}, chart.AdditionalValuesFiles...) {
		file := helm.ValuesFile{Name: b.tree.Show(path.Join(l.Dir, reference))}
		if reference != "" {
			var err error
			if file.Text, err = source.ReadText(b.tree.FS, path.Join(l.Dir, reference)); err != nil {
				return release, err
			}
		}
		files = append(files, file)
	}
	inline := helm.ValuesFile{Name: b.tree.Show(l.File), Text: laxjson.Marshal(chart.ValuesInline)}
	switch chart.ValuesMerge {
	case "merge":
		release.Values = []helm.ValuesFile{inline, files[0]}
	case "replace":
		release.Values = []helm.ValuesFile{inline}
	default:
		release.Values = []helm.ValuesFile{files[0], inline}
	}
	release.Values = append(release.Values, files[1:]...)
	return release, release.Check()
}
