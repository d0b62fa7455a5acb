package impact

import (
	"context"
	"fmt"
	"slices"

	"secret-audit/internal/analysis"
	"secret-audit/internal/analysis/facts"
	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
	"secret-audit/internal/model"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/rules"
)

// Answer answers impact. The incident comes with its target, flags and time, and groups are those that its subject is said to be in.
func Answer(ctx context.Context, r *analysis.Run, engine *rules.Engine, m *model.Model, in Incident, groups []string) (*api.Impact, error) {
	q := in.Target.question(groups)
	if in.Target.IsWorkload() && len(m.Inventory.PodsOf(in.Target.Object)) == 0 {
		return nil, unknownWorkload(m, in.Target)
	}
	options := r.GraphOptions(q)
	options.Compromised = in.Target.Object
	in.Graph = graph.Build(m.Inventory, options)
	in.Owners = r.Settings.Owners
	in.Findings = m.Findings
	in.Log = r.Log
	in.Weakest = r.Weakest()
	in.Reloaded = map[ident.Object][]string{}
	for w := range (facts.Cluster{Inventory: m.Inventory}).Workloads() {
		if len(w.Reloader) == 0 {
			continue
		}
		var err error
		in.Reloaded[w.Object], err = engine.ReloadedSecrets(ctx, w)
		if err != nil {
			return nil, err
		}
	}
	doc := &api.Impact{Header: r.Header("Impact", m, in.Graph, q, api.TopicAccess|api.TopicConsumers|api.TopicActivity), Target: in.Target.String(), Time: in.Now}
	doc.Notes = slices.Concat(doc.Notes, analysis.PodsNote(m.Inventory, q.Subject), groupsNote(in.Graph, q))
	in.Assess(doc)
	return doc, nil
}

// unknownWorkload is an error, since an empty work list would read as good news. A pod is often gone by the time it is asked about.
func unknownWorkload(m *model.Model, target Target) error {
	var names []string
	advice := ""
	for i := range m.Inventory.Workloads {
		w := &m.Inventory.Workloads[i]
		top := Target{Object: m.Inventory.Editable(w.ID, w.Owner)}
		names = append(names, top.String())
		if target.Object.Kind == kinds.Pod && namedFor(target.Object, top.Object) {
			advice = " If the pod is gone, ask for " + top.String() + "."
		}
	}
	if advice == "" {
		advice = analysis.DidYouMean(target.String(), names)
	}
	if len(m.Gaps) > 0 {
		advice += " Part of the input was not seen: scan lists its gaps."
	}
	return fmt.Errorf("the input has no %s.%s", target.Object, advice)
}

// groupsNote says in which groups a person was taken to be.
func groupsNote(g *graph.Graph, q analysis.Question) []api.Note {
	if q.Subject.Kind != ident.KindUser {
		return nil
	}
	if notes := analysis.KnownGroupsNote(g, q); len(notes) > 0 || len(q.Groups) > 0 || g.IsMappedARN(q.Subject) {
		return notes
	}
	return []api.Note{api.NewNote("A cluster does not know a person's groups, and most access comes through them. Name each with --group, or give a list of members to --identities.")}
}
