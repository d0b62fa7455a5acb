package analysis

import (
	"cmp"
	"reflect"
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/model"
	"secret-audit/internal/util/english"
	"secret-audit/internal/util/lists"
)

func (f *Fleet) keep(member *auditedMember) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, finding := range member.findings {
		if id := finding.CrossClusterID; f.first[id] == nil {
			f.first[id] = finding
		} else {
			share(finding, f.first[id])
		}
	}
	f.members = append(f.members, member)
}

// share lets a finding use the memory of the same finding in another cluster. The clusters of a fleet are much alike, and texts and chains are most of a report.
func share(f, same *model.Finding) {
	shareIfEqual(&f.Message, same.Message)
	shareIfEqual(&f.Fix, same.Fix)
	shareIfEqual(&f.Field, same.Field)
	shareIfEqual(&f.Object, same.Object)
	shareIfEqual(&f.Location, same.Location)
	if reflect.DeepEqual(f.Path, same.Path) {
		f.Path = same.Path
	}
}

func shareIfEqual[T comparable](field *T, other T) {
	if *field == other {
		*field = other
	}
}

// Report joins the clusters that were added.
func (f *Fleet) Report() *api.Report {
	f.first = nil
	slices.SortFunc(f.members, func(a, b *auditedMember) int { return cmp.Compare(a.summary.Name, b.summary.Name) })
	whole, report := f.whole, f.whole.report
	report.Outliers = outliers(f.members)
	report.People = people(f.members)
	report.Differences = differences(report.People, f.members)
	report.Notes = append(report.Notes, joinNotes(f.members)...)
	if report.Base != "" {
		report.Gained, report.Lost = []api.Access{}, []api.Access{}
	}
	for _, member := range f.members {
		whole.findings = append(whole.findings, member.findings...)
		whole.states.Join(member.states)
		report.Clusters = append(report.Clusters, member.summary)
		report.Summary.AddInput(&member.report.Summary)
		report.Addons = append(report.Addons, member.report.Addons...)
		report.AddGaps(member.report.Gaps...)
		report.Gained = append(report.Gained, member.report.Gained...)
		report.Lost = append(report.Lost, member.report.Lost...)
		report.MemberChanges = append(report.MemberChanges, member.report.MemberChanges...)
		report.SettingsChanges = lists.AppendNew(report.SettingsChanges, member.report.SettingsChanges...)
	}
	f.members = nil
	slices.SortFunc(report.Addons, func(a, b api.Addon) int { return cmp.Compare(a.Name, b.Name) })
	report.Addons = slices.Compact(report.Addons)
	slices.SortStableFunc(report.Clusters, worseFirst)
	slices.SortFunc(whole.findings, (*model.Finding).Compare)
	return whole.finish()
}

// worseFirst has the clusters that were not read at the top, since anything may be in them.
func worseFirst(a, b api.ClusterSummary) int {
	counts := func(s api.Summary) []int { return []int{s.Critical, s.High, s.Medium, s.Low} }
	return cmp.Or(lists.TrueFirst(a.Time.IsZero(), b.Time.IsZero()), slices.Compare(counts(b.Summary), counts(a.Summary)))
}

// joinNotes gives each note once, and names its clusters unless all have it.
func joinNotes(members []*auditedMember) []api.Note {
	const named = 5
	var distinct []api.Note
	var clusters [][]string
	for _, member := range members {
		for _, note := range member.report.Notes {
			i := slices.IndexFunc(distinct, note.Equal)
			if i < 0 {
				i = len(distinct)
				distinct, clusters = append(distinct, note), append(clusters, nil)
			}
			clusters[i] = append(clusters[i], member.summary.Name)
		}
	}
	for i, note := range distinct {
		if len(clusters[i]) < len(members) {
			distinct[i] = api.NewNote("%s: %s", english.Some(clusters[i], named), note.String())
		}
	}
	return distinct
}
