// Package whodid answers who-did: which requests of the audit logs read some Secrets, or gave them without a read.
package whodid

import (
	"cmp"
	"fmt"
	"slices"

	"secret-audit/internal/allowlist"
	"secret-audit/internal/analysis"
	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/auditlog"
	"secret-audit/internal/graph"
	"secret-audit/internal/model"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/util/lists"
	"secret-audit/internal/util/redact"
)

// answer comes from the run's log. The model, which may be nil, only tells add-ons and what pods hold, so its
// gaps are not the answer's.
func answer(r *analysis.Run, m *model.Model, q analysis.Question) *api.Activity {
	doc := &api.Activity{Header: r.NewHeader("Activity"), Secrets: q.Secrets}
	asked := inquiry{Log: r.Log, Secrets: q.Secrets}
	if m != nil {
		doc.Source = m.Source
		asked.Inventory = m.Inventory
		asked.AddonOf = allowlist.NewStock(r.Graph(m, q), &doc.Header).AddonOf
	}
	asked.fill(doc)
	return doc
}

// inquiry is some logs, and what is known beside them.
type inquiry struct {
	Log     *auditlog.Log
	Secrets ident.Scope
	// Inventory and AddonOf are nil where the log is all there is.
	Inventory *inventory.Inventory
	AddonOf   func(ident.Subject) string
}

// fill sorts the requests into the lists of a document.
func (q *inquiry) fill(doc *api.Activity) {
	var reads, steps, denied, deliveries []*auditlog.RequestGroup
	for i := range q.Log.Uses {
		switch u := &q.Log.Uses[i]; {
		case !q.bearsOn(u), u.Outcome == auditlog.DryRun:
		case u.Outcome == auditlog.Denied:
			denied = append(denied, u)
		case u.Action != auditlog.Read && u.Action != auditlog.Delivery:
			steps = append(steps, u)
		case u.Outcome == auditlog.Failed: // As a get of a Secret that does not exist does.
		case u.Action == auditlog.Read:
			reads = append(reads, u)
		default:
			deliveries = append(deliveries, u)
		}
	}
	// A token counts wherever its account lies, once that account has acted here.
	tokens := tokenRequests(q.Log)
	for _, u := range slices.Concat(reads, steps) {
		steps = append(steps, tokens.takeOutside(u.Subject, q.Secrets.Namespace)...)
	}
	usual := newRoutine(q)
	doc.Reads = q.lines(reads, usual, tokens)
	doc.Steps = q.lines(steps, usual, tokens)
	doc.Denied = q.lines(denied, usual, tokens)
	doc.Deliveries = q.lines(deliveries, usual, tokens)
}

// bearsOn reports whether a request could have given one of the Secrets.
func (q *inquiry) bearsOn(u *auditlog.RequestGroup) bool {
	switch u.Gives() {
	case graph.GivesNoSecret:
		return false
	case graph.GivesSecrets:
		return u.RepliesWithSecrets() && u.Secrets().Overlaps(q.Secrets)
	case graph.GivesNode:
		return true
	}
	return q.Secrets.Namespace == ident.Any || q.Secrets.Namespace == u.Request.Namespace
}

// lineKey is what tells one line of the answer from another. A subject's groups, pods and bindings do not.
type lineKey struct {
	subject                                 ident.Subject
	behind, verb, resource, namespace, name string
	outcome                                 auditlog.Outcome
	// unusual keeps a request that is unlike the subject's others out of their line.
	unusual string
}

// lines merges requests into the lines of one list of the answer.
func (q *inquiry) lines(requests []*auditlog.RequestGroup, usual *routine, tokens *tokens) []api.LoggedAccess {
	const mostOrigins = 10
	var lines []api.LoggedAccess
	indexes := map[lineKey]int{}
	for _, u := range requests {
		isRoutine, unusual := usual.judge(u)
		key := lineKey{
			subject:   u.Subject,
			behind:    fmt.Sprint(u.Behind),
			verb:      verbOf(u),
			resource:  u.Request.Qualified(),
			namespace: u.Request.Namespace,
			name:      u.Object,
			outcome:   u.Outcome,
			unusual:   fmt.Sprint(unusual),
		}
		i, known := indexes[key]
		if !known {
			i = len(lines)
			indexes[key] = i
			lines = append(lines, q.newLine(u))
			lines[i].Routine = true
			lines[i].Unusual = unusual
		}
		line := &lines[i]
		line.Count += u.Count
		if u.First.Before(line.First) {
			line.First = u.First
		}
		if u.Last.After(line.Last) {
			line.Last = u.Last
		}
		if len(line.Pods) < mostOrigins {
			line.Pods = lists.AppendNew(line.Pods, u.Pod.Name)
		}
		if len(line.Addresses) < mostOrigins {
			line.Addresses = lists.AppendNew(line.Addresses, addressText(u.Origin))
		}
		if len(line.Clients) < mostOrigins && u.Origin.Client != "" {
			line.Clients = lists.AppendNew(line.Clients, redact.Name(u.Origin.Client, redact.Withheld))
		}
		line.AllowedBy = lists.AppendNew(line.AllowedBy, cmp.Or(u.Grant.Binding.String(), string(u.Grant.Authorizer)))
		suspects := tokens.suspects(u)
		line.PerhapsBy = lists.AppendNew(line.PerhapsBy, suspects...)
		line.Routine = line.Routine && isRoutine && len(suspects) == 0
	}
	slices.SortStableFunc(lines, func(a, b api.LoggedAccess) int {
		return cmp.Or(cmp.Compare(rank(&a), rank(&b)), a.First.Compare(b.First))
	})
	return lines
}

func addressText(origin auditlog.Origin) string {
	switch {
	case !origin.Address.IsValid():
		return ""
	case origin.Forwarded.IsValid():
		return origin.Forwarded.String() + " via " + origin.Address.String()
	}
	return origin.Address.String()
}

// verbOf gives an exec one verb. The log has get or create, by the client's protocol.
func verbOf(u *auditlog.RequestGroup) string {
	if u.Gives() == graph.GivesPod {
		return "create"
	}
	return u.Request.Verb
}

func (q *inquiry) newLine(u *auditlog.RequestGroup) api.LoggedAccess {
	line := api.LoggedAccess{
		Subject: u.Subject,
		Action:  u.Action.Name,
		Phrase:  u.Action.Phrase,
		Verb:    verbOf(u),
		Failed:  u.Outcome == auditlog.Failed,
		First:   u.First,
		By:      u.By(),
		Behind:  u.Behind,
	}
	if u.ForSecrets() {
		line.Secrets = u.Secrets()
	} else {
		line.Resource = u.Request.Qualified()
		line.Namespace = u.Request.Namespace
		line.Name = u.Object
	}
	line.Principals = lists.AppendNew(nil, q.Log.CloudIDs(u.Subject)...)
	if q.Inventory == nil {
		return line
	}
	line.Addon = q.AddonOf(u.Subject)
	if u.Gives() == graph.GivesPod {
		for _, w := range q.Inventory.PodsOf(u.NamedPod()) {
			line.Holds = lists.AppendNew(line.Holds, w.HeldSecrets()...)
		}
	}
	return line
}

// rank puts first what a person did, in their own name or in another's.
func rank(line *api.LoggedAccess) int {
	switch {
	case line.Routine:
		return 3
	case line.Subject.Kind == ident.KindUser, len(line.Behind)+len(line.PerhapsBy)+len(line.Unusual) > 0:
		return 0
	case line.Addon == "":
		return 1
	}
	return 2
}
