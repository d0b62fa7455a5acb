// Package helm renders charts in-process, as `helm template` would with no cluster and no network.
package helm

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"helm.sh/helm/v4/pkg/chart/common"
	"helm.sh/helm/v4/pkg/chart/common/util"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	"helm.sh/helm/v4/pkg/engine"
	"helm.sh/helm/v4/pkg/strvals"

	"secret-audit/internal/ident"
	"secret-audit/internal/source"
	"secret-audit/internal/source/manifest"
	"secret-audit/internal/source/repo"
)

// Release says how to render a chart.
type Release struct {
	// Name is the chart's own when empty.
	Name      string
	Namespace string
	// Values are the contents of values files, and Set the arguments of --set. Later ones win.
	Values      []ValuesFile
	Set         []string
	KubeVersion string
}

// ValuesFile is a values file that has been read.
type ValuesFile struct {
	Name string
	Text []byte
}

// Check reports a values file or a --set that cannot be parsed.
func (r Release) Check() error {
	_, err := r.values()
	return err
}

func (r Release) values() (map[string]any, error) {
	values := map[string]any{}
	for _, file := range r.Values {
		more, err := loader.LoadValues(bytes.NewReader(file.Text))
		if err != nil {
			if _, broken := manifest.Parse(file.Text, ident.Location{File: file.Name, Line: 1}); broken != nil {
				return nil, broken
			}
			return nil, fmt.Errorf("%s: a values file must be a YAML mapping", file.Name)
		}
		values = loader.MergeMaps(values, more)
	}
	for i, assignment := range r.Set {
		if strvals.ParseInto(assignment, values) != nil {
			return nil, fmt.Errorf("--set number %d is not of the form KEY=VALUE", i+1)
		}
	}
	return values, nil
}

// IsChart reports whether a folder is a chart.
func IsChart(tree repo.Tree, dir string) bool { return tree.IsFile(path.Join(dir, "Chart.yaml")) }

var ownFiles = regexp.MustCompile(`^(templates|charts|crds|files|ci|tests|values)(/|$)|(^|/)[^/]*values[^/]*$|^(Chart|requirements)\.`)

// Owns reports whether a file, given by its path within a chart, is a part of the chart and no manifest.
func Owns(name string) bool { return ownFiles.MatchString(name) }

type renderer struct {
	tree    repo.Tree
	dir     string
	release Release
	sink    source.Sink
	chart   *chart.Chart
	// origins gives, for the name that Helm knows a template by, its file and its text.
	origins map[string]*template
	// nested counts the dependencies taken from elsewhere, which may form a loop.
	nested int
}

// Render hands on the objects of a chart, its hooks and crds included. What cannot be rendered is a gap.
func Render(ctx context.Context, tree repo.Tree, dir string, release Release, sink source.Sink) {
	r := &renderer{tree: tree, dir: dir, release: release, sink: sink, origins: map[string]*template{}}
	values, ok := r.prepare()
	if !ok {
		return
	}
	first := &fixedRandom{}
	rendered, ok := r.render(ctx, values, first)
	if !ok {
		return
	}
	var other map[string]string
	if first.thrown {
		// A second render with other random values shows which text is made anew each time.
		other, _ = engine.Engine{CustomTemplateFuncs: (&fixedRandom{side: 1}).functions()}.RenderWithContext(ctx, r.chart, values)
	}
	for _, crd := range r.chart.CRDObjects() {
		rendered[crd.Filename] = string(crd.File.Data)
	}
	for _, name := range slices.Sorted(maps.Keys(rendered)) {
		if t := r.origins[name]; t != nil && !strings.HasSuffix(name, "NOTES.txt") {
			r.deliver(ctx, t, rendered[name], other[name])
		}
	}
}

func (r *renderer) gap(part, why, hint string) {
	r.sink.Gap(source.Gap{
		What: part + "chart " + r.tree.Show(r.dir), Why: why, Hint: hint,
		Location: ident.Location{File: r.tree.Show(path.Join(r.dir, "Chart.yaml"))},
	})
}

const pipeHint = "pipe the output of `helm template` to `-f -`"

