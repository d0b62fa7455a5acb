package fleet

import (
	"cmp"
	"reflect"
	"runtime/debug"
	"slices"
	"sync"

	"secret-audit/internal/allowlist"
	"secret-audit/internal/api"
	"secret-audit/internal/util/english"
)

// joiner gathers reports, each of which has one entry in Clusters.
type joiner struct {
	mu      sync.Mutex
	reports []*api.Report
	first   map[api.CrossClusterID]*api.Finding
}

// add takes a cluster's report. It is safe for concurrent use, and the order does not show in the result.
func (f *joiner) add(r *api.Report) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.first == nil {
		f.first = map[api.CrossClusterID]*api.Finding{}
	}
	for i := range r.Findings {
		finding := &r.Findings[i]
		if twin := finding.CrossClusterID(); f.first[twin] == nil {
			f.first[twin] = finding
		} else {
			share(finding, f.first[twin])
		}
	}
	f.reports = append(f.reports, r)
}

// share lets a finding use its twin's memory. The clusters of a fleet are much alike, and texts and chains are most of a report.
func share(f, twin *api.Finding) {
	shareIfEqual(&f.Message, twin.Message)
	shareIfEqual(&f.Fix, twin.Fix)
	shareIfEqual(&f.Field, twin.Field)
	shareIfEqual(&f.Object, twin.Object)
	shareIfEqual(&f.Location, twin.Location)
	if reflect.DeepEqual(f.Path, twin.Path) {
		f.Path = twin.Path
	}
}

func shareIfEqual[T comparable](field *T, other T) {
	if *field == other {
		*field = other
	}
}

// joinInto moves what the clusters' reports hold into one that has its exceptions and its entries of expected already.
func (f *joiner) joinInto(into *api.Report) {
	f.first = nil
	slices.SortFunc(f.reports, func(a, b *api.Report) int { return cmp.Compare(nameOf(a), nameOf(b)) })
	into.Outliers = outliers(f.reports)
	into.People = people(f.reports)
	into.Notes = append(into.Notes, notes(f.reports)...)
	findings := 0
	for _, r := range f.reports {
		findings += len(r.Findings)
	}
	into.Findings = make([]api.Finding, 0, findings)
	const findingsPerRelease = 50_000
	released := 0
	for _, r := range f.reports {
		// The findings are most of the memory, and would take it twice if the moved ones were not given back on the way.
		if len(into.Findings)-released >= findingsPerRelease {
			released = len(into.Findings)
			debug.FreeOSMemory()
		}
		into.Findings = append(into.Findings, r.Findings...)
		r.Findings = nil
		join(into, r)
	}
	slices.SortFunc(into.Addons, func(a, b api.Addon) int { return cmp.Compare(a.Name, b.Name) })
	into.Addons = slices.Compact(into.Addons)
	slices.SortStableFunc(into.Clusters, worseFirst)
}

func nameOf(r *api.Report) string { return r.Clusters[0].Name }

func join(into, r *api.Report) {
	into.Clusters = append(into.Clusters, r.Clusters...)
	into.Summary.AddInput(&r.Summary)
	into.Addons = append(into.Addons, r.Addons...)
	into.AddGaps(r.Gaps...)
	if into.Gained != nil {
		into.Gained = append(into.Gained, r.Gained...)
		into.Lost = append(into.Lost, r.Lost...)
	}
	allowlist.JoinStates(into, r)
}

// worseFirst has the clusters that were not read at the top, since anything may be in them.
func worseFirst(a, b api.ClusterSummary) int {
	weight := func(c *api.ClusterSummary) []int {
		unread := 0
		if c.Time.IsZero() {
			unread = 1
		}
		return []int{unread, c.Summary.Critical, c.Summary.High, c.Summary.Medium, c.Summary.Low}
	}
	return slices.Compare(weight(&b), weight(&a))
}

// notes gives each note once, and names its clusters unless all have it.
func notes(reports []*api.Report) []api.Note {
	const named = 5
	var distinct []api.Note
	var clusters [][]string
	for _, r := range reports {
		for _, note := range r.Notes {
			i := slices.IndexFunc(distinct, note.Equal)
			if i < 0 {
				i = len(distinct)
				distinct, clusters = append(distinct, note), append(clusters, nil)
			}
			clusters[i] = append(clusters[i], nameOf(r))
		}
	}
	for i, note := range distinct {
		if len(clusters[i]) < len(reports) {
			distinct[i] = api.NewNote("%s: %s", english.Some(clusters[i], named), note.String())
		}
	}
	return distinct
}
