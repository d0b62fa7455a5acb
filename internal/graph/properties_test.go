package graph_test

import (
	"flag"
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"pgregory.net/rapid"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/collect/decode"
	"secret-audit/internal/collect/extract"
	"secret-audit/internal/graph"
	"secret-audit/internal/source"
	"secret-audit/internal/testutil/synth"
)

// Runs repeat, unless -rapid.seed asks for others.
func init() { _ = flag.Set("rapid.seed", "1") }

var (
	namespaces = []string{"x", "y", "z"}
	names      = []string{"a", "b"}
	// plainRights open only the routes that the slow search knows.
	plainRights = [][3]string{
		{"get", "", "secrets"}, {"list", "", "secrets"}, {"patch", "", "secrets"}, {"update", "", "secrets"}, {"get", "", "pods"},
		{"create", "", "pods"}, {"create", "apps", "deployments"}, {"create", "", "pods/exec"},
		{"create", "", "serviceaccounts/token"}, {"impersonate", "", "serviceaccounts"},
	}
	allRights = slices.Concat(plainRights, [][3]string{
		{"*", "*", "*"}, {"get", "*", "*"}, {"create", "", "secrets"}, {"patch", "", "pods"}, {"patch", "apps", "deployments"},
		{"patch", "", "pods/ephemeralcontainers"}, {"create", "", "pods/attach"}, {"get", "", "nodes/proxy"}, {"patch", "", "namespaces"},
		{"impersonate", "", "users"}, {"impersonate", "", "groups"}, {"bind", rbacv1.GroupName, "*"}, {"create", rbacv1.GroupName, "*"},
		{"escalate", rbacv1.GroupName, "*"}, {"patch", rbacv1.GroupName, "*"}, {"*", "certificates.k8s.io", "*"},
	})
)

func each[T any](of func(namespace, name string) T) (all []T) {
	for _, namespace := range namespaces {
		for _, name := range names {
			all = append(all, of(namespace, name))
		}
	}
	return all
}

var (
	secrets = each(func(namespace, name string) ident.Scope { return ident.Scope{Namespace: namespace, Name: name} })
	actors  = append(each(ident.Account), ident.User("ann"), ident.User("stranger"))
	bound   = append(each(synth.Account), synth.User("ann"), synth.Group("system:serviceaccounts:x"), synth.Group("system:authenticated"))
)

// grant is one right of one subject. An empty namespace or name is any.
type grant struct {
	namespace, name string
	right           [3]string
	subject         rbacv1.Subject
}

type pod struct {
	namespace, name, account, secret string
	token                            bool
}

type world struct {
	grants []grant
	pods   []pod
}

func drawGrant(rights [][3]string) *rapid.Generator[grant] {
	return rapid.Custom(func(t *rapid.T) grant {
		return grant{
			rapid.SampledFrom(append(namespaces, "")).Draw(t, "namespace"), rapid.SampledFrom([]string{"", "", "a", "b"}).Draw(t, "name"),
			rapid.SampledFrom(rights).Draw(t, "right"), rapid.SampledFrom(bound).Draw(t, "subject"),
		}
	})
}

func drawWorld(t *rapid.T, rights [][3]string) world {
	name := rapid.SampledFrom(names)
	return world{rapid.SliceOfN(drawGrant(rights), 3, 14).Draw(t, "grants"), each(func(namespace, id string) pod {
		return pod{namespace, id, name.Draw(t, "account"), name.Draw(t, "secret"), rapid.Bool().Draw(t, "token")}
	})}
}

func (w world) objects() (all []synth.Object) {
	for i, g := range w.grants {
		only := slices.DeleteFunc([]string{g.name}, func(name string) bool { return name == "" })
		all = append(all, synth.Grant(g.namespace, fmt.Sprint("g", i), synth.Rule(g.right[0], g.right[1], g.right[2], only...), g.subject)...)
	}
	for _, p := range w.pods {
		id := synth.Named(p.namespace, p.name)
		all = append(all, &corev1.ServiceAccount{ObjectMeta: id}, &corev1.Secret{ObjectMeta: id}, &corev1.Pod{ObjectMeta: id, Spec: corev1.PodSpec{
			ServiceAccountName: p.account, AutomountServiceAccountToken: &p.token, NodeName: "node-" + p.name,
			Containers: []corev1.Container{{Name: "main", EnvFrom: []corev1.EnvFromSource{{
				SecretRef: &corev1.SecretEnvSource{LocalObjectReference: corev1.LocalObjectReference{Name: p.secret}},
			}}}},
		}})
	}
	return all
}

func build(t rapid.TB, objects []synth.Object) *graph.Graph {
	return buildWith(t, objects, graph.Options{})
}

func buildWith(t rapid.TB, objects []synth.Object, options graph.Options) *graph.Graph {
	builder := extract.NewBuilder()
	for _, o := range objects {
		text, _, err := synth.Encode(o)
		if err != nil {
			t.Fatal(err)
		}
		version, kind := o.GetObjectKind().GroupVersionKind().ToAPIVersionAndKind()
		decoded, err := decode.Decode(source.Object{APIVersion: version, Kind: kind, JSON: text}, "default")
		if err != nil {
			t.Fatal(err)
		}
		builder.Add(decoded)
	}
	return graph.Build(builder.Finish(), options)
}

