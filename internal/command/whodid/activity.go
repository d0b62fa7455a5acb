// Package whodid answers who-did: which requests of the audit logs read some Secrets, or gave them without a read.
package whodid

import (
	"cmp"
	"fmt"
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/auditlog"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/util/redact"
)

// Inquiry is some logs, and what is known beside them.
type Inquiry struct {
	Log     *auditlog.Log
	Secrets ident.Scope
	// Inventory and AddonOf are nil where the log is all there is.
	Inventory *inventory.Inventory
	AddonOf   func(ident.Subject) string
}

// Answer fills in a document's lists.
func (q *Inquiry) Answer(doc *api.Activity) {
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
	doc.Reads = q.deeds(reads, usual, tokens)
	doc.Steps = q.deeds(steps, usual, tokens)
	doc.Denied = q.deeds(denied, usual, tokens)
	doc.Deliveries = q.deeds(deliveries, usual, tokens)
}

// bearsOn reports whether a request could have given one of the Secrets.
func (q *Inquiry) bearsOn(u *auditlog.RequestGroup) bool {
	switch u.Action {
	case auditlog.Read, auditlog.Delivery:
		return u.Secrets().Overlaps(q.Secrets)
	case auditlog.SecretWrite:
		return u.RepliesWithSecret() && u.Secrets().Overlaps(q.Secrets)
	case auditlog.Exec, auditlog.EphemeralContainer, auditlog.PodCreate, auditlog.WorkloadWrite, auditlog.TokenRequest:
		return q.Secrets.Namespace == ident.Any || q.Secrets.Namespace == u.Request.Namespace
	case auditlog.NodeProxy:
		return true
	}
	return false
}

// deedKey is what tells one line of the answer from another. A subject's groups, pods and bindings do not.
type deedKey struct {
	subject                                 ident.Subject
	behind, verb, resource, namespace, name string
	outcome                                 auditlog.Outcome
	// unusual keeps a request that is unlike the subject's others out of their line.
	unusual string
}

func (q *Inquiry) deeds(uses []*auditlog.RequestGroup, usual *routine, tokens *tokens) []api.LoggedAccess {
	const mostOrigins = 10
	var deeds []api.LoggedAccess
	places := map[deedKey]int{}
	for _, u := range uses {
		isRoutine, unusual := usual.judge(u)
		key := deedKey{
			subject:   u.Subject,
			behind:    fmt.Sprint(u.Behind),
			verb:      verbOf(u),
			resource:  u.Request.Qualified(),
			namespace: u.Request.Namespace,
			name:      u.Object,
			outcome:   u.Outcome,
			unusual:   fmt.Sprint(unusual),
		}
		i, known := places[key]
		if !known {
			i = len(deeds)
			places[key] = i
			deeds = append(deeds, q.deed(u))
			deeds[i].Routine = true
			deeds[i].Unusual = unusual
		}
		d := &deeds[i]
		d.Count += u.Count
		if u.First.Before(d.First) {
			d.First = u.First
		}
		if u.Last.After(d.Last) {
			d.Last = u.Last
		}
		if len(d.Pods) < mostOrigins {
			d.Pods = with(d.Pods, u.Pod.Name)
		}
		if len(d.Addresses) < mostOrigins {
			d.Addresses = with(d.Addresses, addressText(u.Origin))
		}
		if len(d.Clients) < mostOrigins && u.Origin.Client != "" {
			d.Clients = with(d.Clients, redact.Name(u.Origin.Client, redact.Withheld))
		}
		d.AllowedBy = with(d.AllowedBy, cmp.Or(u.Grant.Binding.String(), string(u.Grant.Authorizer)))
		suspects := tokens.suspects(u)
		d.PerhapsBy = with(d.PerhapsBy, suspects...)
		d.Routine = d.Routine && isRoutine && len(suspects) == 0
	}
	slices.SortStableFunc(deeds, func(a, b api.LoggedAccess) int {
		return cmp.Or(cmp.Compare(rank(&a), rank(&b)), a.First.Compare(b.First))
	})
	return deeds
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
	if u.Action == auditlog.Exec {
		return "create"
	}
	return u.Request.Verb
}

func (q *Inquiry) deed(u *auditlog.RequestGroup) api.LoggedAccess {
	d := api.LoggedAccess{
		Subject: u.Subject,
		Action:  string(u.Action),
		Verb:    verbOf(u),
		Failed:  u.Outcome == auditlog.Failed,
		First:   u.First,
		By:      u.By(),
		Behind:  u.Behind,
	}
	if u.ForSecrets() {
		d.Secrets = u.Secrets()
	} else {
		d.Resource, d.Namespace, d.Name = u.Request.Qualified(), u.Request.Namespace, u.Object
	}
	for _, principal := range q.Log.Principals[u.Subject] {
		d.Principals = with(d.Principals, cmp.Or(principal.ARN, principal.ObjectID))
	}
	if q.Inventory == nil {
		return d
	}
	d.Addon = q.AddonOf(u.Subject)
	if u.Action == auditlog.Exec {
		for _, w := range q.Inventory.PodsOf(ident.Object{Kind: kinds.Pod, Namespace: d.Namespace, Name: d.Name}) {
			d.Holds = with(d.Holds, w.HeldSecrets()...)
		}
	}
	return d
}

// rank puts first what a person did, in their own name or in another's.
func rank(d *api.LoggedAccess) int {
	switch {
	case d.Routine:
		return 3
	case d.Subject.Kind == ident.KindUser, len(d.Behind)+len(d.PerhapsBy)+len(d.Unusual) > 0:
		return 0
	case d.Addon == "":
		return 1
	}
	return 2
}

// with adds the items that are set, and are not in the list yet.
func with[T comparable](list []T, items ...T) []T {
	var unset T
	for _, item := range items {
		if item != unset && !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
