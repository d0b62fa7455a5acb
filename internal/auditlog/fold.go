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

// Folder folds events, in any order, into a Log. Its memory follows who did what, and not how often.
// bounds.go limits what could still grow with the log.
type Folder struct {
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

// NewFolder folds the events within a window.
func NewFolder(window Window) *Folder {
	return &Folder{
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
func (f *Folder) Coverage() *api.LogCoverage { return &f.coverage }

// Add takes one event.
func (f *Folder) Add(e *Event) {
	action := actionOf(ident.User(e.acting().Name), e.Request)
	// What a log records, and who requested a token, count outside the window too.
	if (action == Read || action == Delivery) && e.Request.Verb != "watch" {
		f.coverage.ShowsSecretReads = true
	}
	if name := graph.LoggedResource(resourceOf(e.Request).name); e.Request.Group == "" && (name == graph.LoggedPods || name == graph.LoggedAccounts) {
		f.records[name] = true
	}
	if e.IssuedToken != "" || gainOf(action) == graph.GivesToken && e.Outcome == Succeeded {
		f.addToken(e)
	}
	if !f.window.holds(e) {
		return
	}
	f.coverage.Events++
	f.timeline.add(e, f.window)
	if e.Cluster != "" {
		f.clusters[e.Cluster] = true
	}
	if e.Caller.Name == "" {
		return // It failed to authenticate.
	}
	// Only the caller's groups are vouched for. Whoever impersonates chooses the others.
	caller := seenUser{e.Caller.Name, listOf(e.Caller.Groups), e.Caller.Principal}
	f.users[caller] = true
	if e.Impersonated.Name != "" {
		for _, request := range e.Impersonated.impersonations() {
			f.tallyOf(e, actor{username: caller.name, groups: caller.groups}, right{request: request, outcome: Succeeded})
		}
	}
	asked := right{request: e.Request, action: action, outcome: e.Outcome, grant: e.Grant}
	switch {
	case action != nil:
		f.count(e, asked)
	case e.Request.Resource != "" && e.Outcome != Unanswered && e.Outcome != Denied:
		f.tallyOf(e, actor{username: e.acting().Name, groups: listOf(e.acting().Groups)}, asked)
	}
}

func (f *Folder) actorOf(e *Event) actor {
	a := actor{
		username: e.acting().Name,
		groups:   listOf(e.acting().Groups),
		token:    e.Caller.Token,
		origin:   origin{Origin: e.Origin, pod: e.Caller.Pod, node: e.Caller.Node},
	}
	if e.Impersonated.Name != "" {
		a.impersonator = e.Caller.Name
	}
	if requester, traced := f.issued[a.token]; traced {
		a.token = f.firstToken[requester]
	}
	return a
}

func (f *Folder) addToken(e *Event) {
	_, known := f.issued[e.IssuedToken]
	switch {
	case known, ident.User(e.Caller.Name).Kind == ident.KindNode:
	case e.IssuedToken == "":
		f.unknownTokens = true
	case f.issuedTo[e.Caller.Name] >= f.limits.issuedTokens:
		f.unknownTokens = true
		f.overflowed[e.Caller.Name] = true
	default:
		who := f.actorOf(e)
		who.origin = origin{}
		requester := unique.Make(who)
		f.issued[e.IssuedToken] = requester
		f.issuedTo[e.Caller.Name]++
		if f.firstToken[requester] == "" {
			f.firstToken[requester] = e.IssuedToken
		}
	}
}

// count counts a request once, under the stage that says most of it.
func (f *Folder) count(e *Event, asked right) {
	slot, isNew := f.requests.find(e)
	if slot == nil {
		f.coverage.Approximate = true
		if e.Outcome != Unanswered {
			number := f.tallyOf(e, f.actorOf(e), asked)
			f.tallies[number].count++
		}
		return
	}
	if isNew {
		f.coverage.Unanswered++
	}
	if e.Outcome == Unanswered {
		return
	}
	who := f.actorOf(e)
	if slot.tally() == unanswered {
		f.coverage.Unanswered--
	} else {
		earlier := &f.tallies[slot.tally()]
		if weight(who, asked) <= weight(earlier.actor.Value(), earlier.right.Value()) {
			earlier.Span = widened(earlier.Span, api.Span{From: e.began(), To: earlier.To})
			return
		}
		earlier.count--
	}
	number := f.tallyOf(e, who, asked)
	f.tallies[number].count++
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
func (f *Folder) tallyOf(e *Event, who actor, asked right) int {
	object := asked.request.Name
	asked.request.Name = ""
	// The names in an impersonation of further attributes are their values, which the reader does not keep.
	key := tallyKey{
		actor:        unique.Make(who),
		right:        unique.Make(asked),
		object:       object,
		namesDropped: strings.HasPrefix(asked.request.Resource, extrasPrefix),
	}
	number, known := f.numbers[key]
	if !known {
		number = f.open(key)
	}
	t := &f.tallies[number]
	t.Span = widened(t.Span, api.Span{From: e.began(), To: e.began()})
	return number
}
