package auditlog

import (
	"strings"
	"testing"
	"time"

	"secret-audit/internal/api"
	"secret-audit/internal/graph"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/model/rbac"
)

func TestWhichRequestsAreAUseOfARight(t *testing.T) {
	getDB := rbac.Request{Verb: "get", Resource: "secrets", Namespace: "prod", Name: "db"}
	tests := []struct {
		name         string
		made, right  rbac.Request
		namesDropped bool
		want         bool
	}{
		{name: "a get stands for a list", made: getDB, right: rbac.Request{Verb: "list", Resource: "secrets"}, want: true},
		{name: "a read is no write", made: getDB, right: rbac.Request{Verb: "patch", Resource: "secrets"}},
		{name: "another namespace", made: getDB, right: rbac.Request{Verb: "get", Resource: "secrets", Namespace: "ci"}},
		{name: "another name", made: getDB, right: rbac.Request{Verb: "get", Resource: "secrets", Name: "tls"}},
		{name: "names that were dropped", made: rbac.Request{Verb: "get", Resource: "secrets", Namespace: "prod"}, right: getDB, namesDropped: true, want: true},
		{name: "an exec by WebSocket", made: rbac.Request{Verb: "get", Resource: "pods/exec"}, right: rbac.Request{Verb: "create", Resource: "pods/exec"}, want: true},
		{
			name:  "bind shows as the write of a binding",
			made:  rbac.Request{Verb: "create", Group: kinds.RBACGroup, Resource: "rolebindings"},
			right: rbac.Request{Verb: "bind", Group: kinds.RBACGroup, Resource: "clusterroles", Name: "admin"},
			want:  true,
		},
	}
	for _, test := range tests {
		made := &RequestGroup{Request: test.made, Action: graph.LogActionOf(test.made), NamesDropped: test.namesDropped}
		if got := isUseOf(made, test.right); got != test.want {
			t.Errorf("%s: got %t", test.name, got)
		}
	}
}

func TestWhatALogIsSaidToCover(t *testing.T) {
	at := func(minute int) time.Time { return time.Date(2026, 3, 2, 9, minute, 0, 0, time.UTC) }
	tests := []struct {
		window  Window
		minutes []int
		want    string
	}{
		{Window{}, []int{30, 0, 15}, "covers 2026-03-02T09:00:00Z to 2026-03-02T09:30:00Z, with no holes. It says nothing"},
		{Window{}, []int{0, 16}, "with 1 hole: 2026-03-02T09:00:00Z to 2026-03-02T09:16:00Z."},
		{Window{Since: at(0)}, []int{20}, "It starts later than --since asks for."},
		{Window{Until: at(50)}, []int{20, 55}, "It ends earlier than --until asks for."},
		{Window{Since: at(30)}, []int{20}, "has no event in the time"},
	}
	for _, test := range tests {
		coverage := api.LogCoverage{Since: test.window.Since, Until: test.window.Until}
		events := timeline{}
		for _, minute := range test.minutes {
			if e := (&Event{Logged: at(minute)}); test.window.holds(e) {
				coverage.Events++
				events.add(e, test.window)
			}
		}
		events.describe(&coverage)
		if got := CoverageNotes(&coverage)[0]; !strings.Contains(got, test.want) {
			t.Errorf("minutes %v: got %q, want %q in it", test.minutes, got, test.want)
		}
	}
}
