package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"secret-audit/internal/api"
	"secret-audit/internal/source/live"
	"secret-audit/internal/testutil/synth"
	"secret-audit/internal/testutil/testenv"
)

// The tests in this file take random parts of an input away, and ask the same questions of the rest and of the whole.
// Whatever the rest is said to lack, the whole must lack too.

const partialSize = 4

// drawCluster is a small sprawl, with Secrets that only an Ingress uses, and ConfigMaps that hold a password.
func drawCluster(seed uint64) (sprawl, []synth.Object) {
	s := sprawl{round{Rand: rand.New(rand.NewPCG(seed, 24))}, partialSize} //nolint:gosec // It is meant to repeat.
	objects := s.objects()
	backend := &networkingv1.IngressBackend{Service: &networkingv1.IngressServiceBackend{Name: "web", Port: networkingv1.ServiceBackendPort{Number: 80}}}
	for i := range partialSize {
		ns := synth.Namespace(i)
		objects = append(objects,
			&corev1.Secret{ObjectMeta: synth.Named(ns, "tls")},
			&corev1.ConfigMap{ObjectMeta: synth.Named(ns, "settings"), Data: map[string]string{"db_password": fmt.Sprintf("Zq%x-k7Rw", s.Uint64())}},
			&networkingv1.Ingress{ObjectMeta: synth.Named(ns, "web"), Spec: networkingv1.IngressSpec{
				DefaultBackend: backend,
				TLS:            []networkingv1.IngressTLS{{SecretName: "tls"}},
			}})
	}
	return s, objects
}

// allClear matches what a table says only where nothing was left out that could make it false.
var allClear = regexp.MustCompile(strings.Join([]string{
	`can read no Secret[^.]*\.`, `No binding of yours lets anyone read`, `Only add-ons and Kubernetes itself can read`,
	`Only Kubernetes' own identities`, `Nothing in the input uses it`, `There is no route`, `There is no exposure`,
	`leads to no Secret`, `There is none beside`, `(?m)^(Passed: no|0 (new )?findings)[^,\n]*$`,
}, "|"))

// rulesOfAbsence report that something is missing or unused.
var rulesOfAbsence = []string{"unused-secret", "missing-reference", "dangling-binding"}

// claims is what one run says, as JSON and as a table.
type claims struct {
	answer
	Exceptions []api.Exception
	Expected   []api.Expectation
	table      string
}

func claimsOf(t *testing.T, args ...string) claims {
	t.Helper()
	file := filepath.Join(t.TempDir(), "answer.json")
	o := invoke(t, append(args, "-o", "json="+file)...)
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatalf("%v: exit code %d: %s", args, o.code, o.err)
	}
	c := claims{table: o.out}
	must(t, json.Unmarshal(text, &c))
	return c
}

// facts lists all that a run has found, without the chains, of which a part of the input may show another.
func (c *claims) facts() []string {
	var all []string
	for _, a := range c.Access {
		all = append(all, fmt.Sprint("access ", a.Subject, " ", a.Secrets, " ", a.Level))
	}
	for _, consumer := range c.Consumers {
		all = append(all, fmt.Sprint("consumer ", consumer.Object))
	}
	for _, f := range c.Findings {
		all = append(all, fmt.Sprint(f.Rule, " ", f.Object, " ", f.Subject))
	}
	return all
}

// trial compares the answers from parts of one input with those from all of it.
type trial struct {
	sprawl
	// whole holds the flags that read all of the input, and baseline is a snapshot of that.
	whole    []string
	baseline string
	settings string
	// readers holds the entries of who-can -A, and usage what a scan with the settings says, both of the whole.
	readers []api.Access
	usage   claims
	// hidden counts the answers that lack something which the whole has.
	hidden int
}

