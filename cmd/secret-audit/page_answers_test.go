package main

import (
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
		for _, subject := range slices.Compact(subjects) {
			p.checkReach(subject, "-f", snapshot)
		}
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
	p.visit("view=lookup&open=addon,conditional,builtin&lookup=" + url.QueryEscape(name))
}

func (p page) checkReaders(secrets string, input ...string) []api.Access {
	p.t.Helper()
	entries := ask(p.t, append([]string{"who-can", secrets, "--conditional"}, input...)...).Access
	var want []string
	for _, a := range entries {
		want = append(want, fmt.Sprint(a.Subject, " ", a.Secrets, " ", a.Level, " ", api.Sentence(a.Path)))
	}
	p.lookUp("Secret " + secrets)
	p.checkRows("who-can "+secrets, want, `[...document.querySelectorAll("#view section:first-of-type tbody tr")].map((row) =>
		[...row.cells].map((cell) => cell.firstChild.textContent).join(" ").replace(/, if .*/, ""))`)
	return entries
}

func (p page) checkReach(subject string, input ...string) {
	p.t.Helper()
	var want []string
	for _, a := range ask(p.t, append([]string{"access", subject, "--conditional"}, input...)...).Access {
		want = append(want, fmt.Sprint(a.Level, " ", a.Secrets))
	}
	p.lookUp(subject)
	p.checkRows("access "+subject, want, `[...document.querySelectorAll(".entry h3")].map((title) => title.textContent)`)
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
	p.shows("no such Secret")

	// An ExternalSecret produces this one.
	p = open(t, "-f", "../../examples/shop")
	p.lookUp("payments/db")
	p.lacks("no such Secret")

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
	p.click("2high")
	p.shows("2 open findings", "user:ann", "user:bo", "leaves out 2 more")
	p.lacks("user:gone")

	// The links are those of the earlier report.
	earlier := open(t, "-f", before)
	earlier.visit("view=findings&search=gone")
	link := evaluate[string](earlier, `document.querySelector("article h3 a").hash`)
	p.visit(link)
	p.shows("This finding is resolved")
	p = open(t, "-f", reads("ann"))
	p.visit(link)
	p.shows("This finding is gone", "user:gone")
	p = open(t, "-f", saveAll(t, synth.Grant("prod", "gone", synth.Rule("create", "", "pods"), synth.User("gone"))))
	p.visit(link)
	p.shows("This finding has changed")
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
	p.expect(`document.querySelector("#view tbody a").textContent === "user:zed"`)
}

func TestThePageFiltersByExactNamespaceAndOwner(t *testing.T) {
	objects := []synth.Object{synth.Bind("preprod", "tester", "ClusterRole", "edit", synth.User("tester"))}
	for _, name := range []string{"a", "b", "c", "d", "prod", "preprod"} {
		ns := &corev1.Namespace{ObjectMeta: synth.Named("", name)}
		ns.Labels = map[string]string{"team": "team-" + name}
		objects = append(objects, ns, synth.Bind(name, "bot", "ClusterRole", "edit", synth.Account("ci", "bot")))
	}
	p := open(t, "-f", saveAll(t, objects), "--config", save(t, "settings.yaml", "owners: {label: team}"))
	for _, filter := range []string{"namespace=prod", "owner=team-prod"} {
		for _, view := range []string{"subjects", "map", "findings"} {
			p.visit(filter + "&view=" + view)
			p.shows("sa:ci/bot")
			p.lacks("user:tester")
		}
	}
}
