package main

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/testutil/synth"
	"secret-audit/internal/testutil/testenv"
)

// Above 50 namespaces, who-can lists the workloads of only some.
const sprawlSize = 56

// sprawl draws a cluster whose grants cross namespaces, and are few enough that most subjects reach little.
type sprawl struct {
	round
	// size is the number of namespaces, and of nodes.
	size int
}

func (s sprawl) namespace() string { return synth.Namespace(s.IntN(s.size)) }
func (s sprawl) account() string   { return pick(s.round, "a", "b") }
func (s sprawl) secret() string    { return pick(s.round, "one", "two", "token") }
func (s sprawl) node() string      { return fmt.Sprint("node-", s.IntN(s.size)) }

func (s sprawl) objects() []synth.Object {
	var objects []synth.Object
	for i := range s.size {
		ns := synth.Namespace(i)
		objects = append(objects,
			&corev1.Namespace{ObjectMeta: synth.Named("", ns)},
			&corev1.Node{ObjectMeta: synth.Named("", fmt.Sprint("node-", i))},
			&corev1.ServiceAccount{ObjectMeta: synth.Named(ns, "a")},
			&corev1.ServiceAccount{ObjectMeta: synth.Named(ns, "b")})
	}
	for i := range s.size {
		ns := synth.Namespace(i)
		objects = slices.Concat(objects, s.secrets(ns), s.workloads(ns), s.grants(ns))
	}
	return objects
}

func (s sprawl) secrets(ns string) []synth.Object {
	objects := []synth.Object{&corev1.Secret{ObjectMeta: synth.Named(ns, "one")}, &corev1.Secret{ObjectMeta: synth.Named(ns, "two")}}
	if s.IntN(3) == 0 {
		token := &corev1.Secret{ObjectMeta: synth.Named(ns, "token"), Type: corev1.SecretTypeServiceAccountToken}
		token.Annotations = map[string]string{corev1.ServiceAccountNameKey: s.account()}
		objects = append(objects, token)
	}
	return objects
}

func (s sprawl) workloads(ns string) []synth.Object {
	labels := map[string]string{"app": "web"}
	from := corev1.EnvFromSource{SecretRef: &corev1.SecretEnvSource{LocalObjectReference: corev1.LocalObjectReference{Name: s.secret()}}}
	spec := corev1.PodSpec{
		ServiceAccountName: s.account(),
		NodeName:           s.node(),
		Containers:         []corev1.Container{{Name: "web", Image: "web", EnvFrom: []corev1.EnvFromSource{from}}},
	}
	deployment := &appsv1.Deployment{ObjectMeta: synth.Named(ns, "web"), Spec: appsv1.DeploymentSpec{
		Selector: &metav1.LabelSelector{MatchLabels: labels},
		Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: labels}, Spec: spec},
	}}
	claim := corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: "share"}}
	spec.Volumes = []corev1.Volume{{Name: "share", VolumeSource: claim}}
	objects := []synth.Object{deployment, &corev1.Pod{ObjectMeta: synth.Named(ns, "web"), Spec: spec}}
	if s.IntN(4) == 0 {
		objects = append(objects, s.volume(ns))
	}
	return objects
}

// volume is claimed in one namespace, and needs a Secret of another.
func (s sprawl) volume(ns string) synth.Object {
	driver := &corev1.CSIPersistentVolumeSource{
		Driver:             "shares.example.com",
		VolumeHandle:       ns,
		NodeStageSecretRef: &corev1.SecretReference{Namespace: s.namespace(), Name: s.secret()},
	}
	return &corev1.PersistentVolume{ObjectMeta: synth.Named("", ns), Spec: corev1.PersistentVolumeSpec{
		Capacity:               corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("1Gi")},
		AccessModes:            []corev1.PersistentVolumeAccessMode{corev1.ReadWriteMany},
		ClaimRef:               &corev1.ObjectReference{Namespace: ns, Name: "share"},
		PersistentVolumeSource: corev1.PersistentVolumeSource{CSI: driver},
	}}
}