func TestAddingABindingNeverRemovesReach(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := drawWorld(t, allRights)
		before := build(t, w.objects())
		w.grants = append(w.grants, drawGrant(allRights).Draw(t, "added"))
		after := build(t, w.objects())
		for _, s := range actors {
			for _, level := range api.Levels {
				for _, secret := range secrets {
					if before.Reach(s, level).Has(secret) && !after.Reach(s, level).Has(secret) {
						t.Fatalf("%s lost %s access to %s", s, level, secret)
					}
				}
			}
		}
	})
}

func TestOrderChangesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		objects, q := drawWorld(t, allRights).objects(), graph.EntryFilter{Secrets: ident.Everything, Conditional: true}
		if diff := cmp.Diff(build(t, objects).WhoCan(q), build(t, rapid.Permutation(objects).Draw(t, "order")).WhoCan(q)); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestWhoCanAccessAndExplainAgree(t *testing.T) {
	strongest := func(entries []api.Access, counts func(api.Access) bool) int {
		rank := len(api.Levels)
		for _, entry := range entries {
			if counts(entry) {
				rank = min(rank, entry.Level.Rank())
			}
		}
		return rank
	}
	rapid.Check(t, func(t *rapid.T) {
		g := build(t, drawWorld(t, allRights).objects())
		for _, secret := range secrets {
			readers := g.WhoCan(graph.EntryFilter{Secrets: secret, Conditional: true})
			for _, s := range actors {
				covers := func(a api.Access) bool { return a.Secrets.Covers(secret) }
				whoCan := strongest(readers, func(a api.Access) bool { return a.Subject == s || slices.Contains(s.ImpliedGroups(), a.Subject) })
				access := strongest(g.Entries(s, graph.EntryFilter{Secrets: ident.Everything, Conditional: true}), covers)
				if explain := strongest(g.Explain(s, secret, api.Conditional).Access, covers); whoCan != access || explain != access {
					t.Fatalf("%s and %s: the ranks are who-can %d, access %d, explain %d", s, secret, whoCan, access, explain)
				}
			}
		}
	})
}

// For one Secret, who-can searches backward and tells apart only that namespace's Secrets.
func TestTheReadersOfOneSecretAreThoseOfTheWholeGraph(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		objects, asked := drawWorld(t, allRights).objects(), rapid.SampledFrom(secrets).Draw(t, "asked")
		whole := build(t, objects)
		var want []api.Access
		for _, s := range whole.Subjects() {
			want = append(want, whole.EntriesWithoutGroups(s, graph.EntryFilter{Secrets: asked, Conditional: true})...)
		}
		graph.SortAccess(want)
		narrowed := graph.Build(whole.Inventory(), graph.Options{AskedSecrets: asked, OnlyAsked: true})
		if diff := cmp.Diff(want, narrowed.WhoCan(graph.EntryFilter{Secrets: asked, Conditional: true})); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestReachEqualsASlowSearch(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := drawWorld(t, plainRights)
		g := build(t, w.objects())
		for _, s := range actors {
			reached := w.search(s)
			for _, secret := range secrets {
				if got := g.Reach(s, api.Indirect).Has(secret); got != reached[secret] {
					t.Fatalf("%s reaches %s: %t, and %t in the slow search", s, secret, got, reached[secret])
				}
				if got := g.Reach(s, api.Direct).Has(secret); got != w.reads(s, secret) {
					t.Fatalf("%s reads %s: %t, unlike in the slow search", s, secret, got)
				}
			}
		}
	})
}

func (w world) can(s ident.Subject, verb, resource, namespace, name string) bool {
	return slices.ContainsFunc(w.grants, func(g grant) bool {
		holds := g.subject.Name == "system:authenticated" || g.subject.Name == "system:serviceaccounts:"+s.Namespace ||
			g.subject.Name == s.Name && g.subject.Namespace == s.Namespace
		return holds && g.right[0] == verb && g.right[2] == resource && (g.namespace == "" || g.namespace == namespace) && (g.name == "" || g.name == name)
	})
}

func (w world) reads(s ident.Subject, secret ident.Scope) bool {
	return slices.ContainsFunc([]string{"get", "list", "patch"}, func(verb string) bool { return w.can(s, verb, "secrets", secret.Namespace, secret.Name) })
}

func (w world) search(start ident.Subject) map[ident.Scope]bool {
	reached, held := map[ident.Scope]bool{}, []ident.Subject{start}
	become := func(when bool, s ident.Subject) {
		if when && !slices.Contains(held, s) {
			held = append(held, s)
		}
	}
	for i := 0; i < len(held); i++ {
		s := held[i]
		for _, ns := range append(namespaces, "kube-system") {
			runs := w.can(s, "create", "pods", ns, "") || w.can(s, "create", "deployments", ns, "")
			for _, name := range append(names, "default") {
				secret := ident.Scope{Namespace: ns, Name: name}
				reached[secret] = reached[secret] || runs || w.reads(s, secret)
				become(runs || w.can(s, "create", "serviceaccounts/token", ns, name) || w.can(s, "impersonate", "serviceaccounts", ns, name), ident.Account(ns, name))
			}
		}
		for _, p := range w.pods {
			if w.can(s, "create", "pods/exec", p.namespace, p.name) {
				reached[ident.Scope{Namespace: p.namespace, Name: p.secret}] = true
				become(p.token, ident.Account(p.namespace, p.account))
			}
		}
	}
	// Among kube-system's accounts are controllers that list every Secret.
	if slices.Contains(held, ident.Account("kube-system", "default")) {
		for _, secret := range secrets {
			reached[secret] = true
		}
	}
	return reached
}
