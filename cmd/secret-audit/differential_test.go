package main

import (
	"bufio"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/testutil/synth"
	"secret-audit/internal/testutil/testenv"
)

// round is a part of the cluster with names of its own.
type round struct {
	*rand.Rand
	id string
}

func pick[T any](r round, from ...T) T { return from[r.IntN(len(from))] }

func (r round) namespaces() []string { return []string{r.id + "-a", r.id + "-b"} }

func (r round) users() []string {
	return []string{r.id + "-ann", r.id + "-Ann", "system:serviceaccount:" + r.id + "-a:app", "system:serviceaccount:" + r.id + "-b:app"}
}

func (r round) rules() []rbacv1.PolicyRule {
	rules := make([]rbacv1.PolicyRule, 1+r.IntN(2))
	for i := range rules {
		verbs := []string{"get", "list", "watch", "patch", "delete", "deletecollection", "update", "create", "GET"}
		rules[i] = synth.Rule(pick(r, verbs...)+" "+pick(r, "update", "create", "update", "create", "*"), pick(r, "", "", "", "*", "apps"),
			pick(r, "secrets", "secrets", "secrets", "*", "*/*", "secrets/*", "Secrets", "configmaps"),
			pick(r, nil, nil, []string{"one"}, []string{"two", "other"}, []string{"*"}, []string{""})...)
	}
	return rules
}

// objects gives the round's objects, and its aggregated role apart, which must be created after them.
func (r round) objects(value string) (objects []synth.Object, aggregate *rbacv1.ClusterRole) {
	label := map[string]string{"into": r.id}
	aggregate = &rbacv1.ClusterRole{
		ObjectMeta: synth.Named("", r.id+"-all"), Rules: r.rules(),
		AggregationRule: &rbacv1.AggregationRule{ClusterRoleSelectors: []metav1.LabelSelector{{MatchLabels: label}}},
	}
	objects = append(objects, &rbacv1.ClusterRole{ObjectMeta: synth.Named("", r.id), Rules: r.rules()},
		&rbacv1.ClusterRole{ObjectMeta: metav1.ObjectMeta{Name: r.id + "-part", Labels: label}, Rules: append(r.rules(), synth.Rule("get", "", "services"))})
	for _, ns := range r.namespaces() {
		objects = append(objects, &corev1.Namespace{ObjectMeta: synth.Named("", ns)}, &rbacv1.Role{ObjectMeta: synth.Named(ns, r.id), Rules: r.rules()})
		for _, name := range []string{"one", "two"} {
			objects = append(objects, &corev1.Secret{ObjectMeta: synth.Named(ns, name), Data: map[string][]byte{"key": []byte(value + ns + name)}})
		}
	}
	for i := range 6 {
		ns, kind, role := pick(r, append(r.namespaces(), "")...), "ClusterRole", pick(r, r.id, r.id, r.id+"-all", r.id+"-all", "view", "edit", "absent")
		subjects := []rbacv1.Subject{
			synth.User(pick(r, r.users()...)), synth.Account(pick(r, r.namespaces()...), "app"),
			synth.Group(r.id + "-dev"), synth.Group("system:serviceaccounts:" + pick(r, r.namespaces()...)), synth.Group(r.id + "-ann"),
		}
		if ns != "" {
			subjects = append(subjects, synth.Account("", "app"), synth.Group(pick(r, "system:serviceaccounts", "system:authenticated")))
			if r.IntN(2) == 0 {
				kind = "Role"
				role = r.id
			}
		}
		objects = append(objects, synth.Bind(ns, fmt.Sprint(r.id, "-", i), kind, role, pick(r, subjects...)))
	}
	return objects, aggregate
}