func (r *renderer) prepare() (common.Values, bool) {
	var err error
	r.chart, err = r.load()
	if err != nil {
		r.gap("", err.Error(), "run `helm lint` on it")
		return nil, false
	}
	supplied, err := r.release.values()
	if err != nil || r.chart.Metadata.Type == "library" {
		return nil, false // The caller has checked the values.
	}
	folders := r.folders(r.chart, r.dir)
	capabilities := common.DefaultCapabilities.Copy()
	if version, err := common.ParseKubeVersion(r.release.KubeVersion); err == nil {
		capabilities.KubeVersion = *version
	}
	options := common.ReleaseOptions{Name: r.release.Name, Namespace: r.release.Namespace, Revision: 1, IsInstall: true}
	if options.Name == "" {
		options.Name = r.chart.Name()
	}
	err = chartutil.ProcessDependencies(r.chart, supplied)
	// A values schema may refer to others by URL, so it is not checked.
	values, valuesErr := util.ToRenderValuesWithSchemaValidation(r.chart, supplied, options, capabilities, true)
	if errors.Join(err, valuesErr) != nil {
		r.gap("", "its values do not fit its dependencies", pipeHint)
		return nil, false
	}
	r.index(r.chart, folders)
	return values, true
}

var (
	failedAt      = regexp.MustCompile(`([^\s()"]+/templates/[^\s:()"]+):(\d+)`)
	missingHelper = regexp.MustCompile(`no template "[\w./-]+"`)
)

// render drops each template that fails, with a gap, and renders the rest.
func (r *renderer) render(ctx context.Context, values common.Values, d *fixedRandom) (map[string]string, bool) {
	for {
		rendered, err := engine.Engine{CustomTemplateFuncs: d.functions()}.RenderWithContext(ctx, r.chart, values)
		if err == nil || ctx.Err() != nil {
			return rendered, err == nil
		}
		place := failedAt.FindStringSubmatch(err.Error())
		if place == nil || r.origins[place[1]] == nil {
			r.gap("", "Helm cannot render it", "run `helm template` on it to see the error")
			return nil, false
		}
		t := r.origins[place[1]]
		line, _ := strconv.Atoi(place[2])
		why := "the template fails"
		if missingHelper.MatchString(err.Error()) {
			why = "the template includes one that the chart does not hold"
		} else if strings.Contains(err.Error(), "execution error at") {
			why = "the template refuses these values, or needs one that is not set"
		}
		r.sink.Gap(source.Gap{
			What: t.file, Why: why, Location: ident.Location{File: t.file, Line: line},
			Hint: "pass the chart's values with --values or --set, or " + pipeHint,
		})
		t.chart.Templates = slices.DeleteFunc(slices.Clone(t.chart.Templates), func(f *common.File) bool { return f.Name == t.name })
		delete(r.origins, place[1])
	}
}

func (r *renderer) deliver(ctx context.Context, t *template, text, otherText string) {
	var others []*manifest.Tree
	(&manifest.Reader{Object: func(o source.Object) { others = append(others, treeOf(o)) }}).Read(ctx, strings.NewReader(otherText))
	lines, count := t.align(text), 0
	reader := manifest.Reader{File: t.file, Object: func(o source.Object) {
		if count < len(others) {
			o.Origin.Generated = differs(treeOf(o), others[count])
		}
		count++
		o.Origin.Via = source.Helm
		o.Origin.Namespace = r.release.Namespace
		o.Origin.Locator = locator{rendered: o.Origin.Locator, lines: lines}
		for i := range o.Origin.Shadowed {
			shadow := &o.Origin.Shadowed[i].Origin
			shadow.Locator = locator{rendered: shadow.Locator, lines: lines}
			shadow.Namespace = o.Origin.Namespace
			shadow.Generated = o.Origin.Generated
		}
		r.sink.Object(o)
	}}
	for _, broken := range reader.Read(ctx, strings.NewReader(text)) {
		r.sink.Gap(source.Gap{What: t.file, Why: "what it renders is " + broken.Why, Location: lines.place(broken.Location)})
	}
}

func treeOf(o source.Object) *manifest.Tree {
	root, _ := manifest.ParseJSON(o.JSON, 1)
	return manifest.NewTree("", root)
}

// describe says why a file of a chart cannot be read.
func describe(name string, err error) error {
	if errors.Is(err, fs.ErrInvalid) {
		return fmt.Errorf("%s is not a regular file", name)
	}
	return fmt.Errorf("%s: %s", name, source.Cause(err))
}