func (s sprawl) grants(ns string) []synth.Object {
	var objects []synth.Object
	for i := range 3 {
		rules := pick(s.round,
			[]rbacv1.PolicyRule{synth.Rule("get", "", "secrets", s.secret())},
			[]rbacv1.PolicyRule{synth.Rule("list", "", "secrets")},
			[]rbacv1.PolicyRule{synth.Rule("patch", "", "secrets", s.secret())},
			[]rbacv1.PolicyRule{synth.Rule("create", "", "secrets"), synth.Rule("get", "", "secrets", s.secret())},
			[]rbacv1.PolicyRule{synth.Rule("create", "", "pods/exec")},
			[]rbacv1.PolicyRule{synth.Rule("patch", "", "pods/ephemeralcontainers")},
			[]rbacv1.PolicyRule{synth.Rule("patch", "apps", "deployments")},
			[]rbacv1.PolicyRule{synth.Rule("create", "", "serviceaccounts/token", s.account())})
		name := fmt.Sprint("grant-", i)
		account := synth.Account(s.namespace(), s.account())
		subject := pick(s.round, account, account, synth.User(ns+"-"+name))
		objects = append(objects, &rbacv1.Role{ObjectMeta: synth.Named(ns, name), Rules: rules}, synth.Bind(ns, name, "Role", name, subject))
	}
	return objects
}

// reading has what an answer says of the cluster, without its notes on how that was read.
type reading struct {
	Complete  bool
	Findings  []api.Finding
	Access    []api.Access
	Consumers []api.Consumer
}

func readingOf(doc answer) reading {
	// Advice repeats the flags that chose the input.
	for i := range doc.Findings {
		doc.Findings[i].Fix = ""
	}
	return reading{doc.Complete, doc.Findings, doc.Access, doc.Consumers}
}

// TestNarrowedAnswersEqualTheFullOne asks each question of the server, which is then read in part, and of a snapshot of all of it.
func TestNarrowedAnswersEqualTheFullOne(t *testing.T) {
	p := testenv.New(t)
	s := sprawl{round{Rand: rand.New(rand.NewPCG(1, 1))}, sprawlSize} //nolint:gosec // It is meant to repeat.
	must(t, p.Load(t.Context(), slices.Values(s.objects())))
	must(t, p.Settle(t.Context()))
	whole := filepath.Join(t.TempDir(), "whole.snapshot")
	succeed(t, "snapshot", whole, "--kubeconfig", p.Kubeconfig)
	same := func(args ...string) reading {
		t.Helper()
		args = append(args, "--exact") // A random name may be absent.
		want := readingOf(ask(t, slices.Concat(args, []string{"-f", whole})...))
		got := readingOf(ask(t, slices.Concat(args, []string{"--kubeconfig", p.Kubeconfig})...))
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%v differs from the full answer:\n%s", args, diff)
		}
		return want
	}

	// elsewhere counts, by route, the steps that turn on an object outside the namespace asked about.
	elsewhere := map[api.Route]int{}
	for i := range sprawlSize / 2 {
		ns := synth.Namespace(i)
		secret := ns + "/" + s.secret()
		entries := slices.DeleteFunc(same("who-can", secret).Access, func(a api.Access) bool { return a.Builtin })
		for _, entry := range entries {
			for _, step := range entry.Path {
				if step.Becomes.Kind == ident.KindAccount && step.Becomes.Namespace != ns {
					elsewhere[step.Route]++
				}
			}
		}
		if i%4 != 0 || len(entries) == 0 {
			continue
		}
		subject := entries[len(entries)-1].Subject.String()
		same("who-can", "-n", ns)
		same("who-can", secret, "--conditional")
		same("explain", subject, secret)
		same("access", subject, "-n", ns)
		same("scan", "-n", ns)
	}
	t.Log(elsewhere)
	for _, route := range []api.Route{api.PodExec, api.WorkloadEdit, api.TokenSecret} {
		if elsewhere[route] == 0 {
			t.Errorf("no chain takes the route %s in another namespace", route)
		}
	}

	t.Run("without Secrets", func(t *testing.T) {
		full := ask(t, "who-can", "-A", "-f", whole).Access
		checkNothingInvented(t, full, ask(t, "who-can", "-A", "--skip", "secrets", "--kubeconfig", p.Kubeconfig).Access)
	})
}

// checkNothingInvented allows an answer to lack only what rests on a Secret that was not listed: a token, or a name that is free.
func checkNothingInvented(t *testing.T, full, partial []api.Access) {
	t.Helper()
	holds := func(entries []api.Access, entry api.Access) bool {
		return slices.ContainsFunc(entries, func(a api.Access) bool {
			return a.Subject == entry.Subject && a.Secrets.Covers(entry.Secrets) && a.Level.Rank() <= entry.Level.Rank()
		})
	}
	for _, entry := range partial {
		if !holds(full, entry) {
			t.Errorf("invented: %s %s", entry.Subject, api.Sentence(entry.Path))
		}
	}
	for _, entry := range full {
		byToken := slices.ContainsFunc(entry.Path, func(step api.Step) bool { return step.Route == api.TokenSecret })
		if !byToken && !holds(partial, entry) {
			t.Errorf("missing: %s %s", entry.Subject, api.Sentence(entry.Path))
		}
	}
}
