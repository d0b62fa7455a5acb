package audit

import (
	"context"
	"slices"

	"secret-audit/internal/graph"
	"secret-audit/internal/ident"
	"secret-audit/internal/inventory"
	"secret-audit/internal/kinds"
	"secret-audit/internal/leaks"
	"secret-audit/internal/model"
	"secret-audit/internal/result"
)

// Pair is one cluster to report on.
type Pair struct {
	// Target names it among the settings' targets.
	Target string
	Head   *model.Model
	// Base, when set, is what Head is compared with.
	Base *model.Model
	// Overlaid is set when both lie over a cluster, whose own findings are then left out.
	Overlaid bool
}

// Add audits a cluster into a report. gate asks for what a gate needs: gaps that are new or existing, and gains even with no base.
func (a *Auditor) Add(ctx context.Context, r *result.Report, pair Pair, gate bool) error {
	head := a.side(pair.Head)
	header := pair.Head.Header(r.Kind)
	var base *side
	if pair.Base != nil {
		base = a.side(pair.Base)
		head.difference(base, r, pair.Target, blindSpots(pair.Head, pair.Base).graph())
	} else if gate {
		head.difference(a.side(&model.Model{Inventory: &inventory.Inventory{}}), r, pair.Target, false)
		head.gained = nil
	}
	for _, gap := range header.Gaps {
		if gate {
			gap.Status = gapStatus(gap.Gap, pair.Base)
		}
		if !slices.ContainsFunc(r.Gaps, func(g result.Gap) bool { return g.What == gap.What && g.Why == gap.Why && g.Location == gap.Location }) {
			r.Gaps = append(r.Gaps, gap)
			r.Complete = false
		}
	}
	for _, note := range slices.Concat(header.Notes, UnknownRoles(head.inv, head.graph), encryptionNote(pair.Head, gate)) {
		if !slices.Contains(r.Notes, note) {
			r.Notes = append(r.Notes, note)
		}
	}
	head.count(&r.Summary)
	if r.AccessMap != nil {
		head.chart(r.AccessMap, pair.Target)
	}
	var err error
	if base != nil {
		err = head.compare(ctx, base, r, pair)
	} else {
		err = head.judge(ctx, pair.Target)
	}
	if r.Findings == nil {
		r.Findings = head.findings
	} else {
		r.Findings = append(r.Findings, head.findings...)
	}
	return err
}

func encryptionNote(in *model.Model, gate bool) []string {
	switch {
	case gate:
	case in.Encryption == leaks.UnknownProvider:
		return []string{"The API server has an encryption configuration, which is not in the input. Pass it with -f, or an etcd backup with --etcd-snapshot, to check it."}
	case in.Encryption == "" && in.Inventory.Listed(kinds.Pod, ""):
		return []string{"The control plane is not visible, so whether etcd encrypts Secrets is unknown."}
	}
	return nil
}

func (s *side) count(summary *result.Summary) {
	summary.Objects += s.inv.Objects
	summary.Namespaces += len(slices.DeleteFunc(s.inv.NamespaceNames(), func(name string) bool { return !s.within(name) }))
	for i := range s.inv.Secrets {
		if id := s.inv.Secrets[i].ID; s.within(id.Namespace) && (i == 0 || s.inv.Secrets[i-1].ID != id) {
			summary.Secrets++
		}
	}
	asked := s.graph.Set(s.scope())
	for _, subject := range s.graph.Subjects() {
		reach := s.graph.BoundReach(subject, result.Indirect)
		if !reach.Intersect(asked).Empty() {
			summary.Readers++
		}
		if reach.Has(ident.Everything) {
			summary.ClusterWideReaders++
		}
		if !s.graph.BoundReach(subject, result.Conditional).Minus(s.graph.Reach(subject, result.Indirect)).Intersect(asked).Empty() {
			summary.ConditionalReaders++
		}
	}
}

// chart adds what the HTML report looks up.
func (s *side) chart(accessMap *result.AccessMap, target string) {
	const entriesPerSubject = 200
	for _, name := range s.inv.NamespaceNames() {
		if s.within(name) {
			accessMap.Namespaces = append(accessMap.Namespaces, name)
		}
	}
	for _, secret := range s.inv.Secrets {
		if s.within(secret.ID.Namespace) {
			accessMap.Secrets = append(accessMap.Secrets, ident.Scope{Namespace: secret.ID.Namespace, Name: secret.ID.Name})
		}
	}
	for _, subject := range s.graph.Subjects() {
		if subject.Kind == ident.KindNode {
			continue
		}
		answer := s.graph.EntriesWithoutGroups(subject, graph.Question{Secrets: s.scope(), Conditional: s.Conditional, Limit: entriesPerSubject})
		if answer.OverLimit > 0 {
			accessMap.Omitted[subject] = answer.OverLimit
		}
		for _, entry := range answer.Access {
			entry.Target = target
			accessMap.Access = append(accessMap.Access, entry)
		}
	}
}

// LayOver puts both sides on a cluster. What the change deletes goes from the cluster too.
func (p *Pair) LayOver(cluster *model.Model) {
	bare := *cluster
	bare.Findings = nil
	base := &bare
	if p.Base != nil {
		base = bare.Under(p.Base, nil)
	}
	p.Head = bare.Under(p.Head, p.Base)
	p.Base = base
	p.Overlaid = true
}
