package report

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/report/render"
	"secret-audit/internal/util/english"
	"secret-audit/internal/util/lists"
)

// This file has the words for the entries of an outline, which every format shares.

// How many of a cause's subjects are named: about three lines of a terminal, and more on a page.
const (
	mostSubjects = 10
	mostOnPage   = 40
)

// editSite is what to edit.
type editSite struct {
	// addon is the title of the add-on whose setting it is.
	addon    string
	object   string
	location ident.Location
	target   string
	owner    string
}

// placeOf names every cluster in which one of the entry's findings stands.
func (e entry) placeOf(f *api.Finding) editSite {
	at := editSite{object: joined(" ", objectText(f.Object), f.Field), location: f.Location, target: f.Target, owner: f.Owner}
	if f.Cluster() == "" {
		return at
	}
	if clusters := clustersOf(e.acrossClusters(f)); len(clusters) > 1 {
		at.target = english.Count(len(clusters), "cluster") + ": " + english.Some(clusters, mostClusters)
	}
	return at
}

// place is the add-on's setting where that is the cause of several findings. A lone finding keeps its binding, which may be the news.
func (e entry) place() editSite {
	at := e.placeOf(e.lead())
	through := api.OpenSetting(e.lead().Path)
	if through == nil {
		return at
	}
	at.addon = through.Title
	if len(e.distinct()) > 1 && through.Object.Name != "" {
		at.object = through.Object.String()
		at.location = through.Location
		at.owner = ""
	}
	return at
}

func (p editSite) text() render.Text {
	where := render.Join("  ", render.Name(p.object), render.Name(p.location.String()),
		render.Words(bracketed(p.target)), render.Words(between("(owner: ", p.owner, ")")))
	return render.Join(": ", render.Words(prefixed("Through ", p.addon)), where)
}

// settingsOf lists what opens the add-ons' routes in a chain.
func settingsOf(path []api.Step) []string {
	return lists.Distinct(nonEmpty(lists.Map(path, func(step api.Step) string { return step.Setting })...))
}

// sharers is the line that names the findings which share the lead's cause, for one rule and severity.
type sharers struct {
	label    string
	subjects []string
	// remark follows the names, or stands for them.
	remark string
}

func (e entry) sharers() []sharers {
	var all []sharers
	lead := e.lead()
	named := map[ident.Subject]bool{lead.Subject: true}
	for _, run := range runs(e.distinct()[1:]) {
		s := sharers{label: "Same cause"}
		if first := run[0]; first.Rule != lead.Rule || first.Severity != lead.Severity {
			s.label += fmt.Sprintf(" (%s, %s)", first.Severity, first.Rule)
		}
		s.subjects = subjectsOf(run)
		marks := e.clusterMarks(run)
		for i, name := range s.subjects {
			s.subjects[i] = joined(" ", name, marks[name])
		}
		repeats := !slices.ContainsFunc(run, func(f *api.Finding) bool { return !named[f.Subject] })
		switch f, ahead := run[0], len(run[0].Path)-len(lead.Path); {
		case repeats && len(run) == 1:
			s.subjects = nil
			s.remark = joined(" ", f.Message, marks[subjectName(f.Subject)])
		case repeats && len(s.subjects) == len(named) && len(marks) == 0:
			s.subjects = nil
			s.remark = "each of those subjects"
		case len(run) == 1 && ahead > 0:
			// The steps that it has before the lead's show how it joins that chain.
			s.remark = "(" + api.Sentence(f.Path[:ahead]) + ")"
		}
		for _, f := range run {
			named[f.Subject] = true
		}
		all = append(all, s)
	}
	return all
}

// clusterMarks names, by subject, the clusters of those findings that do not stand in the same clusters as the lead.
func (e entry) clusterMarks(run []*api.Finding) map[string]string {
	if e.lead().Cluster() == "" {
		return nil
	}
	wanted := sets.New(lists.Map(run, func(f *api.Finding) uint64 { return f.CrossClusterID })...)
	inAnyCluster := lists.Filter(e, func(f *api.Finding) bool { return wanted.Has(f.CrossClusterID) })
	ofLead := clustersOf(e.acrossClusters(e.lead()))
	marks := map[string]string{}
	for _, same := range lists.GroupBy[entry](inAnyCluster, func(f *api.Finding) ident.Subject { return f.Subject }) {
		if clusters := clustersOf(same); !slices.Equal(clusters, ofLead) {
			marks[subjectName(same.lead().Subject)] = bracketed(english.Some(clusters, mostClusters))
		}
	}
	return marks
}

func (s sharers) text(most int) render.Text {
	return render.Join(" ", render.Words(s.label+":"), render.Names(s.subjects, most), render.Words(s.remark))
}

// subjectsOf names the subjects of some findings once each, the most surprising first.
func subjectsOf(findings []*api.Finding) []string {
	sorted := slices.SortedStableFunc(slices.Values(findings), func(a, b *api.Finding) int { return int(audienceOf(a) - audienceOf(b)) })
	names := lists.Map(sorted, func(f *api.Finding) string { return subjectName(f.Subject) })
	return nonEmpty(lists.Distinct(names)...)
}