func newTrial(t *testing.T, s sprawl, whole ...string) *trial {
	t.Helper()
	tr := &trial{sprawl: s, whole: whole, baseline: filepath.Join(t.TempDir(), "whole.snapshot")}
	succeed(t, append([]string{"snapshot", tr.baseline}, whole...)...)
	text := "exceptions:\n"
	for i := range partialSize {
		text += fmt.Sprintf("  - {rule: configmap-credential, object: %s/settings, reason: it is made up}\n", synth.Namespace(i))
	}
	text += "expected:\n"
	for i := range partialSize {
		text += fmt.Sprintf("  - {subjects: ['user:%s-grant-*'], secrets: ['*/*'], reason: it is made up}\n", synth.Namespace(i))
	}
	tr.settings = save(t, "settings.yaml", text)
	tr.usage = claimsOf(t, "scan", "--config", tr.settings, "-f", tr.baseline)
	tr.readers = slices.DeleteFunc(ask(t, "who-can", "-A", "-f", tr.baseline).Access, func(a api.Access) bool { return a.Builtin })
	return tr
}

// questions checks some answers from a part of the input.
func (tr *trial) questions(t *testing.T, part ...string) {
	t.Helper()
	secret := tr.namespace() + "/" + pick(tr.round, "one", "two", "tls")
	subject := pick(tr.round, tr.readers...).Subject.String()
	for _, question := range [][]string{
		{"who-can", secret},
		{"explain", subject, secret},
		pick(tr.round, []string{"access", subject}, []string{"impact", subject}, []string{"review"}, []string{"fix", secret}),
		pick(tr.round, []string{"scan", "--fail-on", "medium"}, []string{"scan", "-n", tr.namespace()}),
	} {
		got := claimsOf(t, slices.Concat(question, part)...)
		want := claimsOf(t, slices.Concat(question, tr.whole)...)
		tr.compare(t, question, &got, &want)
	}
}

func (tr *trial) compare(t *testing.T, question []string, got, want *claims) {
	t.Helper()
	found, all := got.facts(), want.facts()
	if missing := slices.DeleteFunc(slices.Clone(all), func(fact string) bool { return slices.Contains(found, fact) }); len(missing) > 0 {
		tr.hidden++
		if got.Complete {
			t.Errorf("%v is called complete, and lacks %v", question, missing)
		}
	}
	for _, fact := range found {
		if rule, _, _ := strings.Cut(fact, " "); slices.Contains(rulesOfAbsence, rule) && !slices.Contains(all, fact) {
			t.Errorf("%v finds what is false of the whole: %s", question, fact)
		}
	}
	if len(allClear.FindAllString(got.table, -1)) > len(allClear.FindAllString(want.table, -1)) {
		t.Errorf("%v gives an all-clear that the whole does not: %q", question, allClear.FindAllString(got.table, -1))
	}
	if !got.Complete && !strings.Contains(got.table, "Not seen") {
		t.Errorf("the table of %v does not say what was not seen:\n%s", question, got.table)
	}
}

// nothingIsGone compares a part of the input with a snapshot of the whole. Nothing has changed, and every entry of the settings is in use.
func (tr *trial) nothingIsGone(t *testing.T, part ...string) {
	t.Helper()
	scan := []string{"scan", "--baseline", tr.baseline, "--config", tr.settings}
	if tr.IntN(3) == 0 {
		scan = append(scan, "-n", tr.namespace())
	}
	got := claimsOf(t, slices.Concat(scan, part)...)
	for _, f := range got.Findings {
		if f.Status == api.Resolved {
			t.Errorf("%v calls resolved: %s %s %s", scan, f.Rule, f.Object, f.Subject)
		}
	}
	for _, a := range slices.Concat(got.Lost, claimsOf(t, slices.Concat([]string{"review", "--baseline", tr.baseline}, part)...).Lost) {
		t.Errorf("%v or review calls lost: %s %s", scan, a.Subject, api.Sentence(a.Path))
	}
	for i, e := range got.Exceptions {
		if e.State == api.Unused && tr.usage.Exceptions[i].State != api.Unused {
			t.Errorf("%v calls unused the exception for %s", scan, e.Object)
		}
	}
	for i, e := range got.Expected {
		if e.State == api.Unused && tr.usage.Expected[i].State != api.Unused {
			t.Errorf("%v calls unused the entry of expected at %s", scan, e.Location)
		}
	}
}

func (tr *trial) requireHidden(t *testing.T) {
	t.Helper()
	if tr.hidden == 0 {
		t.Error("nothing that was taken away changed an answer, so the test shows nothing")
	}
}

