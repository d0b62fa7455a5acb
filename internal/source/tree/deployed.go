package tree

import (
	"cmp"
	"context"
	"encoding/json"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"secret-audit/internal/source"
	"secret-audit/internal/source/gitops"
	"secret-audit/internal/source/helm"
	"secret-audit/internal/source/kustomize"
	"secret-audit/internal/source/repo"
)

// survey says which files may hold objects of Flux or Argo CD.
type survey struct {
	any bool
	// entries maps each file that may deploy others to the folders that it seems to name.
	entries map[string][]string
}

// glance is the text of a file, or nil for a large one that may be a dump.
func (r *Reader) glance(name string) []byte {
	const largest = 8 << 20
	if info, err := fs.Stat(r.Tree.FS, name); err != nil || info.Size() > largest && !r.File(name).Authored {
		return nil
	}
	text, err := source.ReadText(r.Tree.FS, name)
	if err != nil {
		return nil // Reading it as a manifest reports that.
	}
	return text
}

// MayDeploy reports whether a file may hold an object of Flux or Argo CD.
func (r *Reader) MayDeploy(name string) bool {
	deployer, _ := gitops.Mentions(r.glance(name))
	return deployer
}

// survey also keeps the texts, up to a budget, so that a file is fetched from git or from disk only once.
func (r *Reader) survey(found *walk) survey {
	s := survey{entries: map[string][]string{}}
	budget := 16 << 20
	for i, f := range found.files {
		text := r.glance(f.name)
		if len(text) <= budget {
			budget -= len(text)
			found.files[i].text = text
		}
		deployer, entry := gitops.Mentions(text)
		s.any = s.any || deployer
		if entry {
			s.entries[f.name] = gitops.Paths(text)
		}
	}
	return s
}

// unit is a chart, a kustomization or a file that holds deployers.
type unit struct {
	// dir is its folder, and deploys the folders that it seems to name.
	dir     string
	deploys []string
	// mark is the file by which it is known to have been deployed.
	mark string
	read func(*Reader)
}

func (r *Reader) units(ctx context.Context, found *walk, tops []string, s survey) []unit {
	var units []unit
	add := func(u unit, files ...string) {
		holds := false
		for _, name := range files {
			paths, isEntry := s.entries[name]
			holds = holds || isEntry
			u.deploys = append(u.deploys, paths...)
		}
		if holds {
			units = append(units, u)
		}
	}
	for _, dir := range tops {
		var files []string
		for _, l := range r.layers.Stack(dir) {
			files = slices.Concat(files, l.Resources, l.Inputs)
		}
		add(unit{dir: dir, mark: r.layers.Layer(dir).File, read: func(r *Reader) { r.Kustomization(ctx, dir) }}, files...)
	}
	// An entry point's sources and variables lie in the files beside it, so a folder's files are one unit.
	templates, loose := map[string][]string{}, map[string][]file{}
	for _, f := range found.files {
		if f.templated && f.chart != "" {
			templates[f.chart] = append(templates[f.chart], f.name)
		} else if !r.was(claimed, f.name) {
			loose[path.Dir(f.name)] = append(loose[path.Dir(f.name)], f)
		}
	}
	for dir, files := range loose {
		for _, f := range files {
			add(unit{dir: dir, mark: f.name, read: func(r *Reader) { r.files(ctx, files) }}, f.name)
		}
	}
	// Deployers find their sources by namespace, so such a chart gets none of its own.
	for _, dir := range found.charts {
		add(unit{dir: dir, mark: path.Join(dir, "Chart.yaml"), read: func(r *Reader) { r.undeployed(ctx, dir, r.Release.Namespace) }}, templates[dir]...)
	}
	return r.entryPointsFirst(units)
}

