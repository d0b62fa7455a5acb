package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/url"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"

	"secret-audit/internal/api"
	"secret-audit/internal/testutil/synth"
	"secret-audit/internal/util/lists"
)

// crossings adds what a sprawl lacks: groups, rights in the whole cluster, and rights over RBAC itself.
func (s sprawl) crossings() []synth.Object {
	var objects []synth.Object
	for i := range 14 {
		rule := pick(s.round,
			synth.Rule("get", "", "secrets", s.secret()),
			synth.Rule("list", "", "secrets"),
			synth.Rule("create", "", "pods"),
			synth.Rule("create", "", "pods"),
			synth.Rule("get", "", "nodes/proxy", s.node()),
			synth.Rule("impersonate", "", "serviceaccounts", s.account()),
			synth.Rule("create", "rbac.authorization.k8s.io", "rolebindings"),
			synth.Rule("create", "admissionregistration.k8s.io", "mutatingwebhookconfigurations"))
		subject := pick(s.round,
			synth.Group("system:serviceaccounts:"+s.namespace()),
			synth.Group(fmt.Sprint("crew-", i%3)),
			synth.User(fmt.Sprint("person-", i%4, "@example.com")),
			synth.Account(s.namespace(), s.account()))
		objects = append(objects, synth.Grant(pick(s.round, "", s.namespace(), s.namespace()), fmt.Sprint("crossing-", i), rule, subject)...)
	}
	return objects
}

// The page searches the graph with code of its own, so each of its answers is held against the command's.
func TestThePageAnswersAsTheCommandsDo(t *testing.T) {
	for seed := range uint64(3) {
		s := sprawl{round{Rand: rand.New(rand.NewPCG(seed, 2))}, sprawlSize} //nolint:gosec // It is meant to repeat.
		snapshot := filepath.Join(t.TempDir(), "cluster.snapshot")
		succeed(t, "snapshot", snapshot, "-f", saveAll(t, s.objects(), s.crossings()))
		p := open(t, "-f", snapshot)
		subjects := []string{"user:stranger", "user:system:node:" + s.node()}
		for i := range 8 {
			ns := synth.Namespace(i * sprawlSize / 8)
			readers := p.checkReaders(ns+"/"+pick(s.round, s.secret(), "*"), "-f", snapshot)
			subjects = append(subjects, pick(s.round, readers...).Subject.String(), "sa:"+ns+"/"+s.account())
		}
		slices.Sort(subjects)
		subjects = slices.Compact(subjects)
		for _, subject := range subjects {
			p.checkReach(subject, "-f", snapshot)
		}
		namespace := s.namespace()
		p.filters = "namespace=" + namespace
		for _, subject := range subjects[:4] {
			p.checkReach(subject, "-f", snapshot, "-n", namespace)
		}
	}
}

// The page explains a crowd of readers by a search backward, and fewer by searches forward.
func TestThePageAnswersForACrowd(t *testing.T) {
	dump := saveAll(t, slices.Collect(synth.Dumped(synth.Cluster(150))))
	readers := open(t, "-f", dump).checkReaders("team-0001/shop-env", "-f", dump)
	crowd := slices.DeleteFunc(readers, func(a api.Access) bool { return a.Level != api.Conditional || a.Builtin || len(a.Path) < 2 })
	if len(crowd) < 200 {
		t.Errorf("only %d conditional readers have a chain of several steps", len(crowd))
	}
}

func TestThePageAnswersOnManyAddons(t *testing.T) { forEachCompany(t, checkPageAnswers) }

func checkPageAnswers(t *testing.T, dump string) {
	t.Helper()
	snapshot := filepath.Join(t.TempDir(), "company.snapshot")
	succeed(t, "snapshot", snapshot, "-f", dump)
	p := open(t, "-f", snapshot)
	p.checkReaders("ci/*", "-f", snapshot)
	for some := range slices.Chunk(p.checkReaders("payments-prod/db", "-f", snapshot), 3) {
		p.checkReach(some[0].Subject.String(), "-f", snapshot)
	}
}

func (p page) lookUp(name string) {
	p.t.Helper()
	p.visit("view=lookup&" + p.filters + "&lookup=" + url.QueryEscape(name))
}

// accessAnswer is what who-can and access say.
type accessAnswer struct {
	Access []api.Access
	Closed []api.ClosedRoute
}

func accessList(t *testing.T, args ...string) (list accessAnswer) {
	t.Helper()
	must(t, json.Unmarshal([]byte(succeed(t, append(args, "--conditional", "--exact", "-o", "json")...)), &list))
	return list
}

func (p page) checkReaders(secrets string, input ...string) []api.Access {
	p.t.Helper()
	list := accessList(p.t, append([]string{"who-can", secrets}, input...)...)
	p.lookUp("Secret " + secrets)
	rows := lists.Map(list.Access, func(a api.Access) string {
		return fmt.Sprint(a.Subject, " ", a.Secrets, " ", a.Level, " ", api.Sentence(a.Path))
	})
	p.checkRows("who-can "+secrets, rows, `[...document.querySelectorAll("#view tr:has([data-column=Level])")].map((row) =>
		[...row.cells].map((cell) => cell.firstChild.textContent).join(" ").replace(/, if .*/, ""))`)

	held := lists.Map(list.Closed, func(closed api.ClosedRoute) string { return closed.Subject.String() })
	p.checkRows("the closed routes of who-can "+secrets, held, `[...document.querySelectorAll(".graph .closed .name")].map((name) => name.textContent)`)

	drawn := printed[[]string](p, `[...document.querySelectorAll(".graph .name:not(.closed *)")].map((name) => name.textContent)`)
	if len(lists.Distinct(drawn)) != len(drawn) {
		p.t.Errorf("the graph of %s repeats a subject: %v", secrets, drawn)
	}
	for _, a := range list.Access {
		if !a.Builtin && a.Addon == "" && !slices.Contains(drawn, a.Subject.String()) {
			p.t.Errorf("the graph of %s lacks %s", secrets, a.Subject)
		}
	}
	return list.Access
}

