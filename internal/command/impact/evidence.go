package impact

import (
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/auditlog"
	"secret-audit/internal/graph"
	"secret-audit/internal/util/english"
	"secret-audit/internal/util/lists"
)

// addEvidence marks what the logs show of each Secret. It adds those that were read by a right which is gone by now,
// as it often is once the response has begun.
func (a *assessment) addEvidence() {
	var maybe []*auditlog.RequestGroup
	a.requests, maybe = a.attribute()
	for _, u := range a.requests {
		switch {
		case u.ForSecrets() && u.NamesDropped:
			a.mark(u.Secrets(), api.MayBeRead, requestText(u)+", with too many names to keep")
		case u.Action == auditlog.Read:
			a.mark(u.Secrets(), api.WasRead, requestText(u))
		case u.Action == auditlog.Delivery:
			a.mark(u.Secrets(), api.WasHeld, "its kubelet fetched it for a pod"+when(u))
		default:
			for _, scope := range a.givenBy(u) {
				a.mark(scope, api.MayBeRead, requestText(u))
			}
		}
	}
	for _, u := range maybe {
		if u.Action == auditlog.Delivery {
			continue // The Secret went to a pod, and not to the holder of a token.
		}
		for _, scope := range a.givenBy(u) {
			a.mark(scope, api.MayBeRead, requestText(u)+", with a token that the target could have")
		}
	}
	a.markUnlogged()
}

// markUnlogged marks the Secrets whose chains leave the log's sight. Once the target is on a node, or has given an
// operator its orders, it needs no request of its own.
func (a *assessment) markUnlogged() {
	own := a.exposure.Identities()
	var writes []*auditlog.RequestGroup
	for i := range a.log.Uses {
		u := &a.log.Uses[i]
		isRead := u.Gives() != graph.GivesPod && auditlog.IsReadVerb(u.Request.Verb)
		if !isRead && u.Outcome == auditlog.Succeeded && a.madeByTarget(u, own) {
			writes = append(writes, u)
		}
	}
	for i := range a.Secrets {
		e := &a.Secrets[i]
		last := slices.IndexFunc(e.Path, func(step api.Step) bool { return graph.RouteOf(&step).LeavesLog })
		if last < 0 || e.Evidence != "" {
			continue
		}
		// Go back to the last step that takes a request.
		for last >= 0 && e.Path[last].Verb == "" {
			last--
		}
		if last < 0 {
			e.Evidence = api.MayBeRead
			e.Because = "its chain takes no request that an audit log would show"
			continue
		}
		if made := slices.IndexFunc(writes, func(u *auditlog.RequestGroup) bool { return takesStep(u, &e.Path[last]) }); made >= 0 {
			e.Evidence = api.MayBeRead
			e.Because = requestText(writes[made]) + ", after which its chain takes no request by the target"
		}
	}
}

func takesStep(u *auditlog.RequestGroup, step *api.Step) bool {
	right := graph.RequestOf(&step.Right)
	sameResource := u.Request.Group == right.Group && u.Request.Resource == right.Resource
	return sameResource && (right.Namespace == "" || u.Request.Namespace == right.Namespace)
}

// mark gives evidence to the Secrets of a scope. Of equally strong evidence, each keeps the earliest.
func (a *assessment) mark(scope ident.Scope, evidence api.Evidence, because string) {
	secrets := []ident.Scope{scope}
	if !scope.IsOne() {
		secrets = lists.Filter(a.known, scope.Covers)
		a.addUnnamed(scope)
	}
	for _, secret := range secrets {
		if e := a.secret(secret); worse(evidence, e.Evidence) {
			e.Evidence = evidence
			e.Because = because
		}
	}
}

// givenBy lists the Secrets that a request gives.
func (a *assessment) givenBy(u *auditlog.RequestGroup) []ident.Scope {
	namespace := []ident.Scope{{Namespace: u.Request.Namespace, Name: ident.Any}}
	var given []ident.Scope
	switch u.Gives() {
	case graph.GivesNewPod, graph.GivesWorkload, graph.GivesContainer:
		return namespace // The log does not say which Secrets the pod names.
	case graph.GivesSecrets:
		if u.RepliesWithSecrets() {
			given = append(given, u.Secrets())
		}
	case graph.GivesPod:
		specs := a.specsOf(u.NamedPod())
		if len(specs) == 0 {
			return namespace
		}
		for _, w := range specs {
			given = append(given, w.HeldSecrets()...)
		}
	case graph.GivesNode:
		reach := a.graph.Reach(ident.Node(u.Object), api.Indirect)
		given = lists.Filter(a.known, reach.Has)
	}
	return given
}

// settleEvidence says "not read" only where the logs would show every read, and every step of the Secret's chain.
func (a *assessment) settleEvidence() {
	showsReads := a.log.ShowsEveryRead()
	if a.target.Subject.Kind == ident.KindGroup && a.hasUnknownGroups() {
		showsReads = false
		a.AddNote("The audit log does not name people's groups, so it shows no Secret to be unread by this group. Ask about each member.")
	}
	unrecorded := 0
	for i := range a.Secrets {
		e := &a.Secrets[i]
		switch {
		case e.Evidence == api.WasRead:
			e.Read = new(true)
		case !showsReads:
		case e.Evidence != "":
			e.Read = new(false)
		case slices.ContainsFunc(e.Path, a.isUnrecorded):
			unrecorded++
		default:
			e.Read = new(false)
			e.Evidence = api.NotSeen
		}
	}
	if unrecorded > 0 {
		a.AddNote("The audit log has no request for the pods or ServiceAccounts on the way to %s, so it cannot clear them. Its policy must log pods, pods/exec and serviceaccounts/token.",
			english.Count(unrecorded, "Secret"))
	}
}

func (a *assessment) hasUnknownGroups() bool {
	return slices.ContainsFunc(a.log.Uses, func(u auditlog.RequestGroup) bool { return u.Action != nil && u.Allowed() && u.HasUnknownGroups() })
}

// isUnrecorded reports whether the audit policy seems to leave out the request that a step takes.
func (a *assessment) isUnrecorded(step api.Step) bool {
	resource := graph.RouteOf(&step).LoggedWith
	return resource != "" && !a.log.Records[resource]
}

// requestText is a request in words, such as "get secrets prod/db by sa:ci/x with a token that user:ann requested, at …".
func requestText(u *auditlog.RequestGroup) string {
	who := u.Subject.String()
	for _, link := range u.Behind {
		who += " " + link.Phrase()
	}
	what := ident.Object{Kind: u.Request.Qualified(), Namespace: u.Request.Namespace, Name: u.Object}.String()
	if u.Object == "" && u.Request.Namespace != "" {
		what = u.Request.Qualified() + " in " + u.Request.Namespace
	}
	// An exec is logged as get or as create, by the client's protocol.
	if u.Gives() != graph.GivesPod {
		what = u.Request.Verb + " " + what
	}
	return what + " by " + who + "," + when(u)
}

func when(u *auditlog.RequestGroup) string {
	first, last := api.LogTime(u.First), api.LogTime(u.Last)
	if first == last || u.Count == 0 { // Only the requests that have an Action are counted.
		return " at " + first
	}
	return " " + english.Count(u.Count, "time") + " from " + first + " to " + last
}
