package analysis

import (
	"slices"

	"secret-audit/internal/analysis/guard"
	"secret-audit/internal/analysis/remediation"
	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/util/lists"
)

// offerGuards measures a guard for the Secret that fix was asked about, or else for each that protect names.
// It offers those that stop somebody who could otherwise be stopped only by losing the right to run or enter pods.
// For one subject, a guard must stop nobody else, and keep that subject from nothing that is meant.
// open is the goal's graph of the cluster as it is.
func (r *Run) offerGuards(inv *inventory.Inventory, goal remediation.Goal, open *graph.Graph) []api.GuardOffer {
	// Each guard takes three graphs. The bound is on work, so that equal input gives an equal plan.
	const work, most = 1_200_000, 10
	if !goal.Secrets.IsOne() && len(r.Settings.Protect) == 0 {
		return nil
	}
	forOne := goal.Subject.Name != ""
	access, meant := r.Expected(open), goal.Meant(open)
	counts := func(s ident.Subject, secret ident.Scope) bool {
		return (!forOne || s == goal.Subject) && !meant(s).Has(secret)
	}
	secrets := []ident.Scope{goal.Secrets}
	if !goal.Secrets.IsOne() {
		secrets = access.ProtectedSecrets(goal.Secrets)
	}
	var offers []api.GuardOffer
	left := min(max(work/(3*open.Size()), 1), most)
	for _, secret := range secrets {
		if left == 0 {
			break
		}
		readers := podReaders(open, secret, goal.Subject)
		if guard.CheckName(secret) != nil || !slices.ContainsFunc(readers, func(s ident.Subject) bool { return counts(s, secret) }) {
			continue
		}
		left--
		offer := api.GuardOffer{Secret: secret}
		allowed, isProtected := access.AllowedTo(secret)
		if forOne || !isProtected {
			if forOne {
				allowed = otherReaders(open, secret, goal.Subject)
			} else {
				allowed = lists.Filter(readers, func(s ident.Subject) bool { return !counts(s, secret) })
			}
			offer.Allow = append([]ident.Subject{}, allowed...)
		}
		g, guarded := guard.Cover(inv, goal.Graph, secret, allowed)
		if forOne && (goal.LosesMeant(open, guarded, meant) || takesFromOthers(open, guarded, g.Secrets, goal.Subject)) {
			continue
		}
		offer.Stops = lists.Filter(readers, func(s ident.Subject) bool { return counts(s, secret) && !guarded.Reach(s, api.Indirect).Has(secret) })
		if offer.Removes = goal.Removed(open, guarded, g.Secrets); len(offer.Stops) > 0 {
			offers = append(offers, offer)
		}
	}
	slices.SortStableFunc(offers, func(a, b api.GuardOffer) int { return b.Removes - a.Removes })
	return offers
}

// otherReaders lists all but one of a Secret's readers. Whoever reads it directly may also deploy with it, and must go on doing so.
func otherReaders(g *graph.Graph, secret ident.Scope, asked ident.Subject) []ident.Subject {
	entries := lists.Filter(g.WhoCan(graph.EntryFilter{Secrets: secret}), func(a api.Access) bool { return !a.Builtin && a.Subject != asked })
	return lists.Distinct(lists.Map(entries, func(a api.Access) ident.Subject { return a.Subject }))
}

// takesFromOthers reports whether a guard keeps anyone but the subject asked about from one of the Secrets that it covers.
func takesFromOthers(open, guarded *graph.Graph, secrets []ident.Scope, asked ident.Subject) bool {
	return slices.ContainsFunc(secrets, func(secret ident.Scope) bool {
		return slices.ContainsFunc(open.Stopped(guarded, secret), func(s ident.Subject) bool { return s != asked })
	})
}

// podReaders lists the subjects whose best chain to a Secret has a step that admission sees. asked may be in no binding.
func podReaders(g *graph.Graph, secret ident.Scope, asked ident.Subject) []ident.Subject {
	entries := lists.Filter(g.WhoCan(graph.EntryFilter{Secrets: secret}), func(a api.Access) bool { return !a.Builtin })
	if asked.Name != "" {
		entries = append(entries, g.Entries(asked, graph.EntryFilter{Secrets: secret})...)
	}
	var readers []ident.Subject
	for _, entry := range entries {
		if slices.ContainsFunc(entry.Path, func(step api.Step) bool { return graph.AdmissionSees(&step) }) {
			readers = lists.AppendNew(readers, entry.Subject)
		}
	}
	return readers
}
