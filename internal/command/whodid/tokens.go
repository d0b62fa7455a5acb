package whodid

import (
	"secret-audit/internal/api/ident"
	"secret-audit/internal/auditlog"
	"secret-audit/internal/graph"
	"secret-audit/internal/util/lists"
)

// tokens has the tokens that anyone but Kubernetes was given, by their ServiceAccount.
type tokens struct {
	of    map[ident.Subject][]*auditlog.RequestGroup
	taken map[ident.Subject]bool
	// traced is the log's TracesTokens.
	traced bool
}

func tokenRequests(log *auditlog.Log) *tokens {
	t := &tokens{of: map[ident.Subject][]*auditlog.RequestGroup{}, taken: map[ident.Subject]bool{}, traced: log.TracesTokens}
	for i := range log.Uses {
		u := &log.Uses[i]
		if u.Gives() == graph.GivesToken && u.Outcome == auditlog.Succeeded && u.Subject.Kind != ident.KindNode && !isKubernetes(u.Subject) {
			account := u.NamedAccount()
			t.of[account] = append(t.of[account], u)
		}
	}
	return t
}

// takeOutside gives, once, the requests for the token of an account that lies outside a namespace.
func (t *tokens) takeOutside(account ident.Subject, namespace string) []*auditlog.RequestGroup {
	if namespace == ident.Any || namespace == account.Namespace || t.taken[account] {
		return nil
	}
	t.taken[account] = true
	return t.of[account]
}

// suspects lists who had a token of the caller by the time of a request, in a log that does not say whose token it was.
func (t *tokens) suspects(u *auditlog.RequestGroup) []ident.Subject {
	if t.traced || len(u.Behind) > 0 {
		return nil
	}
	var holders []ident.Subject
	for _, request := range t.of[u.Subject] {
		if !request.First.After(u.Last) && request.Subject != u.Subject {
			holders = lists.AppendNew(holders, request.Subject)
		}
	}
	return holders
}
