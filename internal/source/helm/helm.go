// Package helm renders charts as `helm template` would with no cluster and no network.
// Helm's own code runs in the sandbox, and the objects are read and located outside it.
package helm

import (
	"context"
	"crypto/sha256"
	"maps"
	"path"
	"regexp"
	"slices"
	"sort"
	"strings"

	releaseutil "helm.sh/helm/v4/pkg/release/v1/util"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/source"
	"secret-audit/internal/source/fetch"
	"secret-audit/internal/source/manifest"
	"secret-audit/internal/source/repo"
	"secret-audit/internal/source/sandbox"
	"secret-audit/internal/util/cache"
)

// IsChart reports whether a folder is a chart.
func IsChart(tree repo.Tree, dir string) bool { return tree.IsFile(path.Join(dir, "Chart.yaml")) }

const (
	// Such as templates/rbac.yaml and values.yaml, which Helm gives a meaning.
	helmFiles = `^(templates|charts|crds)(/|$)|^(Chart|requirements)\.(yaml|lock)$|^values\.(yaml|schema\.json)$`
	// Such as ci/full.yaml and prod-values.yaml, which have a meaning only by custom.
	customaryFiles = `^(files|ci|tests|values)(/|$)|(^|/)[^/]*values[^/]*$`
)

var (
	ownFile    = regexp.MustCompile(helmFiles)
	likelyPart = regexp.MustCompile(helmFiles + `|` + customaryFiles)
)

// Owns reports whether Helm itself reads a file, given by its path within a chart.
func Owns(name string) bool { return ownFile.MatchString(name) }

// LikelyPart reports whether such a file is probably a part of the chart. It may be a manifest all the same.
func LikelyPart(name string) bool { return likelyPart.MatchString(name) }

// Parts is the files of the tree that a chart answers for.
type Parts struct {
	// Owned are its templates and the like, which are no manifests.
	Owned []string
	// Included are those that a template seems to read through .Files, and so may be templates too.
	Included []string
	// AsksCluster is set where Release.Established may change what it renders.
	AsksCluster bool
}

// Renderer renders the charts of a tree.
type Renderer struct {
	Tree   repo.Tree
	Worker *sandbox.Worker
	// Fetcher, if set, gives the dependencies that are not vendored.
	Fetcher *fetch.Fetcher
	// Parsed, if set, lets several renders parse and hold once what they have in common.
	Parsed *cache.Shared
}

// Render hands on the objects of a chart, its hooks and crds included. What cannot be rendered is a gap.
func (r Renderer) Render(ctx context.Context, dir string, release Release, sink source.Sink) Parts {
	d := delivery{Renderer: r, dir: dir, release: release, sink: sink}
	rendered, read, err := Job.Run(ctx, r.Worker, r.Tree.FS, request{Dir: dir, Release: release})
	// Only a first render tells which dependencies are switched on.
	failures := d.fetchAbsent(ctx, rendered.Problems)
	if len(d.fetched) > 0 {
		rendered, read, err = Job.Run(ctx, r.Worker, r.Tree.FS, request{Dir: dir, Release: release, Fetched: d.fetched})
	}
	if err != nil {
		rendered.Failure = &problem{Why: err.Error(), Hint: "look for a loop in its templates or values, or " + pipeHint}
	}
	if rendered.Failure != nil {
		rendered.Failure.Inputs = d.inputsOf(read)
		d.gap(*rendered.Failure)
		rendered.Parts.Owned = slices.DeleteFunc(read, func(name string) bool { return !Owns(within(dir, name)) })
	}
	for _, p := range rendered.Problems {
		if p.Remote != nil {
			p.explain(failures[p.Remote.Chart])
		}
		if p.Template != "" {
			p.Inputs = new(source.Inputs).Add(rendered.SharedInputs).Add(p.Inputs).Done()
		}
		d.from(p.Template).gap(p)
	}
	for _, out := range rendered.Outputs {
		d.from(out.Template).deliverOnce(ctx, out)
	}
	return rendered.Parts
}

func within(dir, name string) string { return strings.TrimPrefix(name, dir+"/") }

const pipeHint = "pipe the output of `helm template` to `-f -`"

// delivery turns what the sandbox has rendered into objects and gaps.
type delivery struct {
	Renderer
	dir     string
	release Release
	sink    source.Sink
	fetched []remoteDependency
}