func (p page) checkReach(subject string, input ...string) []api.Access {
	p.t.Helper()
	list := accessList(p.t, append([]string{"access", subject}, input...)...)
	p.lookUp(subject)
	entries := lists.Map(list.Access, func(a api.Access) string { return fmt.Sprint(a.Level, " ", a.Secrets) })
	p.checkRows("access "+subject, entries, `[...document.querySelectorAll(".entry h3")].map((title) => title.textContent)`)
	policies := lists.Distinct(lists.Map(list.Closed, func(closed api.ClosedRoute) string { return closed.Policy }))
	p.checkRows("the closed routes of access "+subject, policies, `[...document.querySelectorAll(".refusal code")].map((name) => name.textContent)`)
	return list.Access
}

func (p page) checkRows(question string, want []string, rows string) {
	p.t.Helper()
	inAnyOrder := cmpopts.SortSlices(func(a, b string) bool { return a < b })
	if diff := cmp.Diff(want, printed[[]string](p, rows), inAnyOrder, cmpopts.EquateEmpty()); diff != "" {
		p.t.Errorf("the page differs from %s:\n%s", question, diff)
	}
}

func TestThePageKnowsNamesAsPeopleWriteThem(t *testing.T) {
	p := open(t, "-f", saveAll(t, []synth.Object{
		&corev1.ServiceAccount{ObjectMeta: synth.Named("ci", "runner")},
		synth.Bind("prod", "ci", "ClusterRole", "edit", synth.Group("system:serviceaccounts:ci")),
		synth.Bind("prod", "ann", "ClusterRole", "edit", synth.User("oidc:ann@example.com")),
	}))
	for _, name := range []string{"sa:ci/runner", "ci/runner", "system:serviceaccount:ci:runner"} {
		p.lookUp(name)
		p.shows("What sa:ci/runner can read", "prod/*")
	}
	p.lookUp("ann@example.com")
	p.shows("What user:oidc:ann@example.com can read", "prod/*")
}

func TestThePageSaysWhatItLeavesOut(t *testing.T) {
	p := open(t, "-f", demo)
	p.visit("view=lookup&lookup=prod/db")
	p.shows("built-in Kubernetes identities", "What uses it", "Deployment")

	p.visit("view=lookup&lookup=prod/gone")
	p.shows("is not in the input")

	// An ExternalSecret produces this one.
	p = open(t, "-f", "../../examples/shop")
	p.lookUp("payments/db")
	p.lacks("is not in the input")

	p = open(t, "-f", demo, "-n", "ci")
	p.visit("view=lookup&lookup=prod/db")
	p.shows("covers only the namespace ci")
}

func TestThePageKeepsASubjectOfManyNamespaces(t *testing.T) {
	var bindings []synth.Object
	for i := range 300 {
		bindings = append(bindings, synth.Bind(synth.Namespace(i), "backup", "ClusterRole", "edit", synth.Account("ops", "backup")))
	}
	p := open(t, "-f", saveAll(t, bindings))
	p.visit("view=map&subject=backup")
	if marks := printed[int](p, `document.querySelectorAll(".matrix .mark.direct").length`); marks != 300 {
		t.Errorf("the map has %d marks", marks)
	}
	p.lookUp(synth.Namespace(299))
	p.shows("sa:ops/backup")
}

func TestThePageCountsOnlyOpenFindings(t *testing.T) {
	reads := func(users ...string) string {
		var objects []synth.Object
		for _, user := range users {
			objects = append(objects, synth.Grant("", user, synth.Rule("list", "", "secrets"), synth.User(user))...)
		}
		return saveAll(t, objects)
	}
	before := filepath.Join(t.TempDir(), "before.snapshot")
	succeed(t, "snapshot", before, "-f", reads("ann", "gone"))
	settings := save(t, "settings.yaml", "exceptions: [{rule: cluster-wide-secret-access, subject: 'user:cy', reason: on call}]")
	p := open(t, "-f", reads("ann", "bo", "cy"), "--baseline", before, "--config", settings)
	p.click("2 high")
	p.shows("2 open findings", "user:ann", "user:bo", "leaves out 2 more")
	p.lacks("user:gone")
}

func TestThePageLeadsWithTheWidestGain(t *testing.T) {
	before := filepath.Join(t.TempDir(), "before.snapshot")
	base := []synth.Object{&corev1.Secret{ObjectMeta: synth.Named("prod", "db")}}
	succeed(t, "snapshot", before, "-f", saveAll(t, base))
	var crowd []rbacv1.Subject
	for i := range 39 {
		crowd = append(crowd, synth.User(fmt.Sprint("dev-", i)))
	}
	p := open(t, "--baseline", before, "-f", saveAll(t, base, []synth.Object{
		synth.Bind("prod", "devs", "ClusterRole", "edit", crowd...),
		synth.Bind("", "zed", "ClusterRole", "cluster-admin", synth.User("zed")),
	}))
	p.expect(`document.querySelector(".points .name").textContent === "user:zed"`)
}
