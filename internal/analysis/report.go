package analysis

import (
	"cmp"
	"context"
	"slices"
	"time"

	"secret-audit/internal/allowlist"
	"secret-audit/internal/api"
	"secret-audit/internal/model"
	"secret-audit/internal/rules"
	"secret-audit/internal/util/lists"
)

// ReportOptions are the fields of a report that the command decides. api.Report describes them.
type ReportOptions struct {
	Command, ToolVersion string
	Time                 time.Time
	Source, Base         string
	FailOn               api.Severity
	GapPolicy            api.GapPolicy
	ConfigChanges        []string
	ExpectedChanges      []api.ExpectedChange
	ConfigFromBase       bool
	// Accept has the digests of the gaps that a reviewer lets through, and Commit is the one that is gated, if it is known.
	Accept []string
	Commit string
	// AccessMap asks for what the HTML report needs beyond the findings.
	AccessMap bool
	// Notes are the command's own, and come before those on the clusters.
	Notes []api.Note
}

// Report answers scan and gate. cluster.audit shows what is done for each cluster.
func (r *Run) Report(ctx context.Context, engine *rules.Engine, options ReportOptions, clusters []model.Comparison) (*api.Report, error) {
	s, err := r.newScan(engine, options)
	if err != nil {
		return nil, err
	}
	if len(clusters) > 1 {
		s.sites = map[findingSite]reported{}
	}
	var baseNotes []api.Note
	for _, comparison := range clusters {
		s.report.AddGaps(comparison.BaselineGaps...)
		c := s.newCluster(comparison)
		c.auditor.OnlyShown = len(clusters) == 1 && c.Base == nil && !s.report.IsGate()
		if err := c.audit(ctx); err != nil {
			return nil, err
		}
		if c.Base != nil {
			baseNotes = append(baseNotes, c.Base.AllNotes()...)
		}
	}
	for i, note := range s.report.Notes {
		s.report.Notes[i].Existing = slices.ContainsFunc(baseNotes, note.Equal)
	}
	slices.SortFunc(s.findings, (*model.Finding).Compare)
	addCauses(s.findings, ownCluster)
	s.accept(options.Accept)
	return s.finish(), nil
}

// scan is the work on one report.
type scan struct {
	*Run
	engine *rules.Engine
	// report lacks its findings, its exceptions and its verdict until finish.
	report   *api.Report
	findings []*model.Finding
	states   *allowlist.States
	commit   string
	// sites holds what has been reported at each line of a repository. It is nil unless the report has several clusters.
	sites map[findingSite]reported
}

func (r *Run) newScan(engine *rules.Engine, o ReportOptions) (*scan, error) {
	catalogue, err := r.Settings.Catalogue(engine.Catalogue())
	if err != nil {
		return nil, err
	}
	report := &api.Report{
		Header:          r.NewHeader("Report"),
		Command:         o.Command,
		ToolVersion:     o.ToolVersion,
		Time:            o.Time,
		Namespace:       r.Namespace,
		Base:            o.Base,
		FailOn:          o.FailOn,
		GapPolicy:       cmp.Or(o.GapPolicy, r.Settings.Gaps),
		ConfigChanges:   o.ConfigChanges,
		ExpectedChanges: o.ExpectedChanges,
		ConfigFromBase:  o.ConfigFromBase,
		Rules:           catalogue,
	}
	report.SetGaps(nil) // The audit logs' gaps are added with a cluster's, where exceptions apply to them.
	report.Source = o.Source
	report.NarrowedTo = r.Namespace
	report.Notes = append(report.Notes, o.Notes...)
	if o.AccessMap {
		report.AccessMap = &api.AccessMap{Conditional: r.Conditional}
	}
	var gate *allowlist.Gate
	if report.IsGate() {
		report.GapPolicy = cmp.Or(report.GapPolicy, api.ChangedGaps)
		gate = &allowlist.Gate{FailOn: o.FailOn, SettingsAreMerged: o.ConfigFromBase || len(o.ConfigChanges) == 0}
	}
	return &scan{Run: r, commit: o.Commit, engine: engine, report: report, states: allowlist.NewStates(r.Settings, r.Today, gate)}, nil
}

// finish gives the report its verdict. The findings are in their order by now.
func (s *scan) finish() *api.Report {
	s.noteUnknownRules()
	sortChanges(s.report.Gained)
	sortChanges(s.report.Lost)
	s.states.Close(&s.report.Seen, s.judgedTopics())
	s.report.Exceptions = s.states.Exceptions
	s.report.Expected = s.states.Expected
	s.conclude()
	return s.report
}

func (s *scan) conclude() {
	s.report.Findings = lists.Map(s.findings, func(f *model.Finding) *api.Finding { return &f.Finding })
	s.report.Conclude()
}

// judgedTopics has the topics of each rule that could fire in this run. Some cannot without an audit log or a base.
func (s *scan) judgedTopics() map[string]api.Topic {
	judged := map[string]api.Topic{api.GapRule: api.AllTopics}
	compares := s.report.Gained != nil
	for _, rule := range s.report.Rules {
		input := rules.Input(rule.Input)
		needsBase := input == rules.WeakenedPolicy || slices.Equal(s.engine.Rule(rule.ID).Needs, []string{"gained.any"})
		switch {
		case needsBase && !compares, input == rules.Usage && s.Log == nil:
		case input == rules.Usage:
			judged[rule.ID] = api.TopicAccess | api.TopicActivity
		case input == rules.Subject:
			judged[rule.ID] = api.TopicAccess
		default:
			judged[rule.ID] = api.ClusterTopics
		}
	}
	return judged
}

// noteUnknownRules warns of exceptions that can never apply. That is no error, since a user's own rule is known only with --policy.
func (s *scan) noteUnknownRules() {
	ids := append(lists.Map(s.report.Rules, func(rule api.Rule) string { return rule.ID }), api.GapRule)
	for _, e := range s.Settings.Exceptions {
		if !slices.Contains(ids, e.Rule) {
			s.report.AddNote("%s: there is no rule %s, so this exception does nothing.%s", e.Location, e.Rule, DidYouMean(e.Rule, ids))
		}
	}
}

// note adds the notes that the report does not have yet.
func (s *scan) note(notes ...api.Note) {
	for _, note := range notes {
		if !slices.ContainsFunc(s.report.Notes, note.Equal) {
			s.report.Notes = append(s.report.Notes, note)
		}
	}
}