// reveals tries every request whose reply could hold a Secret.
func reveals(t *testing.T, config *rest.Config, secret ident.Scope, value string) bool {
	t.Helper()
	client, err := rest.HTTPClientFor(config)
	must(t, err)
	all, named := "/api/v1/namespaces/"+secret.Namespace+"/secrets", "fieldSelector=metadata.name="+secret.Name
	one, watch := all+"/"+secret.Name, all+"?watch=1&resourceVersion=0&timeoutSeconds=5&"
	for _, r := range [][3]string{
		{"GET", one}, {"GET", all}, {"GET", all + "?" + named}, {"GET", watch}, {"GET", watch + named},
		{"PATCH", one + "?dryRun=All", "{}"}, {"DELETE", one + "?dryRun=All&orphanDependents=true"},
		{"DELETE", all + "?dryRun=All"}, {"DELETE", all + "?dryRun=All&" + named},
		{"PUT", one + "?dryRun=All", `{"metadata":{"name":"` + secret.Name + `"}}`},
	} {
		request, err := http.NewRequestWithContext(t.Context(), r[0], config.Host+r[1], strings.NewReader(r[2]))
		must(t, err)
		if r[0] == "PATCH" {
			request.Header.Set("Content-Type", "application/merge-patch+json")
		}
		reply, err := client.Do(request)
		must(t, err)
		found := false
		for lines := bufio.NewScanner(reply.Body); !found && lines.Scan(); {
			found = strings.Contains(lines.Text(), encode(value+secret.Namespace+secret.Name))
		}
		must(t, reply.Body.Close())
		if found {
			return true
		}
	}
	return false
}

// TestDirectAccessEqualsRealRequests makes random RBAC, and asks the server for the values themselves.
func TestDirectAccessEqualsRealRequests(t *testing.T) {
	p, value := testenv.New(t), plant()
	testenv.RequireProgram(t, testenv.Program("kube-controller-manager"))
	must(t, p.StartControllers(t.Context()))
	var rounds []round
	var objects, aggregates []synth.Object
	for i := range uint64(30) {
		r := round{rand.New(rand.NewPCG(1, i)), fmt.Sprint("r", i)} //nolint:gosec // It is meant to repeat.
		own, aggregate := r.objects(value)
		rounds = append(rounds, r)
		objects = append(objects, own...)
		aggregates = append(aggregates, aggregate)
	}
	files := saveAll(t, objects, aggregates)
	must(t, p.Load(t.Context(), slices.Values(objects)))
	must(t, p.Load(t.Context(), slices.Values(aggregates)))
	for _, aggregate := range aggregates {
		must(t, testenv.Await(t.Context(), func() error {
			role, err := p.Client.RbacV1().ClusterRoles().Get(t.Context(), aggregate.GetName(), metav1.GetOptions{})
			if err == nil && !slices.ContainsFunc(role.Rules, func(r rbacv1.PolicyRule) bool { return r.Resources[0] == "services" }) {
				return errors.New("the role is not aggregated yet")
			}
			return err
		}))
	}
	must(t, p.Settle(t.Context()))

	seen := map[bool]int{}
	for _, r := range rounds {
		for i, user := range r.users() {
			config, args := rest.CopyConfig(p.Config), []string{"access", "user:" + user, "--exact"}
			config.Impersonate.UserName = user
			if i == 0 {
				config.Impersonate.Groups = []string{r.id + "-dev"}
				args = append(args, "--group", r.id+"-dev")
			}
			answers := map[string]answer{"live": ask(t, append(args, "--kubeconfig", p.Kubeconfig)...), "from files": ask(t, append(args, "-f", files)...)}
			for j := range 4 {
				secret := ident.Scope{Namespace: r.namespaces()[j/2], Name: []string{"one", "two"}[j%2]}
				want := reveals(t, config, secret, value)
				seen[want]++
				for input, doc := range answers {
					if got := slices.ContainsFunc(doc.Access, func(a api.Access) bool { return a.Level == api.Direct && a.Secrets.Covers(secret) }); got != want {
						t.Errorf("%s: %s reads %s: %t, but the server says %t", input, user, secret, got, want)
					}
				}
			}
		}
	}
	t.Logf("%d pairs allowed, %d denied", seen[true], seen[false])
	if min(seen[true], seen[false]) < 50 {
		t.Error("the random cases are too one-sided")
	}
}
