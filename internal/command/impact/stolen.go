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

// stolenTokens holds the sources of tokens that the target could have taken, each with the time from which it could.
type stolenTokens struct {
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

// newStolenTokens starts with what the target had without a request.
func (a *assessment) newStolenTokens() *stolenTokens {
	stolen := &stolenTokens{
		secrets:      takenSince[ident.Scope]{},
		pods:         takenSince[ident.Object]{},
		workloads:    takenSince[ident.Object]{},
		accounts:     takenSince[ident.Subject]{},
		tokenSecrets: map[ident.Subject][]string{},
	}
	for i := range a.inv.Secrets {
		if secret := &a.inv.Secrets[i]; secret.TokenOf != "" {
			account := ident.Account(secret.ID.Namespace, secret.TokenOf)
			stolen.tokenSecrets[account] = append(stolen.tokenSecrets[account], secret.ID.Name)
		}
	}
	for i := range a.Secrets {
		if a.Secrets[i].Evidence == api.WasHeld {
			stolen.secrets.add(a.Secrets[i].Scope(), time.Time{})
		}
	}
	return stolen
}

// take adds what a request gave.
func (a *assessment) take(stolen *stolenTokens, u *auditlog.RequestGroup) {
	switch u.Gives() {
	case graph.GivesToken:
		stolen.accounts.add(u.NamedAccount(), u.First)
	case graph.GivesPod, graph.GivesContainer, graph.GivesNewPod:
		stolen.pods.add(u.NamedPod(), u.First)
		for _, w := range a.specsOf(u.NamedPod()) {
			stolen.accounts.add(w.Account(), u.First)
		}
	case graph.GivesWorkload:
		stolen.workloads.add(ident.Object{Namespace: u.Request.Namespace, Name: u.Object}, u.First)
	}
	for _, scope := range a.givenBy(u) {
		stolen.secrets.add(scope, u.First)
	}
}

// mayHaveMade reports whether a request could have come with one of the tokens.
func (stolen *stolenTokens) mayHaveMade(u *auditlog.RequestGroup) bool {
	// The caller is the one whose token came with the request. A token that the log traces is its requester's.
	caller := u.Subject
	for _, link := range u.Behind {
		if link.How == api.ByToken {
			return stolen.hasAnyTokenOf(link.Subject, u.Last)
		}
		caller = link.Subject
	}
	switch {
	case caller.Kind != ident.KindAccount:
		return false
	case u.Origin.TokenSecret != "":
		return stolen.hasSecret(caller.Namespace, u.Origin.TokenSecret, u.Last)
	case u.Pod.Name != "":
		return stolen.hasPod(u.Pod, u.Last)
	}
	// The log does not say which token it was, as on GKE.
	return stolen.hasAnyTokenOf(caller, u.Last)
}

func (stolen *stolenTokens) hasAnyTokenOf(account ident.Subject, at time.Time) bool {
	hasSecret := func(name string) bool { return stolen.hasSecret(account.Namespace, name, at) }
	return stolen.accounts.by(account, at) || slices.ContainsFunc(stolen.tokenSecrets[account], hasSecret)
}

func (stolen *stolenTokens) hasSecret(namespace, name string, at time.Time) bool {
	return stolen.secrets.by(ident.Scope{Namespace: namespace, Name: name}, at) ||
		stolen.secrets.by(ident.EveryIn(namespace), at) ||
		stolen.secrets.by(ident.Scope{Namespace: ident.Any, Name: name}, at) ||
		stolen.secrets.by(ident.Everything, at)
}

// hasPod takes a request whose object has no name, as with generateName, to be for any pod of its namespace.
func (stolen *stolenTokens) hasPod(pod ident.Object, at time.Time) bool {
	if stolen.pods.by(pod, at) || stolen.pods.by(ident.Object{Kind: kinds.Pod, Namespace: pod.Namespace}, at) {
		return true
	}
	for workload, since := range stolen.workloads {
		unnamed := workload.Name == "" && workload.Namespace == pod.Namespace
		if !since.After(at) && (unnamed || namedFor(pod, workload)) {
			return true
		}
	}
	return false
}
