package initsettings

import (
	"context"

	"secret-audit/internal/analysis"
	"secret-audit/internal/api"
	"secret-audit/internal/model"
	"secret-audit/internal/rules"
	"secret-audit/internal/settings"
	"secret-audit/internal/util/lists"
)

// Answer answers init. What it says is left comes from a scan with the draft, so that the user's next scan agrees.
func Answer(ctx context.Context, r *analysis.Run, engine *rules.Engine, m *model.Model) (*api.Draft, error) {
	// The file will hold nothing of the present settings, so they must not count.
	fresh := analysis.Run{Settings: &settings.Settings{}, KubeVersion: r.KubeVersion, Today: r.Today, Origin: r.Origin}
	scan := func() (*api.Report, error) {
		return fresh.Report(ctx, engine, analysis.ReportOptions{Source: m.Source}, []model.Comparison{{Head: m}})
	}
	before, err := scan()
	if err != nil {
		return nil, err
	}
	g := fresh.Graph(m, analysis.Question{})
	owners, entries := Settings(g)
	fresh.Settings = &settings.Settings{Owners: owners, Expected: entries}
	after, err := scan()
	if err != nil {
		return nil, err
	}
	doc := &api.Draft{
		Header:          after.Header,
		OwnerLabel:      owners.Label,
		OwnerAnnotation: owners.Annotation,
		Undecided:       Undecided(g, owners, fresh.Expected(g), after.Findings),
		FindingsBefore:  len(lists.Filter(before.Findings, (*api.Finding).IsAccess)),
		FindingsAfter:   len(lists.Filter(after.Findings, (*api.Finding).IsAccess)),
		Summary:         after.Summary,
	}
	doc.Kind = "SettingsDraft"
	for _, e := range entries {
		doc.Expected = append(doc.Expected, e.Expectation)
	}
	for _, ns := range m.Inventory.Namespaces {
		if owner := owners.Of(m.Inventory, ns.ID.Name); owner != "" {
			doc.Owners = append(doc.Owners, owner)
		}
	}
	doc.Owners = lists.SortedSet(doc.Owners)
	return doc, nil
}
