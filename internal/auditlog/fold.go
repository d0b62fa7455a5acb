package auditlog

import (
	"cmp"
	"strings"
	"unique"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
	"secret-audit/internal/model/rbac"
)

// Aggregator folds events, in any order, into a Log. Its memory follows who did what, and not how often.
// bounds.go limits what could still grow with the log.
type Aggregator struct {
	window   Window
	limits   limits
	coverage api.LogCoverage
	timeline timeline
	clusters map[string]bool
	users    map[seenUser]bool

	records map[graph.LoggedResource]bool

	requests *requests
	tallies  []tally
	numbers  map[tallyKey]int
	spent    map[budgetKey]*spending
	// overflowed has the callers that passed a limit on a detail which bears on an answer.
	overflowed map[string]bool

	// issued has who requested each token, apart from kubelets. issuedTo counts them for each requester.
	issued   map[string]unique.Handle[actor]
	issuedTo map[string]int
	// firstToken has one token of each requester, which stands for the others: they all lead back to the same actor.
	firstToken map[unique.Handle[actor]]string
	// untraced has the callers whose tokens' ids were dropped.
	untraced map[string]bool
	// unknownTokens is set when a token was issued, other than to a kubelet, whose id is not in issued.
	unknownTokens bool
}

// actor is who made a request.
type actor struct {
	username     string
	groups       groupList
	impersonator string
	// token and origin are the caller's.
	token string
	origin
}

// origin is an event's Origin, with the pod and the node that its token is bound to.
type origin struct {
	Origin
	pod, node string
}

func (a actor) caller() string { return cmp.Or(a.impersonator, a.username) }

// right is what was asked for, without the object's name, and what came of it.
type right struct {
	request rbac.Request
	action  *graph.LogAction
	outcome Outcome
	grant   AllowReason
}

type tallyKey struct {
	actor         unique.Handle[actor]
	right         unique.Handle[right]
	object        string
	namesDropped  bool
	originDropped bool
}

type tally struct {
	tallyKey
	api.Span
	count int
}

type seenUser struct {
	name      string
	groups    groupList
	principal Principal
}

// NewAggregator folds the events within a window.
func NewAggregator(window Window) *Aggregator {
	return &Aggregator{
		window:     window,
		limits:     defaultLimits,
		coverage:   api.LogCoverage{Since: window.Since, Until: window.Until},
		timeline:   timeline{},
		records:    map[graph.LoggedResource]bool{},
		clusters:   map[string]bool{},
		users:      map[seenUser]bool{},
		requests:   newRequests(),
		numbers:    map[tallyKey]int{},
		spent:      map[budgetKey]*spending{},
		overflowed: map[string]bool{},
		issuedTo:   map[string]int{},
		firstToken: map[unique.Handle[actor]]string{},
		issued:     map[string]unique.Handle[actor]{},
		untraced:   map[string]bool{},
	}
}

// Coverage is where a reader counts its files, and the lines that gave no event.
func (agg *Aggregator) Coverage() *api.LogCoverage { return &agg.coverage }

// Add takes one event.
func (agg *Aggregator) Add(e *Event) {
	action := actionOf(ident.User(e.acting().Name), e.Request)
	// What a log records, and who requested a token, count outside the window too.
	if (action == Read || action == Delivery) && e.Request.Verb != "watch" {
		agg.coverage.ShowsSecretReads = true
	}
	if name := graph.LoggedResource(resourceOf(e.Request).name); e.Request.Group == "" && (name == graph.LoggedPods || name == graph.LoggedAccounts) {
		agg.records[name] = true
	}
	if e.IssuedToken != "" || gainOf(action) == graph.GivesToken && e.Outcome == Succeeded {
		agg.addToken(e)
	}
	if !agg.window.holds(e) {
		return
	}
	agg.coverage.Events++
	agg.timeline.add(e, agg.window)
	if e.Cluster != "" {
		agg.clusters[e.Cluster] = true
	}
	if e.Caller.Name == "" {
		return // It failed to authenticate.
	}
	// Only the caller's groups are vouched for. Whoever impersonates chooses the others.
	caller := seenUser{e.Caller.Name, listOf(e.Caller.Groups), e.Caller.Principal}
	agg.users[caller] = true
	if e.Impersonated.Name != "" {
		for _, request := range e.Impersonated.impersonations() {
			agg.tallyOf(e, actor{username: caller.name, groups: caller.groups}, right{request: request, outcome: Succeeded})
		}
	}
	asked := right{request: e.Request, action: action, outcome: e.Outcome, grant: e.Grant}
	switch {
	case action != nil:
		agg.count(e, asked)
	case e.Request.Resource != "" && e.Outcome != Unanswered && e.Outcome != Denied:
		agg.tallyOf(e, actor{username: e.acting().Name, groups: listOf(e.acting().Groups)}, asked)
	}
}