// writeObjects saves each object in a file of its own, as its spoiler rewrites it. A nil result leaves the file out.
func writeObjects(t *testing.T, objects []synth.Object, spoil func(resource string, text []byte) []byte) string {
	t.Helper()
	dir := t.TempDir()
	for i, o := range objects {
		text, resource, err := synth.Encode(o)
		must(t, err)
		if text = spoil(resource, text); text != nil {
			must(t, os.WriteFile(filepath.Join(dir, fmt.Sprintf("%s-%d.yaml", resource, i)), text, 0o600))
		}
	}
	return dir
}

func TestNoFalseAllClearFromBrokenFiles(t *testing.T) {
	s, objects := drawCluster(1)
	tr := newTrial(t, s, "-f", writeObjects(t, objects, func(_ string, text []byte) []byte { return text }))
	for i := range 4 {
		t.Run(fmt.Sprint("cut ", i), func(t *testing.T) {
			dir := writeObjects(t, objects, func(_ string, text []byte) []byte {
				if s.IntN(2+8*i) == 0 {
					return text[:1+s.IntN(len(text)-2)]
				}
				return text
			})
			tr.questions(t, "-f", dir)
			tr.nothingIsGone(t, "-f", dir)
		})
	}
	for i := range 2 {
		t.Run(fmt.Sprint("without roles ", i), func(t *testing.T) {
			tr.questions(t, "-f", writeObjects(t, objects, func(resource string, text []byte) []byte {
				if resource == "roles" && s.IntN(2+i) == 0 {
					return nil
				}
				return text
			}))
		})
	}
	tr.requireHidden(t)
}

// forbid refuses the lists of some resources. Where namespaces are given, it allows them in each of the others.
func forbid(resources, namespaces []string) fault {
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		folder, resource := path.Split(r.URL.Path)
		inOther := len(namespaces) > 0 && strings.Contains(folder, "/namespaces/") && !slices.Contains(namespaces, path.Base(folder))
		if slices.Contains(resources, resource) && !inOther {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		r.URL.RawQuery = strings.Replace(r.URL.RawQuery, "limit=500", "limit=499", 1) // The proxy then leaves the pages long.
		next.ServeHTTP(w, r)
	}
}

func TestNoFalseAllClearFromAPartOfACluster(t *testing.T) {
	p := testenv.New(t)
	s, objects := drawCluster(2)
	must(t, p.Load(t.Context(), slices.Values(objects)))
	must(t, p.Settle(t.Context()))
	tr := newTrial(t, s, "--kubeconfig", p.Kubeconfig)
	tr.whole = []string{"-f", tr.baseline}
	check := func(t *testing.T, part ...string) {
		t.Helper()
		// A snapshot must keep what its run did not see. It is quicker to ask, too.
		if s.IntN(4) > 0 {
			saved := filepath.Join(t.TempDir(), "part.snapshot")
			invoke(t, append([]string{"snapshot", saved}, part...)...)
			part = []string{"-f", saved}
		}
		tr.questions(t, part...)
		tr.nothingIsGone(t, part...)
	}
	for _, resource := range live.Skippable {
		t.Run("skip "+resource, func(t *testing.T) { check(t, "--kubeconfig", p.Kubeconfig, "--skip", resource) })
	}
	resources := []string{
		"roles", "rolebindings", "clusterroles", "clusterrolebindings", "secrets", "configmaps", "pods", "deployments",
		"serviceaccounts", "ingresses", "persistentvolumes", "nodes", "namespaces",
	}
	for _, resource := range resources {
		refused := []string{resource}
		var namespaces []string
		if s.IntN(2) == 0 {
			refused = append(refused, pick(s.round, resources...))
			namespaces = []string{s.namespace(), s.namespace()}
		}
		t.Run(fmt.Sprint("forbid ", refused, namespaces), func(t *testing.T) {
			check(t, "--kubeconfig", through(t, p, &clientcmdapi.AuthInfo{Token: "any"}, forbid(refused, namespaces)))
		})
	}
	tr.requireHidden(t)
}