// inputsOf stands for a chart of which nothing is known but the files that were read.
func (d *delivery) inputsOf(read []string) api.GapInput {
	supplied, _ := d.release.values() // Values that cannot be parsed count as none.
	in := d.release.inputs().Value(supplied)
	for _, name := range slices.Sorted(slices.Values(read)) {
		if !repo.IsProse(name) {
			in.Exact(within(d.dir, name))
			d.Tree.AddTo(in, name)
		}
	}
	return in.Done()
}

func (d *delivery) gap(p problem) {
	gap := api.Gap{
		What: p.Part + "chart " + d.Tree.Show(d.dir), Reason: api.Unrendered, Why: p.Why, Hint: p.Hint,
		Location: ident.Location{File: d.Tree.Show(path.Join(d.dir, "Chart.yaml"))}, Inputs: []api.GapInput{p.Inputs},
	}
	if p.Template != "" {
		gap.What = d.Tree.Show(p.Template)
		gap.Location = ident.Location{File: gap.What, Line: p.Line}
	}
	d.sink.Gap(gap)
}

func (d *delivery) deliverOnce(ctx context.Context, out output) {
	if d.Parsed == nil {
		d.deliver(ctx, out, d.sink)
		return
	}
	type key struct {
		template, chart, namespace string
		source, text, other        source.Digest
	}
	digest := func(text string) source.Digest { return sha256.Sum256([]byte(text)) }
	rendered := key{
		template: d.Tree.Show(out.Template), chart: d.Tree.Show(d.dir), namespace: d.release.Namespace,
		source: digest(out.Source), text: digest(out.Text), other: digest(out.Other),
	}
	cache.Once(d.Parsed, rendered, func() *source.Batch {
		batch := &source.Batch{}
		d.deliver(ctx, out, batch)
		return batch
	}).To(d.sink)
}

func (d *delivery) deliver(ctx context.Context, out output, sink source.Sink) {
	var others []*manifest.Tree
	readSplit(ctx, manifest.Reader{Authored: true, Object: func(o source.Object) { others = append(others, treeOf(o)) }}, out.Other)
	lines, count := align(out.Source, out.Text), 0
	reader := manifest.Reader{File: d.Tree.Show(out.Template), Authored: true, Object: func(o source.Object) {
		if count < len(others) {
			o.Origin.Generated = differs(treeOf(o), others[count])
		}
		count++
		o.Origin.Via = source.Helm
		o.Origin.Chart = d.Tree.Show(d.dir)
		o.Origin.Namespace = d.release.Namespace
		o.Origin.Locator = locator{rendered: o.Origin.Locator, lines: lines}
		for i := range o.Origin.Shadowed {
			shadow := &o.Origin.Shadowed[i].Origin
			shadow.Locator = locator{rendered: shadow.Locator, lines: lines}
			shadow.Namespace = o.Origin.Namespace
			shadow.Generated = o.Origin.Generated
		}
		sink.Object(o)
	}}
	for _, broken := range readSplit(ctx, reader, out.Text) {
		gap := broken.Gap([]byte(out.Text))
		gap.Why = "what it renders cannot be read: " + broken.Why
		gap.Hint = "run `helm template --debug` on the chart to see what it renders"
		gap.Location = lines.place(broken.Location)
		sink.Gap(gap)
	}
}

// readSplit reads rendered text in the documents that Helm cuts it into, which is not as YAML would:
// Helm takes "---apiVersion: v1" for the start of one, and drops the spaces before its first line.
func readSplit(ctx context.Context, reader manifest.Reader, text string) []*manifest.Error {
	documents := releaseutil.SplitManifests(text)
	keys := slices.Collect(maps.Keys(documents))
	sort.Sort(releaseutil.BySplitManifestsOrder(keys))
	var broken []*manifest.Error
	reader.Line = 1
	for _, key := range keys {
		before, after, _ := strings.Cut(text, documents[key])
		reader.Line += strings.Count(before, "\n")
		document := documents[key]
		if strings.HasPrefix(document, "{") {
			document = "--- " + document // Helm reads JSON as YAML, which allows more.
		}
		fresh := reader
		broken = append(broken, fresh.Read(ctx, strings.NewReader(document))...)
		reader.Line += strings.Count(documents[key], "\n")
		text = after
	}
	return broken
}

func treeOf(o source.Object) *manifest.Tree {
	root, _ := manifest.ParseJSON(o.JSON, 1)
	return manifest.NewTree("", root)
}