func (agg *Aggregator) actorOf(e *Event) actor {
	a := actor{
		username: e.acting().Name,
		groups:   listOf(e.acting().Groups),
		token:    e.Caller.Token,
		origin:   origin{Origin: e.Origin, pod: e.Caller.Pod, node: e.Caller.Node},
	}
	if e.Impersonated.Name != "" {
		a.impersonator = e.Caller.Name
	}
	if requester, traced := agg.issued[a.token]; traced {
		a.token = agg.firstToken[requester]
	}
	return a
}

func (agg *Aggregator) addToken(e *Event) {
	_, known := agg.issued[e.IssuedToken]
	switch {
	case known, ident.User(e.Caller.Name).Kind == ident.KindNode:
	case e.IssuedToken == "":
		agg.unknownTokens = true
	case agg.issuedTo[e.Caller.Name] >= agg.limits.issuedTokens:
		agg.unknownTokens = true
		agg.overflowed[e.Caller.Name] = true
	default:
		who := agg.actorOf(e)
		who.origin = origin{}
		requester := unique.Make(who)
		agg.issued[e.IssuedToken] = requester
		agg.issuedTo[e.Caller.Name]++
		if agg.firstToken[requester] == "" {
			agg.firstToken[requester] = e.IssuedToken
		}
	}
}

// count counts a request once, under the stage that says most of it.
func (agg *Aggregator) count(e *Event, asked right) {
	slot, isNew := agg.requests.find(e)
	if slot == nil {
		agg.coverage.Approximate = true
		if e.Outcome != Unanswered {
			number := agg.tallyOf(e, agg.actorOf(e), asked)
			agg.tallies[number].count++
		}
		return
	}
	if isNew {
		agg.coverage.Unanswered++
	}
	if e.Outcome == Unanswered {
		return
	}
	who := agg.actorOf(e)
	if slot.tally() == unanswered {
		agg.coverage.Unanswered--
	} else {
		earlier := &agg.tallies[slot.tally()]
		if weight(who, asked) <= weight(earlier.actor.Value(), earlier.right.Value()) {
			earlier.Span = widened(earlier.Span, api.Span{From: e.began(), To: earlier.To})
			return
		}
		earlier.count--
	}
	number := agg.tallyOf(e, who, asked)
	agg.tallies[number].count++
	slot.setTally(number)
}

// weight orders the stages of one request. Some lack the impersonated user, and a watch that delivered may end in an error.
func weight(who actor, asked right) int {
	w := 2 * int(asked.outcome)
	if who.impersonator != "" {
		w++
	}
	return w
}

// tallyOf gives the number of an event's tally, which has as much detail as the limits leave, and notes the time in it.
func (agg *Aggregator) tallyOf(e *Event, who actor, asked right) int {
	object := asked.request.Name
	asked.request.Name = ""
	// The names in an impersonation of further attributes are their values, which the reader does not keep.
	key := tallyKey{
		actor:        unique.Make(who),
		right:        unique.Make(asked),
		object:       object,
		namesDropped: strings.HasPrefix(asked.request.Resource, extrasPrefix),
	}
	number, known := agg.numbers[key]
	if !known {
		number = agg.open(key)
	}
	t := &agg.tallies[number]
	t.Span = widened(t.Span, api.Span{From: e.began(), To: e.began()})
	return number
}
