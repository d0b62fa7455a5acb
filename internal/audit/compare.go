package audit

import (
	"context"
	"fmt"
	"slices"

	"secret-audit/internal/graph"
	"secret-audit/internal/ident"
	"secret-audit/internal/inventory"
	"secret-audit/internal/kinds"
	"secret-audit/internal/model"
	"secret-audit/internal/rbac"
	"secret-audit/internal/result"
	"secret-audit/internal/source"
)

func gapStatus(gap source.Gap, base *model.Model) result.Status {
	if base != nil && slices.ContainsFunc(base.Gaps, func(old source.Gap) bool { return old.What == gap.What }) {
		return result.Existing
	}
	return result.New
}

// difference records who gains and who loses access.
func (s *side) difference(base *side, r *result.Report, target string, blind bool) {
	graph.Compare(s.graph, base.graph)
	weakest := result.Indirect
	if s.Conditional {
		weakest = result.Conditional
	}
	add := func(list *[]result.Access, entries []result.Access) {
		for _, entry := range entries {
			entry.Target = target
			if s.within(entry.Secrets.Namespace) || entry.Secrets.Namespace == ident.Any {
				*list = append(*list, entry)
			}
		}
	}
	s.gained = map[ident.Subject]graph.Set{}
	if r.Gained == nil {
		r.Gained = []result.Access{}
		r.Lost = []result.Access{}
	}
	for _, subject := range s.graph.Subjects() {
		entries, set := s.graph.Beyond(base.graph, subject, result.Indirect)
		if !set.Empty() {
			s.gained[subject] = set
		}
		if s.Conditional {
			entries, _ = s.graph.Beyond(base.graph, subject, weakest)
		}
		add(&r.Gained, entries)
	}
	for _, subject := range base.graph.Subjects() {
		if !blind {
			entries, _ := base.graph.Beyond(s.graph, subject, weakest)
			// Direct access that has become indirect is still access.
			now := s.graph.Reach(subject, result.Indirect)
			add(&r.Lost, slices.DeleteFunc(entries, func(e result.Access) bool { return e.Level == result.Direct && now.Has(e.Secrets) }))
		}
	}
	graph.SortAccess(r.Gained)
	graph.SortAccess(r.Lost)
}

// compare judges both sides, and gives each finding its status.
func (s *side) compare(ctx context.Context, base *side, r *result.Report, pair Pair) error {
	unseen := blindSpots(s.in, base.in)
	for _, each := range []*side{s, base} {
		if err := each.judge(ctx, pair.Target); err != nil {
			return err
		}
	}
	before, worst := map[string]result.Severity{}, map[ident.Subject]result.Severity{}
	for i := range base.findings {
		f := &base.findings[i]
		before[f.Fingerprint] = f.Severity
		if f.IsAccess() && worst[f.Subject] == "" {
			worst[f.Subject] = f.Severity
		}
	}
	still := map[ident.Subject]result.Severity{}
	for i := range s.findings {
		f := &s.findings[i]
		was, had := before[f.Fingerprint]
		_, gains := s.gained[f.Subject]
		// A subject whose reach was narrowed gets a milder rule, which is no news.
		narrowed := f.IsAccess() && !gains && worst[f.Subject] != "" && worst[f.Subject].AtLeast(f.Severity)
		delete(before, f.Fingerprint)
		if had && was.AtLeast(f.Severity) && !f.Widened || narrowed {
			f.Status = result.Existing
		}
		if f.IsAccess() && gains && still[f.Subject] == "" {
			still[f.Subject] = f.Severity
		}
		s.pointAtChange(f, base.inv)
	}
	if pair.Overlaid {
		s.findings = slices.DeleteFunc(s.findings, func(f result.Finding) bool { return f.Status == result.Existing && f.Location.File == "" })
	}
	unchecked := 0
	for _, f := range base.findings {
		switch _, gone := before[f.Fingerprint]; {
		case !gone, f.IsAccess() && still[f.Subject] != "" && still[f.Subject].AtLeast(f.Severity): // A worse rule has taken its place.
		case unseen.hides(&f) || !slices.ContainsFunc(r.Rules, func(rule result.Rule) bool { return rule.ID == f.Rule }):
			unchecked++
		default:
			f.Status = result.Resolved
			s.findings = append(s.findings, f)
		}
	}
	if unchecked > 0 {
		r.Notes = append(r.Notes, fmt.Sprintf("Earlier findings that this run could not check are not counted as resolved: %d.", unchecked))
	}
	return nil
}

// pointAtChange moves a new access finding to the first line of its chain that the base lacks: a review shows changed lines only.
func (s *side) pointAtChange(f *result.Finding, base *inventory.Inventory) {
	if f.Status != result.New {
		return
	}
	for i := range f.Path {
		step := &f.Path[i]
		for _, right := range step.Rights() {
			if at := changedLine(step.Actor, &right, s.inv, base); at.File != "" {
				f.Location = at
				return
			}
		}
		if now := inventory.Find(s.inv.Workloads, step.Workload); len(now) > 0 && now[0].Location.File != "" {
			if at := changedUse(&now[0], inventory.Find(base.Workloads, step.Workload)); at.File != "" {
				f.Location = at
				return
			}
		}
	}
}

func changedLine(actor ident.Subject, right *result.Right, head, base *inventory.Inventory) ident.Location {
	if right.Rule == nil || right.Binding.Name == "" {
		return ident.Location{}
	}
	if right.Group != "" {
		actor = ident.Group(right.Group)
	}
	bound := slices.ContainsFunc(inventory.Find(base.Bindings, right.Binding), func(b inventory.Binding) bool {
		return b.Role == right.Role && slices.ContainsFunc(b.Subjects, func(s inventory.Subject) bool {
			named, _ := b.Identity(s)
			return named == actor
		})
	})
	if !bound {
		return right.SubjectLocation
	}
	role := right.Role
	if right.Rule.From != "" {
		role = ident.Object{Kind: kinds.ClusterRole, Name: right.Rule.From}
	}
	request, now := right.Request, inventory.Find(head.Roles, role)
	for _, old := range inventory.Find(base.Roles, role) {
		if slices.ContainsFunc(old.Rules, func(rule inventory.Rule) bool { return rbac.Matches(&rule.PolicyRule, request) }) &&
			(right.Rule.From == "" || len(now) == 0 || fmt.Sprint(old.Labels) == fmt.Sprint(now[0].Labels)) {
			return ident.Location{}
		}
	}
	return right.Rule.Location
}

func changedUse(now *inventory.Workload, before []inventory.Workload) ident.Location {
	if len(before) == 0 || before[0].Spec.Account != now.Spec.Account {
		return now.Location
	}
	for _, use := range now.Spec.Uses {
		if use.Kind == kinds.Secret && !slices.ContainsFunc(before[0].Spec.Uses, func(old inventory.Use) bool {
			return ident.StableName(old.Name) == ident.StableName(use.Name)
		}) {
			return use.Location
		}
	}
	return ident.Location{}
}
