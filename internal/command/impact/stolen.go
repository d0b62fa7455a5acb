package impact

import (
	"slices"
	"time"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/auditlog"
	"secret-audit/internal/graph"
	"secret-audit/internal/model/kinds"
)

// loot holds the sources of tokens that the target could have taken, each with the time from which it could.
type loot struct {
	// secrets has the Secrets that it read or held, of which some are tokens.
	secrets takenSince[ident.Scope]
	// pods has the pods that it entered or made, and workloads those whose pods it changed.
	pods, workloads takenSince[ident.Object]
	// accounts has the ServiceAccounts of which it requested a token, and those of the pods.
	accounts takenSince[ident.Subject]
	// tokenSecrets has the input's token Secrets of each ServiceAccount.
	tokenSecrets map[ident.Subject][]string
}

type takenSince[K comparable] map[K]time.Time

func (t takenSince[K]) add(key K, at time.Time) {
	if !t.by(key, at) {
		t[key] = at
	}
}

func (t takenSince[K]) by(key K, at time.Time) bool {
	since, taken := t[key]
	return taken && !since.After(at)
}

// newLoot starts with what the target had without a request.
func (a *assessment) newLoot() *loot {
	l := &loot{
		secrets:      takenSince[ident.Scope]{},
		pods:         takenSince[ident.Object]{},
		workloads:    takenSince[ident.Object]{},
		accounts:     takenSince[ident.Subject]{},
		tokenSecrets: map[ident.Subject][]string{},
	}
	for i := range a.inv.Secrets {
		if secret := &a.inv.Secrets[i]; secret.TokenOf != "" {
			account := ident.Account(secret.ID.Namespace, secret.TokenOf)
			l.tokenSecrets[account] = append(l.tokenSecrets[account], secret.ID.Name)
		}
	}
	for i := range a.Secrets {
		if a.Secrets[i].Evidence == api.WasHeld {
			l.secrets.add(a.Secrets[i].Scope(), time.Time{})
		}
	}
	return l
}

// take adds what a request gave.
func (a *assessment) take(l *loot, u *auditlog.RequestGroup) {
	switch u.Gives() {
	case graph.GivesToken:
		l.accounts.add(ident.Account(u.Request.Namespace, u.Object), u.First)
	case graph.GivesPod, graph.GivesContainer, graph.GivesNewPod:
		l.pods.add(entered(u), u.First)
		for _, w := range a.specsOf(entered(u)) {
			l.accounts.add(ident.Account(w.ID.Namespace, w.Spec.Account), u.First)
		}
	case graph.GivesWorkload:
		l.workloads.add(ident.Object{Namespace: u.Request.Namespace, Name: u.Object}, u.First)
	}
	for _, scope := range a.givenBy(u) {
		l.secrets.add(scope, u.First)
	}
}

// mayHaveMade reports whether a request could have come with one of the tokens.
func (l *loot) mayHaveMade(u *auditlog.RequestGroup) bool {
	// The caller is the one whose token came with the request. A token that the log traces is its requester's.
	caller := u.Subject
	for _, link := range u.Behind {
		if link.How == api.ByToken {
			return l.hasAnyTokenOf(link.Subject, u.Last)
		}
		caller = link.Subject
	}
	switch {
	case caller.Kind != ident.KindAccount:
		return false
	case u.Origin.TokenSecret != "":
		return l.hasSecret(caller.Namespace, u.Origin.TokenSecret, u.Last)
	case u.Pod.Name != "":
		return l.hasPod(u.Pod, u.Last)
	}
	// The log does not say which token it was, as on GKE.
	return l.hasAnyTokenOf(caller, u.Last)
}

func (l *loot) hasAnyTokenOf(account ident.Subject, at time.Time) bool {
	hasSecret := func(name string) bool { return l.hasSecret(account.Namespace, name, at) }
	return l.accounts.by(account, at) || slices.ContainsFunc(l.tokenSecrets[account], hasSecret)
}

func (l *loot) hasSecret(namespace, name string, at time.Time) bool {
	return l.secrets.by(ident.Scope{Namespace: namespace, Name: name}, at) ||
		l.secrets.by(ident.Scope{Namespace: namespace, Name: ident.Any}, at) ||
		l.secrets.by(ident.Scope{Namespace: ident.Any, Name: name}, at) ||
		l.secrets.by(ident.Everything, at)
}

// hasPod takes a request whose object has no name, as with generateName, to be for any pod of its namespace.
func (l *loot) hasPod(pod ident.Object, at time.Time) bool {
	if l.pods.by(pod, at) || l.pods.by(ident.Object{Kind: kinds.Pod, Namespace: pod.Namespace}, at) {
		return true
	}
	for workload, since := range l.workloads {
		unnamed := workload.Name == "" && workload.Namespace == pod.Namespace
		if !since.After(at) && (unnamed || namedFor(pod, workload)) {
			return true
		}
	}
	return false
}
