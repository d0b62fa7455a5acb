package tree

import (
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"secret-audit/internal/source"
	"secret-audit/internal/source/fetch"
	"secret-audit/internal/source/gitops"
	"secret-audit/internal/source/helm"
	"secret-audit/internal/source/kustomize"
	"secret-audit/internal/source/repo"
	"secret-audit/internal/source/sandbox"
	"secret-audit/internal/util/cache"
	"secret-audit/internal/util/lists"
)

// ServeIfWorker does the work of a child process that renders, and exits, if the arguments ask for that.
// Every program that reads charts or kustomizations calls it first: in main, or in TestMain.
func ServeIfWorker(args []string) {
	if len(args) == 2 && args[1] == sandbox.Argument {
		os.Exit(sandbox.Serve(append(deployers.Jobs(), helm.Job, kustomize.Job)...))
	}
}

// Reader reads parts of one repository, each at most once.
type Reader struct {
	Tree   repo.Tree
	Sink   source.Sink
	Worker *sandbox.Worker
	// Release is how the charts that it finds by itself are rendered.
	Release helm.Release
	// Unconfigured is set where the user has said nothing of that. Each is then rendered in a namespace of its own, and with the values beside it.
	Unconfigured bool
	// OnChart, when set, is called for each chart that is rendered with Release.
	OnChart func()
	// Excluded reports whether a file or folder of a walk, given by the name that reports show, is left out.
	Excluded func(name string) bool
	// Authored takes every file for one that people write, whether or not git tracks it.
	Authored bool
	// BuildOrder is set in a gate, whose two sides share the kustomizations' builds.
	BuildOrder kustomize.Order
	// Cluster gives the sink for what deployers send to a cluster, and for each kustomization that no other includes.
	Cluster func(source.Cluster) source.Sink
	// Variant gives the sink for each way in which an unconfigured chart is rendered. Sink gets its defaults too.
	Variant func(source.Variant) source.Sink
	// Roots are the folders that deployers' paths may start from, and Remotes gives the repository's addresses.
	Roots   []string
	Remotes func() []string
	// KnownClusters are those that the settings list.
	KnownClusters []gitops.KnownCluster
	// Fetcher gives what is remote. It is nil unless Fetching has set it.
	Fetcher *fetch.Fetcher
	// Done is shared by the readers of one input. It must not be nil.
	Done Done

	layers *kustomize.Repository
	// parsed is set while one chart is rendered in several ways.
	parsed *cache.Shared
	// variants is set where deployers are followed, and gathers the variants whose deployers are yet to be.
	variants *[]heldVariant
}

// Done says what has become of files. They go by their paths on disk: outside git, two trees with different roots may hold the same one.
type Done map[string]use

// use is a set of things that were done with a file.
type use uint8

const (
	// read is a manifest that was read, or the file of a chart or kustomization that was rendered in its own right.
	read use = 1 << iota
	// claimed is a file that a chart or a kustomization answers for.
	claimed
	// embedded is one whose text goes into an object. It may be a manifest as well.
	embedded
	// noted is a program that has been looked at.
	noted
	// searched is a file of Helm values that was handed on.
	searched
	// taken is a values file of a chart that is rendered here, or an input of a gap. It goes by the name that reports show.
	taken
)

func (r *Reader) mark(how use, names ...string) {
	for _, name := range names {
		r.Done[filepath.Join(r.Tree.Root, name)] |= how
	}
}

func (r *Reader) was(how use, name string) bool {
	return r.Done[filepath.Join(r.Tree.Root, name)]&how != 0
}

// markTaken goes by the name that reports show, since that is all that a release knows of its values files.
func (r *Reader) markTaken(shown string) { r.Done[shown] |= taken }

func (r *Reader) wasTaken(name string) bool { return r.Done[r.Tree.Show(name)]&taken != 0 }

// First reports whether a file has not been read yet, and marks it as read.
func (r *Reader) First(name string) bool {
	again := r.was(read, name)
	r.mark(read, name)
	return !again
}

func (r *Reader) kustomizations() *kustomize.Repository {
	if r.layers == nil {
		r.layers = kustomize.NewRepository(r.Tree, r.Worker)
		r.layers.Fetcher = r.Fetcher
	}
	return r.layers
}

// Chart renders a chart.
func (r *Reader) Chart(ctx context.Context, dir string, release helm.Release) {
	if r.OnChart != nil {
		r.OnChart()
	}
	if ctx.Err() == nil && r.First(path.Join(dir, "Chart.yaml")) {
		r.render(ctx, dir, release)
		r.chartValues(dir, release.Values)
	}
}

func (r *Reader) render(ctx context.Context, dir string, release helm.Release) helm.Parts {
	parts := helm.Renderer{Tree: r.Tree, Worker: r.Worker, Fetcher: r.Fetcher, Parsed: cmp.Or(r.Tree.Parsed, r.parsed)}.Render(ctx, dir, release, r.Sink)
	r.mark(claimed, parts.Owned...)
	r.mark(embedded, parts.Included...)
	return parts
}

func (r *Reader) build(ctx context.Context, top *kustomize.Layer) bool {
	outcome := r.layers.Build(ctx, top, r.Sink)
	r.mark(claimed, outcome.ChartFiles...)
	return outcome.Done
}

