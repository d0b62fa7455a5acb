package helm

import (
	"bytes"
	"cmp"
	"context"
	"path"
	"slices"
	"strconv"
	"strings"

	chart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/source"
	"secret-audit/internal/source/fetch"
	"secret-audit/internal/source/manifest"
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

// nameHosts tells the fetcher the repositories of all dependencies, since a change may switch one on.
func (d *delivery) nameHosts(fetcher *fetch.Fetcher) {
	for _, dir := range append(LocalDependencies(d.tree, d.dir), d.dir) {
		for _, file := range dependencyFiles {
			for _, item := range manifest.Items(metadata(d.tree, dir, file), "dependencies") {
				fetcher.Names(fetch.Chart{Repository: manifest.Text(item, "repository")})
			}
		}
	}
}

var dependencyFiles = []string{"Chart.yaml", "requirements.yaml"}

// fetchAbsent gets the dependencies that a first render has missed, and says why of each that it cannot.
func (d *delivery) fetchAbsent(ctx context.Context, fetcher *fetch.Fetcher, problems []problem) map[fetch.Chart]*fetch.Failure {
	failures := map[fetch.Chart]*fetch.Failure{}
	for _, p := range problems {
		if p.Remote == nil || slices.ContainsFunc(d.fetched, func(had remoteDependency) bool { return had.Chart == p.Remote.Chart && had.Owner == p.Remote.Owner }) {
			continue
		}
		wanted := p.Remote.Chart
		archive, failure := fetcher.Get(ctx, d.tree.Plain(d.tree.Show(d.dir))+" "+wanted.Name, wanted)
		if failure != nil {
			failures[wanted] = failure
			continue
		}
		if archive.MayBeStale {
			d.sink.Gap(fetch.StaleGap())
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

// declaration is the line that picks the fetched dependency at a place. It is false for a place of the tree.
func (d *delivery) declaration(place string) (name string, at ident.Location, isFetched bool) {
	for i, remote := range d.fetched {
		if place != fetchedPlace(remote.Owner, i) {
			continue
		}
		at = ident.Location{File: d.tree.Show(path.Join(remote.Owner, "Chart.yaml"))}
		for _, file := range dependencyFiles {
			root := metadata(d.tree, remote.Owner, file)
			for j, item := range manifest.Items(root, "dependencies") {
				if manifest.Text(item, "name") == remote.Chart.Name {
					shown := d.tree.Show(path.Join(remote.Owner, file))
					return remote.Chart.Name, manifest.NewTree(shown, root).Locate(source.Path{"dependencies", strconv.Itoa(j), "version"}, 0), true
				}
			}
		}
		return remote.Chart.Name, at, true
	}
	return "", at, false
}

// declared points all that a fetched dependency gives at its declaration, since nobody can edit the dependency itself.
type declared struct {
	source.Sink
	what string
	at   ident.Location
}

// Locate implements source.Locator.
func (d declared) Locate(source.Path, int) ident.Location { return d.at }

// Object implements source.Sink.
func (d declared) Object(o source.Object) {
	o.Origin.Locator = d
	o.Origin.Fetched = true
	o.Origin.Shadowed = nil
	d.Sink.Object(o)
}

// Gap implements source.Sink.
func (d declared) Gap(gap api.Gap) {
	gap.What = d.what
	gap.Location = d.at
	d.Sink.Gap(gap)
}

// from is the delivery for what comes from a place.
func (d *delivery) from(place string) *delivery {
	name, at, isFetched := d.declaration(place)
	if !isFetched {
		return d
	}
	other := *d
	other.sink = declared{Sink: d.sink, what: "dependency " + redact.Name(name, redact.Withheld) + " of chart " + d.tree.Show(d.dir), at: at}
	return &other
}
