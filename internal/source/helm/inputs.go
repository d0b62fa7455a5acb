package helm

import (
	"bytes"
	"maps"
	"regexp"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/chart/common"
	chart "helm.sh/helm/v4/pkg/chart/v2"

	"secret-audit/internal/api"
	"secret-audit/internal/source"
	"secret-audit/internal/source/repo"
	"secret-audit/internal/util/redact"
)

func table(values map[string]any, name string) map[string]any {
	switch inner := values[name].(type) {
	case map[string]any:
		return inner
	case common.Values:
		return inner
	}
	return nil
}

// reportAbsent makes a gap of each dependency that is not in the tree. Helm has by now dropped those that the values switch off.
func (r *renderer) reportAbsent(c *chart.Chart, values map[string]any) {
	for i, d := range c.Metadata.Dependencies {
		declared, isAbsent := r.absent[[2]string{d.Name, d.Repository}]
		if !isAbsent || hasSubchart(c, d.Name) {
			continue
		}
		in := r.Release.inputs()
		addDependency(in, c, d, declared.Name)
		in.Value(map[string]any{d.Name: values[d.Name], "global": values["global"]})
		addOverrides(in, c)
		declared.Version = d.Version // Another chart may declare the same dependency.
		r.Problems = append(r.Problems, problem{
			Remote: remoteOf(c, r.owners[c.Raw[0]], declared),
			Part:   "dependency " + redact.Name(declared.Name, redact.Position(i)) + " of ", Inputs: in.Done(),
			Why: "it is not vendored, and nothing is fetched", Hint: "run `helm dependency build` first, or " + pipeHint,
		})
	}
	for _, sub := range c.Dependencies() {
		r.reportAbsent(sub, table(values, sub.Name()))
	}
}

// addDependency adds which chart a dependency is, with the version that the lock file picks from a range.
func addDependency(in *source.Inputs, c *chart.Chart, d *chart.Dependency, name string) {
	defer in.Of("")
	in.Of("dependency " + redact.Name(name, redact.Withheld)).Exact(strings.Join([]string{name, d.Name, d.Repository}, " ")).Version(d.Version)
	if c.Lock == nil {
		return
	}
	for _, locked := range c.Lock.Dependencies {
		if locked != nil && locked.Name == name {
			in.Of("Chart.lock").Version(locked.Version)
		}
	}
}

var definition = regexp.MustCompile("\\b(?:define|block)\\s*[\"`]([^\"`]*)")

// addOverrides adds the templates with which a chart may replace a dependency's helpers: those that define a name that is not the chart's own.
func addOverrides(in *source.Inputs, c *chart.Chart) {
	for _, file := range c.Templates {
		isForeign := func(found [][]byte) bool { return !bytes.HasPrefix(found[1], []byte(c.Name()+".")) }
		if slices.ContainsFunc(definition.FindAllSubmatch(file.Data, -1), isForeign) {
			in.Text(file.Data)
		}
	}
}

// sharedInputs stands for what any template can use: the values, the helpers and the dependencies that hold more of them.
func (r *renderer) sharedInputs() api.GapInput {
	in := r.Release.inputs()
	in.Value(r.values["Values"])
	for _, d := range r.chart.Metadata.Dependencies {
		addDependency(in, r.chart, d, r.absent[[2]string{d.Name, d.Repository}].Name)
	}
	for _, name := range slices.Sorted(maps.Keys(r.origins)) {
		text := r.origins[name].file.Data
		if strings.Contains(name, "/templates/") && definition.Match(text) {
			in.Of(name).Text(text)
		}
	}
	return in.Done()
}

// templateInputs is what one template uses beside sharedInputs.
func (r *renderer) templateInputs(t *template) api.GapInput {
	in := new(source.Inputs).Of(r.nameOf(t.file)).Text(t.file.Data)
	for _, file := range t.chart.Files {
		isRead := bytes.Contains(t.file.Data, []byte(".Files")) || slices.Contains(r.Parts.Included, r.places[file])
		if isRead && !repo.IsProse(file.Name) {
			in.Of(r.nameOf(file)).Exact(file.Name).Text(file.Data)
		}
	}
	return in.Done()
}
