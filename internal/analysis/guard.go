package analysis

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"secret-audit/internal/allowlist"
	"secret-audit/internal/analysis/guard"
	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
	"secret-audit/internal/model"
	"secret-audit/internal/model/admission"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/util/english"
	"secret-audit/internal/util/lists"
)

// ErrUnprotected is the answer for a Secret of which the settings do not say who may reach it.
var ErrUnprotected = errors.New("no entry of protect covers the Secret")

// Guard answers guard. The allowed subjects are those of the settings' protect.
func (r *Run) Guard(m *model.Model, secret ident.Scope, auditOnly bool) (*api.Guard, error) {
	if minor := m.Inventory.Minor(r.KubeVersion); minor != 0 && minor < admission.FirstMinor {
		return nil, fmt.Errorf("a guard needs Kubernetes 1.%d or later, and this cluster has 1.%d", admission.FirstMinor, minor)
	}
	q := Question{Secrets: secret}
	options := r.GraphOptions(q)
	options.Secrets = append(options.Secrets, secret)
	open := graph.Build((&guard.Guard{Secret: secret}).RemovedFrom(m.Inventory), options)
	allowed, isProtected := r.Expected(open).AllowedTo(secret)
	if !isProtected {
		return nil, ErrUnprotected
	}
	g, guarded := guard.Cover(m.Inventory, options, secret, allowed)
	doc := &api.Guard{
		Header:    r.Header("Guard", m, guarded, q, api.TopicAccess|api.TopicConsumers),
		Secret:    secret,
		Manifest:  g.Manifest(auditOnly),
		AuditOnly: auditOnly,
		Allowed:   allowed,
		Secrets:   g.Secrets,
		Accounts:  g.Accounts,
		Stopped:   open.Stopped(guarded, secret),
		Holders:   lists.Distinct(lists.Map(g.Holders(m.Inventory), func(w *inventory.Workload) ident.Object { return m.Inventory.Editable(w.ID, w.Owner) })),
		Deployers: g.Deployers(open),
	}
	stock := allowlist.NewStock(guarded, &doc.Header)
	for i := range doc.Deployers {
		doc.Deployers[i].Addon = stock.AddonOf(doc.Deployers[i].Subject)
	}
	others := lists.Filter(guarded.WhoCan(graph.EntryFilter{Secrets: secret, Conditional: true}), func(a api.Access) bool {
		return !a.Builtin && !g.Allows(guarded, a.Subject)
	})
	stock.MarkEntries(others)
	doc.Remaining, doc.Conditional = api.SplitConditional(others)
	doc.Notes = append(doc.Notes, allowedNotes(open, allowed)...)
	return doc, nil
}

// allowedNotes tell of allowed subjects that the policy may not know by the name that was given.
func allowedNotes(g *graph.Graph, allowed []ident.Subject) []api.Note {
	const named = 5
	var notes []api.Note
	known := g.Identities()
	if strangers := lists.Filter(allowed, func(s ident.Subject) bool { return !slices.Contains(known, s) }); len(strangers) > 0 {
		notes = append(notes, api.NewNote("No binding in the input names %s. Check the spelling.", english.Some(lists.Strings(strangers), named)))
	}
	if ofAWS := lists.Filter(allowed, func(s ident.Subject) bool { return strings.HasPrefix(s.Name, "arn:") }); len(ofAWS) > 0 {
		const text = "The API server may know %s by another username. Allow the username or a group that `kubectl auth whoami` shows for it."
		notes = append(notes, api.NewNote(text, english.Some(lists.Strings(ofAWS), named)))
	}
	return notes
}