// Kustomization builds a folder's kustomization or, failing that, its parts.
func (r *Reader) Kustomization(ctx context.Context, dir string) {
	l := r.kustomizations().Layer(dir)
	if ctx.Err() != nil || l == nil || !r.First(l.File) {
		return
	}
	for _, layer := range r.layers.Stack(dir) {
		r.layerValues(layer)
	}
	if !l.Component && r.build(ctx, l) {
		return
	}
	r.layers.Unbuilt(ctx, l, r.Sink)
	for _, sub := range l.Layers {
		r.Kustomization(ctx, sub)
	}
	r.files(ctx, lists.Map(l.Resources, func(name string) file { return file{name: name} }))
}

// Folder reads all that lies under a folder.
func (r *Reader) Folder(ctx context.Context, dir string) {
	found := &walk{Reader: r, visited: map[string]bool{}}
	start := walkEntry{path: dir, alias: dir}
	owner, inChart := r.chartAround(dir)
	if inChart {
		r.Chart(ctx, owner, r.Release)
		start.chart = owner
	}
	found.all(ctx, start)
	tops := r.tops(found.kustomized)
	isRead := func(top string) bool { return r.was(read, r.layers.Layer(top).File) }
	stop := r.kustomizations().BuildAhead(ctx, slices.DeleteFunc(slices.Clone(tops), isRead), r.BuildOrder)
	defer stop()
	if s := r.survey(found); s.hasDeployer && r.Cluster != nil {
		r.deployed(ctx, found, tops, s)
	} else {
		for _, top := range tops {
			r.into(r.overlaySink(top)).Kustomization(ctx, top)
		}
		r.outsideCharts(ctx, found)
		r.chartsAndRest(ctx, found)
	}
	r.fixtures(ctx, found, tops)
}

func (r *Reader) overlaySink(dir string) source.Sink {
	if r.Cluster == nil {
		return r.Sink
	}
	return r.Cluster(source.Cluster{Name: r.Tree.Show(dir)})
}

// outsideCharts reads the files that no chart or kustomization has. It goes before the charts, since what it reads may deploy them.
func (r *Reader) outsideCharts(ctx context.Context, found *walk) {
	r.files(ctx, slices.DeleteFunc(slices.Clone(found.files), func(f file) bool { return f.chart != "" || r.was(claimed, f.name) }))
}

func (r *Reader) chartsAndRest(ctx context.Context, found *walk) {
	r.charts(ctx, found.charts)
	for _, name := range found.values {
		r.valuesFile(name, "")
	}
	r.files(ctx, slices.DeleteFunc(found.files, func(f file) bool { return r.was(claimed, f.name) }))
	r.programs(slices.DeleteFunc(found.programs, func(name string) bool { return r.was(claimed|embedded|noted, name) }))
}

// charts renders those that are no part of another. They come outermost first.
func (r *Reader) charts(ctx context.Context, dirs []string) {
	dependencies := sets.New[string]()
	for _, dir := range dirs {
		dependencies.Insert(helm.LocalDependencies(r.Tree, dir)...)
	}
	namespaces := r.ownNamespaces(dirs)
	// The second round finds the dependencies that no rendering took in, such as two that only need each other.
	for _, later := range []sets.Set[string]{dependencies, nil} {
		for _, dir := range dirs {
			if !later.Has(dir) && !r.was(claimed, path.Join(dir, "Chart.yaml")) {
				r.undeployed(ctx, dir, namespaces[dir])
			}
		}
	}
}

// tops claims the kustomizations' files, and lists those that no other includes.
func (r *Reader) tops(dirs []string) []string {
	included := sets.New[string]()
	for _, dir := range dirs {
		l := r.layers.Layer(dir)
		r.claim(l)
		included.Insert(slices.Concat(l.Layers, l.Plugins)...)
	}
	var tops []string
	built := map[string]bool{}
	// The second round finds those that only include each other.
	for _, later := range []sets.Set[string]{included, nil} {
		for _, dir := range dirs {
			if later.Has(dir) || built[dir] {
				continue
			}
			tops = append(tops, dir)
			for _, l := range r.layers.Stack(dir) {
				built[l.Dir] = true
			}
		}
	}
	return tops
}

func (r *Reader) claim(l *kustomize.Layer) {
	r.mark(claimed, slices.Concat(l.Resources, l.Inputs)...)
	r.mark(embedded, l.Sources...)
}

// Part reads the chart or kustomization of which a file is a template, a patch or the like. It is false for any other file.
func (r *Reader) Part(ctx context.Context, name string) bool {
	owner, found := r.chartAround(name)
	if found {
		r.Chart(ctx, owner, r.Release)
	}
	for dir := name; dir != "." && !found; {
		dir = path.Dir(dir)
		l := r.kustomizations().Layer(dir)
		found = l != nil && (l.File == name || slices.Contains(l.Inputs, name) || slices.Contains(l.Sources, name))
		if found {
			r.mark(claimed, l.Inputs...)
			r.mark(embedded, l.Sources...)
			r.Kustomization(ctx, dir)
		}
	}
	if found && isManifest(name) && !r.was(claimed, name) {
		r.files(ctx, []file{{name: name, doubtful: true}})
	}
	return found
}

// chartAround finds the outermost chart that a path seems to be a part of.
func (r *Reader) chartAround(name string) (owner string, found bool) {
	for dir, rest := name, ""; dir != "."; {
		rest = path.Join(path.Base(dir), rest)
		dir = path.Dir(dir)
		if helm.LikelyPart(rest) && helm.IsChart(r.Tree, dir) {
			owner = dir
			found = true
		}
	}
	return owner, found
}
