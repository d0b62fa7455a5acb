package helm

import (
	"cmp"
	"context"
	"io/fs"
	"maps"
	"slices"
	"strconv"
	"strings"

	"helm.sh/helm/v4/pkg/chart/common"
	"helm.sh/helm/v4/pkg/chart/common/util"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	"helm.sh/helm/v4/pkg/engine"

	"secret-audit/internal/api"
	"secret-audit/internal/source/repo"
	"secret-audit/internal/source/sandbox"
)

// Job renders a chart in the sandbox.
var Job = sandbox.Job[request, rendering]{Name: "helm", Do: render}

type request struct {
	Dir     string
	Release Release
	Fetched []remoteDependency
}

// rendering is what comes back from the sandbox. Its paths are the tree's.
type rendering struct {
	Outputs  []output
	Problems []problem
	// SharedInputs are inputs of each problem in a template. They are large, and so come back once.
	SharedInputs api.GapInput
	// Failure is set where nothing could be rendered.
	Failure *problem
	Parts   Parts
}

type output struct {
	// Template is the file, and Source its text.
	Template, Source string
	// Other is Text with other random values, or empty if the chart uses none.
	Text, Other string
}

// problem is a gap in a template, or else in a part of the chart.
type problem struct {
	Template string
	Line     int
	// Part is such as "dependency redis of ".
	Part      string
	Why, Hint string
	Inputs    api.GapInput
	// Remote is set for an absent dependency that could be fetched.
	Remote *remoteDependency
}

// What comes back is parsed outside the limits. The largest public charts, with their CRDs, render about 5 MiB.
const largestOutput = 64 << 20

type renderer struct {
	request
	rendering
	tree   repo.Tree
	chart  *chart.Chart
	values common.Values
	// origins gives the file behind each name that Helm knows a template by.
	origins map[string]*template
	// places gives the path in the tree of each file that was loaded.
	places map[*common.File]string
	// absent holds the dependencies that are not in the tree, by the name that they go by and their repository.
	absent map[[2]string]chart.Dependency
	// fetchedPlaces stands in for the archives of the dependencies that were fetched.
	fetchedPlaces map[*chart.Chart]string
	// owners gives the folder of each chart whose dependencies may be fetched. It goes by the chart's first file, since Helm copies a chart that has an alias.
	owners map[*common.File]string
	// nested counts the dependencies taken from elsewhere, which may form a loop.
	nested int
}

type template struct {
	chart *chart.Chart
	file  *common.File
}

func render(files fs.FS, req request) rendering {
	r := &renderer{
		request: req, tree: repo.Tree{FS: files},
		origins: map[string]*template{}, places: map[*common.File]string{}, absent: map[[2]string]chart.Dependency{},
		fetchedPlaces: map[*chart.Chart]string{}, owners: map[*common.File]string{},
	}
	if r.prepare() {
		r.outputs()
	}
	return r.rendering
}

func (r *renderer) fail(why, hint string) { r.Failure = &problem{Why: why, Hint: hint} }

func (r *renderer) prepare() bool {
	var err error
	r.chart, err = r.load(r.Dir)
	if err != nil {
		r.fail(err.Error(), "run `helm lint` on it")
		return false
	}
	if r.Release.WithoutDefaults {
		r.chart.Values = map[string]any{}
	}
	r.addFetched(r.chart, r.Dir)
	r.locateFiles(r.chart, r.Dir)
	supplied, err := r.Release.values()
	if err != nil || r.chart.Metadata.Type == "library" {
		return false // The caller has checked the values.
	}
	capabilities := common.DefaultCapabilities.Copy()
	version, err := common.ParseKubeVersion(r.Release.KubeVersion)
	if err == nil {
		capabilities.KubeVersion = *version
	}
	options := common.ReleaseOptions{Name: cmp.Or(r.Release.Name, r.chart.Name()), Namespace: r.Release.Namespace, Revision: 1, IsInstall: true}
	err = chartutil.ProcessDependencies(r.chart, supplied)
	r.answerClusterQueries(&options, capabilities)
	if err == nil {
		// A values schema may refer to others by URL, so it is not checked.
		r.values, err = util.ToRenderValuesWithSchemaValidation(r.chart, supplied, options, capabilities, true)
	}
	if err != nil {
		r.fail("its values do not fit its dependencies", pipeHint)
		return false
	}
	r.index(r.chart)
	r.reportAbsent(r.chart, table(r.values, "Values"))
	return true
}

func (r *renderer) outputs() {
	first := &fixedRandom{}
	rendered, ok := r.renderWhatWorks(first)
	if !ok {
		return
	}
	var other map[string]string
	if first.used {
		// A second render with other random values shows which text is made anew each time.
		other, _ = r.run(&fixedRandom{seed: 1})
	}
	for _, crd := range r.chart.CRDObjects() {
		rendered[crd.Filename] = string(crd.File.Data)
	}
	size := 0
	for _, name := range slices.Sorted(maps.Keys(rendered)) {
		t := r.origins[name]
		if t == nil || strings.HasSuffix(name, "NOTES.txt") {
			continue
		}
		out := output{Template: r.places[t.file], Source: string(t.file.Data), Text: rendered[name]}
		if other[name] != out.Text {
			out.Other = other[name]
		}
		size += max(len(out.Text), len(out.Other))
		r.Outputs = append(r.Outputs, out)
	}
	if size > largestOutput {
		r.Outputs = nil
		r.fail("what it renders passes the limit of "+strconv.Itoa(largestOutput>>20)+" MiB", pipeHint)
	}
}

func (r *renderer) run(random *fixedRandom) (map[string]string, error) {
	return r.runWith(random, r.freshValues())
}

func (r *renderer) runWith(random *fixedRandom, values common.Values) (map[string]string, error) {
	return engine.Engine{CustomTemplateFuncs: random.functions()}.RenderWithContext(context.Background(), r.chart, values)
}

// freshValues is a copy. A template may keep a certificate that it has made in the values, where the next render must not find it.
func (r *renderer) freshValues() common.Values {
	values := maps.Clone(r.values)
	values["Values"] = copyOf(r.values["Values"])
	return values
}

// copyOf copies the mappings of some values, which are all that a template can change.
func copyOf(value any) any {
	switch v := value.(type) {
	case common.Values:
		return common.Values(copyOfTable(v))
	case map[string]any:
		return copyOfTable(v)
	case []any:
		items := slices.Clone(v)
		for i, item := range items {
			items[i] = copyOf(item)
		}
		return items
	}
	return value
}

func copyOfTable(values map[string]any) map[string]any {
	copied := maps.Clone(values)
	for key, value := range copied {
		copied[key] = copyOf(value)
	}
	return copied
}