// entryPointsFirst puts last the units that another folder seems to deploy. Read by themselves, they would lack its changes.
func (r *Reader) entryPointsFirst(units []unit) []unit {
	deployedBy := map[string]string{}
	for _, u := range units {
		for _, written := range u.deploys {
			for _, root := range r.Roots {
				dir := path.Join(root, written)
				if !repo.Under(dir, u.dir) {
					deployedBy[dir] = u.dir
				}
			}
		}
	}
	rank := func(u unit) int {
		for dir := u.dir; dir != "."; dir = path.Dir(dir) {
			if deployedBy[dir] != "" {
				return 2
			}
		}
		if path.Base(u.dir) == bootstrapFolder {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(units, func(a, b unit) int {
		return cmp.Or(rank(a)-rank(b), strings.Count(a.dir, "/")-strings.Count(b.dir, "/"), cmp.Compare(a.mark, b.mark))
	})
	return units
}

// `flux bootstrap` writes this folder into that of each cluster.
const bootstrapFolder = "flux-system"

func (r *Reader) queue() *gitops.Queue {
	q := &gitops.Queue{Tree: r.Tree, Worker: r.Worker, Roots: r.Roots, Remotes: sync.OnceValue(r.Remotes)}
	q.Fetcher = r.Fetcher
	q.Authored = r.Authored
	q.Renderer = &deployer{Reader: r.into(nil), built: map[string]*source.Batch{}}
	q.Release = helm.Release{Namespace: r.Release.Namespace, KubeVersion: r.Release.KubeVersion}
	return q
}

// Following reads a part that the user has named, and what the deployers in it deploy.
func (r *Reader) Following(ctx context.Context, reading func(*Reader)) {
	var batch source.Batch
	reading(r.into(&batch))
	q := r.queue()
	q.Add(ctx, "", &batch)
	q.Drain(ctx, gitops.All)
	q.Deliver(r.Cluster)
}

// deployed reads a folder as Flux and Argo CD would deploy it, and then whatever they leave.
func (r *Reader) deployed(ctx context.Context, found *walk, tops []string, s survey) {
	q := r.queue()
	add := func(entry string, reading func(*Reader)) {
		var batch source.Batch
		reading(r.into(&batch))
		q.Add(ctx, entry, &batch)
	}
	for _, u := range r.units(ctx, found, tops, s) {
		if !r.was(read, u.mark) {
			add(strings.TrimSuffix(u.dir, "/"+bootstrapFolder), u.read)
		}
	}
	q.Drain(ctx, gitops.ExceptReleases)
	add("", func(r *Reader) { r.outsideCharts(ctx, found, tops) })
	q.Drain(ctx, gitops.All)
	add("", func(r *Reader) { r.chartsAndRest(ctx, found) })
	q.Drain(ctx, gitops.All)
	q.Deliver(r.Cluster)
}

// into is the same reader with another sink.
func (r *Reader) into(sink source.Sink) *Reader {
	other := *r
	other.layers = r.kustomizations()
	other.Sink = sink
	return &other
}

// deployer implements gitops.Renderer. Unlike a Reader, it renders a part as often as it is asked to.
type deployer struct {
	*Reader
	// built holds each build, since the clusters of one repository mostly deploy the same.
	built map[string]*source.Batch
}

func (d *deployer) once(key any, sink source.Sink, render func(*Reader)) {
	text, _ := json.Marshal(key) // It is plain data.
	batch := d.built[string(text)]
	if batch == nil {
		batch = &source.Batch{}
		render(d.into(batch))
		d.built[string(text)] = batch
	}
	batch.To(sink)
}

func (d *deployer) Chart(ctx context.Context, dir string, release helm.Release, sink source.Sink) {
	d.once([]any{dir, release}, sink, func(r *Reader) {
		r.mark(read, path.Join(dir, "Chart.yaml"))
		r.render(ctx, dir, release)
		// The deployer's own values are searched where it holds them.
		r.chartValues(dir, helm.Release{Values: slices.DeleteFunc(slices.Clone(release.Values), func(f helm.ValuesFile) bool { return f.Inline })})
	})
}

func (d *deployer) Kustomization(ctx context.Context, dir string, changes kustomize.Changes, sink source.Sink) {
	d.once([]any{dir, changes}, sink, func(r *Reader) {
		top := r.layers.Changed(dir, changes)
		stack := r.layers.StackOf(top)
		for _, l := range stack {
			r.claim(l)
			r.layerValues(l)
			r.mark(read, append([]string{l.File}, l.Resources...)...)
		}
		if r.build(ctx, top) {
			return
		}
		for _, l := range r.layers.StackOf(top) { // The build has added what it fetched.
			r.layers.Unbuilt(ctx, l, r.Sink)
			d.Files(ctx, l.Resources, r.Sink)
		}
	})
}

func (d *deployer) Patched(ctx context.Context, objects []source.Object, changes kustomize.Changes, sink source.Sink) bool {
	return d.kustomizations().Patched(ctx, objects, changes, sink)
}

func (d *deployer) Files(ctx context.Context, names []string, sink source.Sink) {
	r := d.into(sink)
	for _, name := range names {
		r.mark(read, name)
		r.file(ctx, file{name: name})
	}
}
