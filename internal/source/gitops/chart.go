package gitops

import (
	"context"
	"strings"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/source"
	"secret-audit/internal/source/fetch"
	"secret-audit/internal/source/helm"
	"secret-audit/internal/source/repo"
)

// remoteChart is a chart that was fetched for an object.
type remoteChart struct {
	sum string
	// pickedAt is the object's line that picks the chart.
	pickedAt ident.Location
}

// client names the object for the fetcher, in the same way on both sides of a gate.
func (o *Object) client() fetch.Client {
	return fetch.Client{Name: o.Tree.Show(o.scope.entry) + " " + o.scope.destination + " " + o.String(), Sink: o.scope}
}

// fetcherFor is the fetcher for the addresses in an object, which may be nil or come from a download.
func (q *Queue) fetcherFor(o *Object) *fetch.Fetcher {
	if q.Fetcher == nil || o == nil {
		return q.Fetcher
	}
	return q.Fetcher.Secondhand(o.Origin.Fetched || repo.MountOf(o.At().File) != "")
}

// FetchChart gets the remote chart that a field of o picks. definedBy is the object that has the chart's address, or nil.
func (o *Object) FetchChart(ctx context.Context, definedBy *Object, chart fetch.Chart, field ...string) (Folder, *Failure) {
	archive, failure := o.scope.queue.fetcherFor(definedBy).Get(ctx, o.client(), chart)
	if failure != nil {
		return Folder{}, failure
	}
	return Folder{
		Tree:  repo.Tree{FS: archive.Files(), Show: func(name string) string { return name }},
		Root:  fetch.ChartFolder,
		Dir:   fetch.ChartFolder,
		chart: &remoteChart{sum: archive.Sum(), pickedAt: o.At(field...)},
	}, nil
}

// RenderChart renders the chart in a folder, or says why it cannot start to.
func (o *Object) RenderChart(ctx context.Context, folder Folder, release helm.Release, sink source.Sink) *Failure {
	switch {
	case !helm.IsChart(folder.Tree, folder.Dir):
		return &Failure{Why: "its folder holds no chart"}
	case release.Check() != nil:
		return &Failure{Why: "its values are not a YAML mapping, or one of its parameters is not of the form KEY=VALUE"}
	case folder.chart == nil:
		o.Renderer.Chart(ctx, folder.Dir, release, sink)
		return nil
	}
	for _, file := range release.Values {
		o.Renderer.Finder().Taken(file.Name)
	}
	rendered := o.scope.queue.fetchedCharts.Once([]any{folder.chart.sum, release}, func(batch source.Sink) {
		helm.Renderer{Tree: folder.Tree, Worker: o.Worker}.Render(ctx, folder.Dir, release, batch)
	})
	for _, object := range rendered.Objects {
		object.Origin = object.Origin.FetchedFor(folder.chart.pickedAt)
		object.Origin.Chart = o.String()
		sink.Object(object)
	}
	for _, gap := range rendered.Gaps {
		part := strings.Replace(gap.What, "chart "+fetch.ChartFolder, "the chart", 1)
		gap.What = strings.TrimPrefix(part, fetch.ChartFolder+"/") + " of " + o.String()
		gap.Name = ""
		gap.Hint = pipeHint
		gap.Location = folder.chart.pickedAt
		sink.Gap(gap)
	}
	return nil
}
