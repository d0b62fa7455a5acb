package impact

import (
	"slices"
	"time"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/auditlog"
	"secret-audit/internal/util/english"
)

// addEvidence marks what the logs show of each Secret. It adds those that were read by a right which is gone by now,
// as it often is once the response has begun.
func (a *assessment) addEvidence() {
	var maybe []*auditlog.Use
	a.done, maybe = a.attribute()
	for _, u := range a.done {
		switch u.Action {
		case auditlog.Read:
			a.mark(u.Secrets(), api.WasRead, deed(u))
		case auditlog.Delivery:
			a.mark(u.Secrets(), api.WasHeld, "its kubelet fetched it for a pod"+when(u))
		default:
			for _, scope := range a.givenBy(u) {
				a.mark(scope, api.MayBeRead, deed(u))
			}
		}
	}
	for _, u := range maybe {
		if u.Action == auditlog.Read {
			a.mark(u.Secrets(), api.MayBeRead, deed(u)+", with a token that the target could have")
		}
	}
}

// mark keeps the first of equally strong evidence, and the uses are in the order of time.
func (a *assessment) mark(scope ident.Scope, evidence api.Evidence, because string) {
	secrets := []ident.Scope{scope}
	if !scope.IsOne() {
		secrets = slices.DeleteFunc(slices.Clone(a.known), func(known ident.Scope) bool { return !scope.Covers(known) })
		a.addUnnamed(scope)
	}
	for _, secret := range secrets {
		if e := a.secret(secret); worse(evidence, e.Evidence) {
			e.Evidence = evidence
			e.Because = because
		}
	}
}

// givenBy lists the Secrets that a step gives without a read.
func (a *assessment) givenBy(u *auditlog.Use) []ident.Scope {
	namespace := []ident.Scope{{Namespace: u.Request.Namespace, Name: ident.Any}}
	var given []ident.Scope
	switch u.Action {
	case auditlog.PodCreate, auditlog.WorkloadWrite, auditlog.EphemeralContainer:
		return namespace // The log does not say which Secrets it names.
	case auditlog.SecretWrite:
		if u.RepliesWithSecret() {
			given = append(given, u.Secrets())
		}
	case auditlog.Exec:
		sets := a.specsOf(entered(u))
		if len(sets) == 0 {
			return namespace
		}
		for _, w := range sets {
			given = append(given, w.HeldSecrets()...)
		}
	case auditlog.NodeProxy:
		reach := a.Graph.Reach(ident.Node(u.Object), api.Indirect)
		given = slices.DeleteFunc(slices.Clone(a.known), func(scope ident.Scope) bool { return !reach.Has(scope) })
	}
	return given
}

// settleEvidence says "not read" only where the logs record reads at all.
func (a *assessment) settleEvidence() {
	if !a.Log.Coverage.ShowsSecretReads {
		return
	}
	for i := range a.Secrets {
		e := &a.Secrets[i]
		e.Read = new(e.Evidence == api.WasRead)
		if e.Evidence == "" {
			e.Evidence = api.NotSeen
		}
	}
}

// deed is a use in words, such as "get secrets prod/db by sa:ci/x with a token that user:ann requested, at …".
func deed(u *auditlog.Use) string {
	who := u.Subject.String()
	for _, link := range u.Behind {
		if link.How == api.ByToken {
			who += " with a token that " + link.Subject.String() + " requested"
		} else {
			who += " impersonated by " + link.Subject.String()
		}
	}
	what := ident.Object{Kind: u.Request.Qualified(), Namespace: u.Request.Namespace, Name: u.Object}.String()
	if u.Object == "" && u.Request.Namespace != "" {
		what = u.Request.Qualified() + " in " + u.Request.Namespace
	}
	// An exec is logged as get or as create, by the client's protocol.
	if u.Action != auditlog.Exec {
		what = u.Request.Verb + " " + what
	}
	return what + " by " + who + "," + when(u)
}

func when(u *auditlog.Use) string {
	first, last := u.First.UTC().Format(time.RFC3339), u.Last.UTC().Format(time.RFC3339)
	if first == last {
		return " at " + first
	}
	return " " + english.Count(u.Count, "time") + " from " + first + " to " + last
}
