package whodid

import (
	"secret-audit/internal/allowlist"
	"secret-audit/internal/analysis"
	"secret-audit/internal/api"
	"secret-audit/internal/model"
)

// Answer answers who-did from the run's log. The model, which may be nil, only tells add-ons and what pods hold, so its
// gaps are not the answer's.
func Answer(r *analysis.Run, m *model.Model, q analysis.Question) *api.Activity {
	doc := &api.Activity{Header: api.NewHeader("Activity", nil), Secrets: q.Secrets}
	r.RecordLog(&doc.Header)
	asked := Inquiry{Log: r.Log, Secrets: q.Secrets}
	if m != nil {
		doc.Source = m.Source
		asked.Inventory = m.Inventory
		asked.AddonOf = allowlist.NewStock(r.Graph(m, q), &doc.Header).AddonOf
	}
	asked.Answer(doc)
	return doc
}
