package auditlog

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unique"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
	"secret-audit/internal/model/kinds"
)

// Log ends the folding. Only now is it known who requested each token, so the tallies that differ in no more than
// their token become one RequestGroup.
func (agg *Aggregator) Log() *Log {
	log := &Log{Coverage: agg.coverage, Members: map[string][]string{}, Principals: map[ident.Subject][]Principal{}}
	log.Records = agg.records
	log.TracesTokens = len(agg.issued) > 0 && !agg.unknownTokens
	agg.timeline.describe(&log.Coverage)
	if len(agg.clusters) > 1 {
		log.Coverage.Clusters = slices.Sorted(maps.Keys(agg.clusters))
	}
	agg.requests, agg.numbers = nil, nil // The groups need the memory of these two.
	agg.addRequestGroups(log)
	agg.addUsers(log)
	log.Coverage.Approximate = log.Coverage.Approximate || len(agg.overflowed) > 0
	log.Gaps = agg.gaps(log)
	return log
}

func (agg *Aggregator) addRequestGroups(log *Log) {
	type mergeKey struct {
		tallyKey
		behind string
	}
	merged := map[mergeKey]int{}
	groups := map[groupList][]string{}
	log.Uses = make([]RequestGroup, 0, len(agg.tallies))
	for _, t := range agg.tallies {
		who, asked := t.actor.Value(), t.right.Value()
		if asked.action != nil && t.count == 0 {
			continue // Later stages of its requests said more.
		}
		log.Coverage.Requests += t.count
		if gainOf(asked.action) == graph.GivesToken && ident.User(who.caller()).Kind != ident.KindNode {
			// One of the dropped ids may be that of this token.
			if account := ident.Account(asked.request.Namespace, t.object).Username(); agg.untraced[account] {
				agg.overflowed[account] = true
			}
		}
		behind := agg.behind(who)
		who.token = ""
		t.actor = unique.Make(who)
		key := mergeKey{t.tallyKey, fmt.Sprint(behind)}
		i, known := merged[key]
		if !known {
			if groups[who.groups] == nil {
				groups[who.groups] = who.groups.names()
			}
			i = len(log.Uses)
			merged[key] = i
			log.Uses = append(log.Uses, newRequestGroup(t.tallyKey, groups[who.groups], behind))
		}
		u := &log.Uses[i]
		span := widened(api.Span{From: u.First, To: u.Last}, t.Span)
		u.First, u.Last = span.From, span.To
		u.Count += t.count
	}
	slices.SortFunc(log.Uses, compareRequestGroups)
}

func newRequestGroup(key tallyKey, groups []string, behind []api.Link) RequestGroup {
	who, asked := key.actor.Value(), key.right.Value()
	u := RequestGroup{
		Subject: ident.User(who.username), Groups: groups, Behind: behind, Node: who.node,
		Request: asked.request, Object: key.object, NamesDropped: key.namesDropped,
		Origin: who.Origin, OriginDropped: key.originDropped,
		Action: asked.action, Outcome: asked.outcome, Grant: asked.grant,
	}
	// The name of a new object is in the body, which the authorizer does not see.
	if u.Request.Verb != "create" || strings.Contains(u.Request.Resource, "/") {
		u.Request.Name = key.object
	}
	if who.pod != "" {
		u.Pod = ident.Object{Kind: kinds.Pod, Namespace: ident.User(who.caller()).Namespace, Name: who.pod}
	}
	return u
}

func compareRequestGroups(a, b RequestGroup) int {
	if order := a.First.Compare(b.First); order != 0 {
		return order
	}
	return cmp.Or(
		a.Subject.Compare(b.Subject),
		cmp.Compare(a.Request.Qualified(), b.Request.Qualified()),
		cmp.Compare(a.Request.Verb, b.Request.Verb),
		cmp.Compare(a.Request.Namespace, b.Request.Namespace),
		cmp.Compare(a.Object, b.Object),
		cmp.Compare(a.Outcome, b.Outcome),
		a.By().Compare(b.By()),
		a.Origin.Address.Compare(b.Origin.Address),
		cmp.Compare(a.Origin.Client, b.Origin.Client),
	)
}

// behind follows impersonations and tokens back. An account that renews its own token is not listed again and again.
func (agg *Aggregator) behind(who actor) []api.Link {
	const mostTokens = 1000 // A forged log could hold a circle.
	var links []api.Link
	for range mostTokens {
		if who.impersonator != "" {
			links = append(links, api.Link{Subject: ident.User(who.impersonator), How: api.ByImpersonation})
		}
		requester, known := agg.issued[who.token]
		if !known {
			break
		}
		holder := who.caller()
		who = requester.Value()
		if who.username != holder {
			links = append(links, api.Link{Subject: ident.User(who.username), How: api.ByToken})
		}
	}
	return links
}

func (agg *Aggregator) addUsers(log *Log) {
	for user := range agg.users {
		subject := ident.User(user.name)
		for _, group := range user.groups.names() {
			if !slices.Contains(subject.ImpliedGroups(), ident.Group(group)) {
				log.Members[group] = append(log.Members[group], user.name)
			}
		}
		if user.principal != (Principal{}) && !slices.Contains(log.Principals[subject], user.principal) {
			log.Principals[subject] = append(log.Principals[subject], user.principal)
		}
	}
	for group, names := range log.Members {
		slices.Sort(names)
		log.Members[group] = slices.Compact(names)
	}
	for _, principals := range log.Principals {
		slices.SortFunc(principals, func(a, b Principal) int {
			return cmp.Or(cmp.Compare(a.ARN, b.ARN), cmp.Compare(a.ObjectID, b.ObjectID))
		})
	}
}
