package tree

import (
	"cmp"
	"context"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"secret-audit/internal/source"
	"secret-audit/internal/source/gitops"
	"secret-audit/internal/source/gitops/argocd"
	"secret-audit/internal/source/gitops/flux"
	"secret-audit/internal/source/gitops/opaque"
	"secret-audit/internal/source/helm"
	"secret-audit/internal/source/repo"
	"secret-audit/internal/util/lists"
)

// deployers are the tools whose objects are followed.
var deployers = gitops.NewRegistry(flux.Deployer, argocd.Deployer, opaque.Deployer)

// survey says which files may hold objects of a deployer.
type survey struct {
	hasDeployer bool
	// entries maps each file that may deploy others to the folders that it seems to name.
	entries map[string][]string
}

// textIfSmall is the text of a file, or nil for a large one that may be a dump.
func (r *Reader) textIfSmall(name string) []byte {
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

// MayDeploy reports whether a file may hold an object of a deployer.
func (r *Reader) MayDeploy(name string) bool {
	deployer, _ := deployers.Mentions(r.textIfSmall(name))
	return deployer
}

// survey also keeps the texts, up to a budget, so that a file is fetched from git or from disk only once.
func (r *Reader) survey(found *walk) survey {
	s := survey{entries: map[string][]string{}}
	budget := 16 << 20
	for i, f := range found.files {
		text := r.textIfSmall(f.name)
		if len(text) <= budget {
			budget -= len(text)
			found.files[i].text = text
		}
		deployer, entry := deployers.Mentions(text)
		s.hasDeployer = s.hasDeployer || deployer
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
	// isDeployed is set where another folder seems to deploy it.
	isDeployed bool
	read       func(*Reader)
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
			roots := r.Roots
			if !slices.ContainsFunc(roots, func(root string) bool { return r.Tree.IsDir(path.Join(root, written)) }) {
				roots = gitops.PackingRoots(roots, u.dir)
			}
			for _, root := range roots {
				dir := path.Join(root, written)
				if !repo.Under(dir, u.dir) {
					deployedBy[dir] = u.dir
				}
			}
		}
	}
	const bootstrap, other, deployed = 0, 1, 2
	rank := func(u unit) int {
		for dir := u.dir; dir != "."; dir = path.Dir(dir) {
			if deployedBy[dir] != "" {
				return deployed
			}
		}
		if deployers.IsBootstrapFolder(path.Base(u.dir)) {
			return bootstrap
		}
		return other
	}
	for i := range units {
		units[i].isDeployed = rank(units[i]) == deployed
	}
	slices.SortStableFunc(units, func(a, b unit) int {
		depth := strings.Count(a.dir, "/") - strings.Count(b.dir, "/")
		// The Application that deploys an app of apps often lies in that chart's own folder.
		return cmp.Or(rank(a)-rank(b), depth, lists.TrueFirst(!a.isChart(), !b.isChart()), cmp.Compare(a.mark, b.mark))
	})
	return units
}

func (u unit) isChart() bool { return path.Base(u.mark) == "Chart.yaml" }

// entryPoint is the folder of the cluster that a unit is read for. A bootstrap folder lies within that.
func (u unit) entryPoint() string {
	if above := path.Dir(u.dir); above != "." && deployers.IsBootstrapFolder(path.Base(u.dir)) {
		return above
	}
	return u.dir
}

func (r *Reader) queue() *gitops.Queue {
	return &gitops.Queue{Deployers: deployers, Authored: r.Authored, Repository: gitops.Repository{
		Tree:     r.Tree,
		Renderer: &renderer{Reader: r.into(nil)},
		Worker:   r.Worker,
		Fetcher:  r.Fetcher,
		Roots:    r.Roots,
		Remotes:  sync.OnceValue(r.Remotes),
		Clusters: r.KnownClusters,
		Defaults: helm.Release{Namespace: r.Release.Namespace, KubeVersion: r.Release.KubeVersion},
	}}
}

// collect holds what a reading gives.
func (r *Reader) collect(reading func(*Reader)) *source.Batch {
	batch := &source.Batch{}
	reading(r.into(batch))
	return batch
}

// Following reads a part that the user has named, and what the deployers in it deploy.
func (r *Reader) Following(ctx context.Context, reading func(*Reader)) {
	q := r.queue()
	q.Add(ctx, "", r.collect(reading))
	q.Drain(ctx, gitops.All)
	q.Deliver(r.Cluster)
}

// deployed reads a folder as its deployers would deploy it, and then whatever they leave.
func (r *Reader) deployed(ctx context.Context, found *walk, tops []string, s survey) {
	q := r.queue()
	r = r.into(r.Sink)
	r.variants = &[]heldVariant{}
	for _, u := range r.units(ctx, found, tops, s) {
		if u.isDeployed && !r.was(read, u.mark) {
			// Its deployer may still wait for a source or for variables. Read by itself too, it would seem a second cluster.
			q.DrainNaming(ctx, u.dir)
		}
		if !r.was(read, u.mark) {
			q.Add(ctx, u.entryPoint(), r.collect(u.read))
		}
	}
	q.Drain(ctx, gitops.ExceptReleases)
	for _, top := range tops {
		q.AddOverlay(ctx, top, r.collect(func(r *Reader) { r.Kustomization(ctx, top) }))
	}
	q.Add(ctx, "", r.collect(func(r *Reader) { r.outsideCharts(ctx, found) }))
	q.Drain(ctx, gitops.All)
	q.Add(ctx, "", r.collect(func(r *Reader) { r.chartsAndRest(ctx, found) }))
	q.Drain(ctx, gitops.All)
	q.Deliver(r.Cluster)
	if r.Authored {
		q.DeliverEnvironments(ctx, r.Cluster)
	}
	r.followVariants(ctx, q)
}

// into is the same reader with another sink.
func (r *Reader) into(sink source.Sink) *Reader {
	other := *r
	other.layers = r.kustomizations()
	other.Sink = sink
	return &other
}
