package whodid

import (
	"fmt"
	"net/netip"
	"testing"
	"time"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/auditlog"
	"secret-audit/internal/model/rbac"
)

// read is a request for Secrets, an hour after the subject's list and watch of them all.
type read struct {
	verb, namespace, address, client, pod, tokenSecret string
	times                                              int
}

func (r read) use(subject ident.Subject, hour int) auditlog.RequestGroup {
	at := time.Date(2026, 3, 2, hour, 0, 0, 0, time.UTC)
	return auditlog.RequestGroup{
		Subject: subject,
		Request: rbac.Request{Verb: r.verb, Resource: "secrets", Namespace: r.namespace},
		Action:  auditlog.Read,
		Outcome: auditlog.Succeeded,
		Origin:  auditlog.Origin{Address: netip.MustParseAddr(r.address), Client: r.client, TokenSecret: r.tokenSecret},
		Pod:     ident.Object{Name: r.pod},
		Count:   max(r.times, 1),
		First:   at,
		Last:    at,
	}
}

func TestAReadIsRoutineOnlyWhenItLooksLikeTheOthers(t *testing.T) {
	const home, client, pod = "10.0.0.5", "metrics", "metrics-a"
	addon := ident.Account("monitoring", "metrics")
	controllers := ident.User("system:kube-controller-manager")
	tests := []struct {
		name    string
		subject ident.Subject
		read    read
		want    string
	}{
		{"the same again", addon, read{verb: "list", address: home, client: client, pod: pod}, "[]"},
		{"a new pod", addon, read{verb: "list", address: "10.0.7.7", client: client, pod: "metrics-b"}, "[]"},
		{"a replica with no pod in the log", addon, read{verb: "watch", address: "10.0.7.7", client: client}, "[]"},
		{"a list that it repeats", addon, read{verb: "list", namespace: "prod", address: home, client: client, times: 5}, "[]"},
		{"another control plane machine", controllers, read{verb: "list", address: "10.0.1.5", client: client}, "[]"},
		{"its pod's token from another pod", addon, read{verb: "watch", address: "10.0.7.7", client: client, pod: pod}, "[address]"},
		{"a list from a stranger inside", addon, read{verb: "list", address: "10.0.7.7", client: client}, "[address]"},
		{"a forged client from outside", addon, read{verb: "watch", address: "203.0.113.9", client: client, times: 1000}, "[address]"},
		{"a shell in its pod", addon, read{verb: "list", address: home, client: "curl", pod: pod}, "[client]"},
		{"a legacy token", addon, read{verb: "list", address: home, client: client, tokenSecret: "old"}, "[token]"},
		{"a lone list of one namespace", addon, read{verb: "list", namespace: "prod", address: home, client: client}, "[request]"},
		{"the control plane's name from outside", controllers, read{verb: "list", address: "203.0.113.9", client: "kubectl"}, "[address client]"},
	}
	for _, test := range tests {
		log := &auditlog.Log{Uses: []auditlog.RequestGroup{
			read{verb: "list", address: home, client: client, pod: pod}.use(test.subject, 9),
			read{verb: "watch", address: home, client: client, pod: pod}.use(test.subject, 9),
			test.read.use(test.subject, 10),
		}}
		usual := newRoutine(&inquiry{Log: log, AddonOf: func(ident.Subject) string { return "metrics" }})
		for i := range log.Uses {
			want := "[]"
			if i == len(log.Uses)-1 {
				want = test.want
			}
			if isRoutine, unusual := usual.judge(&log.Uses[i]); fmt.Sprint(unusual) != want || isRoutine != (want == "[]") {
				t.Errorf("%s, request %d: routine is %t with %v, want %s", test.name, i, isRoutine, unusual, want)
			}
		}
	}
}

func TestAThiefWhoIsAloneInTheLogIsNotRoutine(t *testing.T) {
	watch := read{verb: "watch", address: "203.0.113.9", client: "kubectl", times: 3}
	q := inquiry{Log: &auditlog.Log{Uses: []auditlog.RequestGroup{watch.use(ident.Account("monitoring", "metrics"), 9)}}, Secrets: ident.Everything}
	var doc api.Activity
	q.fill(&doc)
	if len(doc.Reads) != 1 || doc.Reads[0].Routine {
		t.Errorf("got %+v", doc.Reads)
	}
}
