package auditlog

import (
	"fmt"
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"secret-audit/internal/api"
	"secret-audit/internal/graph"
	"secret-audit/internal/model/rbac"
)

const (
	deployer = "system:serviceaccount:ci:deployer"
	helm     = "system:serviceaccount:ci:helm"
)

var smallLimits = limits{otherNames: 4, names: 20, incidentalNames: 4, origins: 10, issuedTokens: 40, podTokens: 4, otherTokens: 4}

func event(user, verb, resource, name string) *Event {
	return &Event{
		Caller:  User{Name: user},
		Request: rbac.Request{Verb: verb, Resource: resource, Namespace: "ci", Name: name},
		Outcome: Succeeded,
		Logged:  time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC),
	}
}

func fold(events []*Event) *Log {
	f := NewAggregator(Window{})
	f.limits = smallLimits
	for i, e := range events {
		e.ID = fmt.Sprint(i)
		f.Add(e)
	}
	return f.Log()
}

// theft has Mallory request a token, read a Secret with it, and patch another.
func theft() []*Event {
	request := event("mallory", "create", "serviceaccounts/token", "deployer")
	request.IssuedToken = "JTI=stolen"
	read := event(deployer, "get", "secrets", "db")
	read.Caller.Token = request.IssuedToken
	read.Origin = Origin{Address: netip.MustParseAddr("203.0.113.9"), Client: "kubectl"}
	return []*Event{request, read, event("mallory", "patch", "secrets", "tls")}
}

func TestAFloodCostsNoOtherSubjectItsDetail(t *testing.T) {
	tests := []struct {
		name     string
		nth      func(n string) *Event
		overflow bool
	}{
		{"kubelets' tokens", func(n string) *Event { return event("system:node:n"+n, "create", "serviceaccounts/token", "app"+n) }, false},
		{"pods with new names", func(n string) *Event { return event(helm, "create", "pods", "job-"+n) }, false},
		{"rights with no action", func(n string) *Event { return event(helm, "get", "configmaps", n) }, false},
		{"a pod's new tokens", func(n string) *Event {
			e := event(helm, "get", "secrets", "values")
			e.Caller.Token, e.Caller.Pod = "JTI="+n, "helm-0"
			return e
		}, false},
		{"Helm's revisions", func(n string) *Event { return event(helm, "patch", "secrets", "release.v"+n) }, true},
		{"reads of new names", func(n string) *Event { return event(helm, "get", "secrets", n) }, true},
		{"reads with new clients", func(n string) *Event {
			e := event(helm, "get", "secrets", "values")
			e.Origin.Client = n
			return e
		}, true},
		{"requests for tokens", func(n string) *Event {
			e := event(helm, "create", "serviceaccounts/token", "app")
			e.IssuedToken = "JTI=" + n
			return e
		}, true},
	}
	want := fold(theft()).Uses
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			const flood = 100
			var events []*Event
			for i := range flood {
				events = append(events, test.nth(fmt.Sprint(i)))
			}
			log := fold(append(events, theft()...))
			got := slices.DeleteFunc(slices.Clone(log.Uses), func(u RequestGroup) bool {
				return u.Subject.Name != "mallory" && u.Subject.Username() != deployer
			})
			if diff := cmp.Diff(want, got, cmpopts.EquateComparable(netip.Addr{}), cmp.Comparer(func(a, b *graph.LogAction) bool { return a == b })); diff != "" {
				t.Errorf("the theft differs after the flood:\n%s", diff)
			}
			overflowed := len(log.Gaps) == 1 && log.Gaps[0].Reason == api.LogOverflow && log.Gaps[0].What == "details of the requests of sa:ci/helm"
			if overflowed != test.overflow || log.ShowsEveryRead() == test.overflow || !log.HoldsEveryRequest() {
				t.Errorf("got the gaps %+v", log.Gaps)
			}
			if events[0].Caller.Name == helm && len(log.Uses) > len(want)+smallLimits.names+2 {
				t.Errorf("one subject keeps %d uses", len(log.Uses))
			}
		})
	}
}

func TestTokensOfOneRequesterShareATally(t *testing.T) {
	var events []*Event
	for i := range smallLimits.issuedTokens {
		request := event("system:kube-controller-manager", "create", "serviceaccounts/token", "deployer")
		request.IssuedToken = fmt.Sprint("JTI=", i)
		read := event(deployer, "get", "secrets", "db")
		read.Caller.Token, read.Origin.Client = request.IssuedToken, "kube-controller-manager"
		events = append(events, request, read)
	}
	if log := fold(events); len(log.Gaps) > 0 || len(log.Uses) != 2 || !log.TracesTokens {
		t.Errorf("got the uses %+v and the gaps %+v", log.Uses, log.Gaps)
	}
}

func TestGapsOfTheWholeLog(t *testing.T) {
	read := func(change func(*Event)) *Event {
		e := event("ann", "get", "secrets", "db")
		change(e)
		return e
	}
	inCluster := func(name string) *Event { return read(func(e *Event) { e.Cluster = name }) }
	tests := []struct {
		name         string
		events       []*Event
		want         []api.GapReason
		everyRequest bool
	}{
		{"one cluster", []*Event{inCluster("prod"), inCluster("prod")}, nil, true},
		{"two clusters", []*Event{inCluster("prod"), inCluster("test")}, []api.GapReason{api.MixedLogs}, false},
		{"no outcome", []*Event{read(func(e *Event) { e.Outcome = Unanswered })}, []api.GapReason{api.PartialLog}, false},
		{"no read", []*Event{event("ann", "create", "pods", "x")}, []api.GapReason{api.UnloggedReads}, true},
	}
	for _, test := range tests {
		log := fold(test.events)
		var got []api.GapReason
		for _, gap := range log.Gaps {
			got = append(got, gap.Reason)
		}
		if !slices.Equal(got, test.want) || log.HoldsEveryRequest() != test.everyRequest {
			t.Errorf("%s: got %+v", test.name, log.Gaps)
		}
	}
}
