package gitops

import (
	"cmp"
	"context"
	"path"
	"strings"

	"github.com/go-json-experiment/json"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/source"
	"secret-audit/internal/source/fetch"
	"secret-audit/internal/source/helm"
	"secret-audit/internal/source/repo"
)

// fetched is a remote chart that a deployer has got.
type fetched struct {
	files fetch.Files
	sum   string
	by    *object
	// at is the deployer's line that picks the chart. Nobody can edit the chart itself, so its findings point there.
	at ident.Location
}

func (f *fetched) tree() repo.Tree {
	return repo.Tree{FS: f.files, Show: func(name string) string { return name }}
}

// Locate implements source.Locator.
func (f *fetched) Locate(source.Path, int) ident.Location { return f.at }

// deployerName is the same on both sides of a gate.
func (q *Queue) deployerName(o *object) string {
	return strings.Join([]string{q.Tree.Show(o.scope.entry), o.scope.destination, o.String()}, " ")
}

// fetcherFor is the fetcher for the addresses in an object, which may be nil or come from a download.
func (q *Queue) fetcherFor(o *object) *fetch.Fetcher {
	if o == nil {
		return q.Fetcher
	}
	return q.Fetcher.Secondhand(o.isDownloaded())
}

func (o *object) isDownloaded() bool {
	origin := o.Origin
	for inner, isInner := origin.Locator.(below); isInner; inner, isInner = origin.Locator.(below) {
		origin = inner.outer
	}
	return origin.Fetched || repo.MountOf(o.at().File) != ""
}

// nameHost tells the fetcher of a source, since a change may start to use it.
func (q *Queue) nameHost(o *object) {
	switch {
	case o.givesCharts():
		q.fetcherFor(o).Names(fluxChart(o, chartSpec{}))
	case o.Kind == gitRepository:
		q.fetcherFor(o).Names(fluxGit(o).Git)
	}
}

// fetch gives the place of a remote chart or, where it cannot, the reason and a hint.
// from is the object that has its address, or nil.
func (q *Queue) fetch(ctx context.Context, o, from *object, chart fetch.Chart, field ...string) (at sourceFolder, why, hint string) {
	archive, failure := q.fetcherFor(from).Get(ctx, q.deployerName(o), chart)
	if failure != nil {
		return at, failure.Why, failure.Hint
	}
	files, failure := archive.Files()
	if failure != nil {
		return at, failure.Why, failure.Hint
	}
	if archive.MayBeStale {
		o.scope.Gap(fetch.StaleGap())
	}
	return sourceFolder{root: fetch.Folder, dir: fetch.Folder, fetched: &fetched{files: files, sum: archive.Sum(), by: o, at: o.at(field...)}}, "", ""
}

func (q *Queue) treeOf(at sourceFolder) repo.Tree {
	if at.fetched != nil {
		return at.fetched.tree()
	}
	return q.Tree
}

// renderChart renders a chart of the repository, or one that was fetched.
func (q *Queue) renderChart(ctx context.Context, at sourceFolder, release helm.Release, sink source.Sink) {
	f := at.fetched
	if f == nil {
		q.Renderer.Chart(ctx, at.dir, release, sink)
		return
	}
	rendered := q.renderFetched(ctx, f, release)
	for _, o := range rendered.Objects {
		o.Origin.Locator = f
		o.Origin.Fetched = true
		o.Origin.Chart = f.by.String()
		o.Origin.Shadowed = nil // What a duplicate key hides is neither deployed nor in this repository.
		sink.Object(o)
	}
	for _, gap := range rendered.Gaps {
		part := strings.Replace(gap.What, "chart "+fetch.Folder, "the chart", 1)
		gap.What = strings.TrimPrefix(part, fetch.Folder+"/") + " of " + f.by.String()
		gap.Name = ""
		gap.Hint = pipeHint
		gap.Location = f.at
		sink.Gap(gap)
	}
}

// renderFetched renders each release once, since the clusters of one repository mostly deploy the same.
func (q *Queue) renderFetched(ctx context.Context, f *fetched, release helm.Release) *source.Batch {
	text, _ := json.Marshal(release, lenient) // It is plain data.
	key := f.sum + string(text)
	if q.renders == nil {
		q.renders = map[string]*source.Batch{}
	}
	if q.renders[key] == nil {
		q.renders[key] = &source.Batch{}
		helm.Render(ctx, q.Worker, f.tree(), fetch.Folder, release, q.renders[key])
	}
	return q.renders[key]
}

// fluxChart is the chart that a HelmRepository or an OCIRepository gives. It has no address where the source is neither.
func fluxChart(from *object, wanted chartSpec) fetch.Chart {
	var spec struct {
		URL      string `json:"url"`
		Insecure bool   `json:"insecure"`
		Ref      struct {
			Digest       string `json:"digest"`
			SemVer       string `json:"semver"`
			SemverFilter string `json:"semverFilter"`
			Tag          string `json:"tag"`
		} `json:"ref"`
		LayerSelector struct {
			MediaType string `json:"mediaType"`
		} `json:"layerSelector"`
	}
	if from == nil || !from.givesCharts() || json.Unmarshal(from.Spec, &spec, lenient) != nil {
		return fetch.Chart{}
	}
	chart := fetch.Chart{Repository: spec.URL, PlainHTTP: spec.Insecure}
	if from.Kind == helmRepository {
		chart.Name = wanted.Chart
		chart.Version = wanted.Version
		return chart
	}
	chart.Layer = cmp.Or(spec.LayerSelector.MediaType, fetch.FirstLayer)
	switch {
	case spec.Ref.Digest != "":
		chart.Digest = spec.Ref.Digest
	case spec.Ref.SemVer != "":
		chart.Version = spec.Ref.SemVer
		chart.TagFilter = spec.Ref.SemverFilter
	default:
		chart.Tag = cmp.Or(spec.Ref.Tag, "latest")
	}
	return chart
}

const (
	helmRepository = "HelmRepository"
	ociRepository  = "OCIRepository"
)

func (o *object) givesCharts() bool { return o.Kind == helmRepository || o.Kind == ociRepository }

// fetchForFlux gets a release's chart from its source, which is nil where it is not defined.
func (q *Queue) fetchForFlux(ctx context.Context, o, from *object, wanted chartSpec, byRef bool) (at sourceFolder, why, hint string) {
	field := []string{"spec", "chart", "spec", "version"}
	if byRef {
		field = []string{"spec", "chartRef"}
	}
	return q.fetch(ctx, o, from, fluxChart(from, wanted), field...)
}

// remoteChart reads an address with no scheme as a registry's, and an oci one as the chart's own, as Argo CD does.
func (s *argoSource) remoteChart() fetch.Chart {
	chart := fetch.Chart{Repository: s.RepoURL, Name: s.Chart, Version: s.Revision}
	switch {
	case strings.HasPrefix(s.RepoURL, "oci://"):
		chart.Name = ""
	case !strings.Contains(s.RepoURL, "://"):
		chart.Repository = "oci://" + s.RepoURL
	}
	if strings.HasPrefix(s.Revision, "sha256:") {
		chart.Digest = s.Revision
	}
	return chart
}

func (a *app) fetchedChart(ctx context.Context, s *argoSource) (why string) {
	if s.Plugin != nil || s.Chart == "" && path.Clean("/"+s.Path) != "/" {
		return "its source is remote and not plainly a chart, so it is not fetched"
	}
	var at sourceFolder
	at, why, s.hint = a.fetch(ctx, a.object, a.object, s.remoteChart(), s.at.To("targetRevision")...)
	if why != "" {
		return why
	}
	return a.chart(ctx, at, s)
}
