package auditlog

import (
	"strings"
	"unique"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/rbac"
)

// Folder folds events, in any order, into a Log. Its memory follows who did what, and not how often.
//
// What could still grow with the log is bounded: objects' names and pods' tokens, which are new all the time. The
// bounds keep the whole within about 150 MiB.
type Folder struct {
	window   Window
	limits   limits
	coverage api.Coverage
	timeline timeline
	clusters map[string]bool
	users    map[seenUser]bool

	requests *requests
	tallies  []tally
	numbers  map[useKey]int
	// names and detailed count the tallies that have a name, or any detail, against the limits.
	names    map[subjectRight]int
	detailed map[Action]int

	// issued has who requested each token, apart from kubelets.
	issued map[string]unique.Handle[actor]
	// podTokens counts the tallies that wait to learn who requested a pod's token. untraced has the callers that came too late.
	podTokens int
	untraced  map[string]bool
}

type limits struct {
	// names is the most that one subject keeps for one right. A role with more names than that is no use to anyone.
	// stepNames is the same for a right that has an Action. Secrets' names have no such limit.
	names, stepNames int
	// reads is the most tallies with any detail for Read, and others the most for each other Action, so that no flood
	// of one kind hides another.
	reads, others     int
	issued, podTokens int
}

var defaultLimits = limits{names: 32, stepNames: 256, reads: 60_000, others: 15_000, issued: 50_000, podTokens: 10_000}

// actor is who made a request.
type actor struct {
	username     string
	groups       groupList
	impersonator string
	// token, pod and node are the caller's.
	token, pod, node string
}

func (a actor) caller() string {
	if a.impersonator != "" {
		return a.impersonator
	}
	return a.username
}

// right is what was asked for, without the object's name, and what came of it.
type right struct {
	request rbac.Request
	action  Action
	outcome Outcome
	grant   Grant
}

type useKey struct {
	actor        unique.Handle[actor]
	right        unique.Handle[right]
	object       string
	namesDropped bool
}

type subjectRight struct {
	username string
	right    unique.Handle[right]
}

type tally struct {
	useKey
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
		window:   window,
		limits:   defaultLimits,
		coverage: api.Coverage{Since: window.Since, Until: window.Until},
		timeline: timeline{},
		clusters: map[string]bool{},
		users:    map[seenUser]bool{},
		requests: newRequests(),
		numbers:  map[useKey]int{},
		names:    map[subjectRight]int{},
		detailed: map[Action]int{},
		issued:   map[string]unique.Handle[actor]{},
		untraced: map[string]bool{},
	}
}

// Coverage is where a reader counts its files, and the lines that gave no event.
func (f *Folder) Coverage() *api.Coverage { return &f.coverage }

// Add takes one event.
func (f *Folder) Add(e *Event) {
	action := actionOf(ident.User(e.acting().Name), e.Request)
	// Both of these hold beyond the window: what a log records, and whose a token is.
	if (action == Read || action == Delivery) && e.Request.Verb != "watch" {
		f.coverage.ShowsSecretReads = true
	}
	if e.IssuedToken != "" {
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
	case action != "":
		f.count(e, asked)
	case e.Request.Resource != "" && e.Outcome != Unanswered && e.Outcome != Denied:
		f.tallyOf(e, actor{username: e.acting().Name, groups: listOf(e.acting().Groups)}, asked)
	}
}

func actorOf(e *Event) actor {
	a := actor{username: e.acting().Name, groups: listOf(e.acting().Groups), token: e.Caller.Token, pod: e.Caller.Pod, node: e.Caller.Node}
	if e.Impersonated.Name != "" {
		a.impersonator = e.Caller.Name
	}
	return a
}

func (f *Folder) addToken(e *Event) {
	switch {
	case ident.User(e.Caller.Name).Kind == ident.KindNode:
	case len(f.issued) < f.limits.issued:
		f.issued[e.IssuedToken] = unique.Make(actorOf(e))
	default:
		f.coverage.Approximate = true
	}
}

// count counts a request once, under the stage that says most of it.
func (f *Folder) count(e *Event, asked right) {
	slot, isNew := f.requests.find(e)
	if slot == nil {
		f.coverage.Approximate = true
		if e.Outcome != Unanswered {
			f.tallies[f.tallyOf(e, actorOf(e), asked)].count++
		}
		return
	}
	if isNew {
		f.coverage.Unanswered++
	}
	if e.Outcome == Unanswered {
		return
	}
	who := actorOf(e)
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
	key := useKey{unique.Make(who), unique.Make(asked), object, strings.HasPrefix(asked.request.Resource, extrasPrefix)}
	number, known := f.numbers[key]
	if !known {
		number = f.open(key)
	}
	t := &f.tallies[number]
	t.Span = widened(t.Span, api.Span{From: e.began(), To: e.began()})
	return number
}

// open finds or makes the tally for a key that has none of its own yet.
func (f *Folder) open(key useKey) int {
	who, action := key.actor.Value(), key.right.Value().action
	named := subjectRight{who.username, key.right}
	_, traced := f.issued[who.token]
	waits := who.pod != "" && who.token != "" && !traced
	if waits && f.podTokens >= f.limits.podTokens {
		f.untraced[who.caller()] = true
		who.token = ""
	}
	full := f.detailed[action] >= f.limits.detailFor(action)
	if full {
		f.coverage.Approximate = f.coverage.Approximate || action == Read
		who.token, who.pod, who.node = "", "", ""
	}
	key.actor = unique.Make(who)
	if number, known := f.numbers[key]; known {
		return number
	}
	if key.object != "" && (full || f.names[named] >= f.limits.namesFor(action)) {
		key.object, key.namesDropped = "", true
		if number, known := f.numbers[key]; known {
			return number
		}
	}
	if key.object != "" {
		f.names[named]++
	}
	if key.object != "" || who.token != "" || who.pod != "" {
		f.detailed[action]++
	}
	if waits && who.token != "" {
		f.podTokens++
	}
	f.numbers[key] = len(f.tallies)
	f.tallies = append(f.tallies, tally{useKey: key})
	return len(f.tallies) - 1
}

func (l limits) detailFor(action Action) int {
	if action == Read {
		return l.reads
	}
	return l.others
}

func (l limits) namesFor(action Action) int {
	switch action {
	case "":
		return l.names
	case Read, Delivery, SecretWrite:
		return l.reads
	}
	return l.stepNames
}
