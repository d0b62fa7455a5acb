package helm

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"helm.sh/helm/v4/pkg/chart/common"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/source"
	"secret-audit/internal/source/fetch"
	"secret-audit/internal/source/manifest"
	"secret-audit/internal/source/repo"
	"secret-audit/internal/util/redact"
)

// remoteDependency is one that is switched on, is not vendored, and has the address of an index or a registry.
type remoteDependency struct {
	Chart fetch.Chart
	// Owner is the folder of the chart that declares it.
	Owner string
	// Packed is its archive, once that is fetched.
	Packed []byte
}

// remoteOf is nil for a dependency that cannot be fetched. The lock file picks its version, unless that is stale.
func remoteOf(c *chart.Chart, owner string, d chart.Dependency) *remoteDependency {
	scheme, _, _ := strings.Cut(d.Repository, "://")
	if owner == "" || !slices.Contains([]string{"http", "https", "oci"}, scheme) {
		return nil
	}
	remote := &remoteDependency{Owner: owner, Chart: fetch.Chart{Repository: d.Repository, Name: d.Name, Version: d.Version}}
	for _, locked := range cmp.Or(c.Lock, &chart.Lock{}).Dependencies {
		if locked != nil && locked.Name == d.Name && locked.Repository == d.Repository && chartutil.IsCompatibleRange(cmp.Or(d.Version, "*"), locked.Version) {
			remote.Chart.Version = locked.Version
		}
	}
	return remote
}

// fetchedPlace stands for the archive of a fetched dependency, which is no file of the tree.
func fetchedPlace(dir string, index int) string {
	return path.Join(dir, "charts", ".fetched-"+strconv.Itoa(index))
}

// nameOf is a file's place in the tree or, for one of a fetched dependency, its path in that chart.
func (r *renderer) nameOf(file *common.File) string {
	if slices.Contains(slices.Collect(maps.Values(r.fetchedPlaces)), r.places[file]) {
		return file.Name
	}
	return r.places[file]
}

// addFetched runs in the sandbox. A dependency that Helm cannot load stays absent, and so a gap.
func (r *renderer) addFetched(c *chart.Chart, dir string) {
	r.owners[c.Raw[0]] = dir
	for i, remote := range r.Fetched {
		if remote.Owner != dir {
			continue
		}
		sub, err := loader.LoadArchive(bytes.NewReader(remote.Packed))
		if err != nil {
			continue
		}
		// Helm would pass over one of another name or version without a word.
		if sub.Name() == remote.Chart.Name && chartutil.IsCompatibleRange(cmp.Or(remote.Chart.Version, "*"), sub.Metadata.Version) {
			c.AddDependency(sub)
			r.fetchedPlaces[sub] = fetchedPlace(dir, i)
		}
	}
}

// fetchAbsent gets the dependencies that a first render has missed, and says why of each that it cannot.
func (d *delivery) fetchAbsent(ctx context.Context, problems []problem) map[fetch.Chart]*fetch.Failure {
	if d.Fetcher == nil {
		return nil
	}
	fetcher := d.Fetcher.Secondhand(repo.MountOf(d.dir) != "")
	// The fetcher learns the repositories of all dependencies, since a change may switch one on.
	for _, dir := range append(LocalDependencies(d.Tree, d.dir), d.dir) {
		for _, declared := range dependencies(d.Tree, dir, declaringFiles...) {
			fetcher.Names(fetch.Chart{Repository: declared.field("repository")})
		}
	}
	failures := map[fetch.Chart]*fetch.Failure{}
	for _, p := range problems {
		isSame := func(had remoteDependency) bool { return had.Chart == p.Remote.Chart && had.Owner == p.Remote.Owner }
		if p.Remote == nil || slices.ContainsFunc(d.fetched, isSame) {
			continue
		}
		wanted := p.Remote.Chart
		client := fetch.Client{Name: d.Tree.Plain(d.Tree.Show(d.dir)) + " " + wanted.Name, Sink: d.sink}
		archive, failure := fetcher.Get(ctx, client, wanted)
		if failure != nil {
			failures[wanted] = failure
			continue
		}
		d.fetched = append(d.fetched, remoteDependency{Chart: wanted, Owner: p.Remote.Owner, Packed: archive.Packed()})
	}
	// One version of a chart would be taken for another, whose gap would then vanish.
	for missed := range failures {
		d.fetched = slices.DeleteFunc(d.fetched, func(had remoteDependency) bool { return had.Chart.Name == missed.Name })
	}
	return failures
}

// explain says why a dependency was not fetched. failure is nil where it was not for that reason.
func (p *problem) explain(failure *fetch.Failure) {
	switch failure {
	case nil:
	case fetch.NotFetched:
		p.Hint = "pass --fetch, " + p.Hint
	default:
		p.Why = failure.Why
		p.Hint = failure.Hint
	}
}

// from is the delivery for what comes from a place: a template of the tree, or a fetched dependency.
func (d *delivery) from(place string) *delivery {
	for i, remote := range d.fetched {
		if place == fetchedPlace(remote.Owner, i) {
			what := "dependency " + redact.Name(remote.Chart.Name, redact.Withheld) + " of chart " + d.Tree.Show(d.dir)
			other := *d
			other.sink = dependencySink{Sink: d.sink, what: what, declaredAt: d.declaration(remote)}
			return &other
		}
	}
	return d
}

// declaration is the line that picks a dependency's version.
func (d *delivery) declaration(remote remoteDependency) ident.Location {
	for _, declared := range dependencies(d.Tree, remote.Owner, declaringFiles...) {
		if declared.field("name") == remote.Chart.Name {
			return manifest.NewTree(d.Tree.Show(declared.file), declared.entry).Locate(source.Path{"version"}, 0)
		}
	}
	return ident.Location{File: d.Tree.Show(path.Join(remote.Owner, "Chart.yaml"))}
}

// dependencySink points all that a fetched dependency gives at its declaration.
type dependencySink struct {
	source.Sink
	what       string
	declaredAt ident.Location
}

func (s dependencySink) Object(o source.Object) {
	o.Origin = o.Origin.FetchedFor(s.declaredAt)
	s.Sink.Object(o)
}

func (s dependencySink) Gap(gap api.Gap) {
	gap.What = s.what
	gap.Location = s.declaredAt
	s.Sink.Gap(gap)
}
