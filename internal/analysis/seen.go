package analysis

import (
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/auditlog"
	"secret-audit/internal/graph"
	"secret-audit/internal/model"
	"secret-audit/internal/model/addons"
	"secret-audit/internal/model/kinds"
)

// NewHeader opens a document with what the loading found, and with what the audit logs cover and lack.
func (r *Run) NewHeader(kind string) api.Header {
	h := api.NewHeader(kind, r.logGaps())
	h.Settings = r.Origin.Settings
	h.ClusterUID = r.Origin.ClusterUID
	if r.Log != nil {
		h.AuditLog = &r.Log.Coverage
		h.Notes = api.Remarks(auditlog.CoverageNotes(h.AuditLog))
	}
	h.Notes = append(h.Notes, api.Remarks(r.Origin.Notes)...)
	return h
}

// InputHeader opens a document about a whole model. It has every gap that is known without a graph.
func (r *Run) InputHeader(kind string, m *model.Model) api.Header {
	h := r.NewHeader(kind)
	h.Source = m.Source
	h.Notes = append(h.Notes, m.AllNotes()...)
	h.SetGaps(slices.Concat(m.Gaps, m.CloudGaps(), h.Gaps))
	return h
}

// Header opens the answer to a question. It has the gaps that bear on the topics which the answer makes claims about.
func (r *Run) Header(kind string, m *model.Model, g *graph.Graph, q Question, topics api.Topic) api.Header {
	h := r.NewHeader(kind)
	h.Source = m.Source
	h.NarrowedTo = r.Namespace
	h.Notes = slices.Concat(h.Notes, unknownNameNotes(g, q), m.AllNotes(), outnumberedPolicyNote(g))
	gaps := slices.Concat(m.Gaps, m.CloudGaps(), unknownRoleGaps(r.bindingsInReach(g, q)))
	r.markSpared(gaps, g)
	h.SetGaps(slices.DeleteFunc(append(gaps, h.Gaps...), func(gap api.Gap) bool { return !gap.BearsOn(topics) }))
	return h
}

// logGaps are the parts of the audit logs that were not read or not kept.
func (r *Run) logGaps() []api.Gap {
	if r.Log == nil {
		return nil
	}
	gaps := slices.Clone(r.Log.Gaps)
	for i := range gaps {
		gaps[i].Spares = api.ClusterTopics
	}
	return gaps
}

// markSpared records in each gap of a cluster which topics it cannot bear on.
func (r *Run) markSpared(gaps []api.Gap, g *graph.Graph) {
	for i := range gaps {
		gaps[i].Spares = api.AllTopics &^ r.topicsOf(&gaps[i], g)
	}
}

// topicsOf is the topics that a gap of a cluster bears on. A gap that may hide any object bears on all of them.
func (r *Run) topicsOf(gap *api.Gap, g *graph.Graph) api.Topic {
	const referrer = api.TopicConsumers | api.TopicContent
	switch row := kinds.BuiltinRow(gap.Kind); {
	case gap.Reason == api.UnknownRole, gap.Reason == api.Unexported:
		return api.TopicAccess
	case gap.Kind == "", gap.Kind == ident.Any:
		return api.ClusterTopics
	case gap.Group != "":
		isDecoded := kinds.Type{Group: gap.Group, Kind: gap.Kind}.Row().Body != ""
		holdsSettings := addons.Reads(addons.Catalogue(r.Settings.Addons), addons.Kind(gap.Group+"/"+gap.Kind))
		if isDecoded || holdsSettings {
			return api.ClusterTopics
		}
		return referrer
	case gap.Kind == kinds.Secret:
		// A token Secret leads to its ServiceAccount.
		return api.TopicAccess | api.TopicContent
	case gap.Kind == kinds.ConfigMap:
		mayHoldAWSAuth := g.Inventory().Platform == "EKS"
		holdsSettings := len(g.Addons().Homes(kinds.ConfigMap)) > 0
		if mayHoldAWSAuth || holdsSettings {
			return api.ClusterTopics
		}
		return api.TopicContent
	case row.Record:
		return api.TopicContent
	case row.Body == "" && len(row.Secrets) > 0:
		// The kind refers to Secrets and gives no route, as an Ingress does.
		return referrer
	case slices.Contains([]string{kinds.Role, kinds.ClusterRole, kinds.RoleBinding, kinds.ClusterRoleBinding}, gap.Kind):
		return api.TopicAccess | api.TopicContent
	}
	return api.ClusterTopics
}

// impliedGaps are the gaps that follow from what a cluster holds, and that its model does not store.
func impliedGaps(m *model.Model, g *graph.Graph) []api.Gap {
	return append(m.CloudGaps(), unknownRoleGaps(unknownRoleBindings(g))...)
}

// recordSeen adds to the report what was not seen of the cluster. gaps are the stored ones, with their statuses where
// the report compares, and base is nil where it does not.
func (c *cluster) recordSeen(gaps []api.Gap, head, base *graph.Graph) {
	var before []api.Gap
	if c.Base != nil {
		before = impliedGaps(c.Base, base)
	}
	for _, gap := range impliedGaps(c.Head, head) {
		sameName := func(other api.Gap) bool { return other.What == gap.What }
		switch {
		case slices.ContainsFunc(gaps, sameName):
			continue
		case slices.ContainsFunc(before, sameName):
			gap.Status = api.Existing
		case base != nil:
			gap.Status = api.New
		}
		gaps = append(gaps, gap)
	}
	c.markSpared(gaps, head)
	c.addGaps(append(gaps, c.logGaps()...))
}

func (c *cluster) addGaps(gaps []api.Gap) {
	for _, gap := range gaps {
		same := func(g api.Gap) bool {
			return g.What == gap.What && g.Why == gap.Why && g.Location == gap.Location
		}
		c.note(c.states.ExceptGap(&gap, c.Base)...)
		// Targets may share a base, which a change can touch for one of them only.
		if i := slices.IndexFunc(c.report.Gaps, same); i < 0 {
			c.report.AddGaps(gap)
		} else if c.report.Counts(&gap) {
			c.report.Gaps[i] = joinGaps(c.report.Gaps[i], gap)
		}
	}
}
