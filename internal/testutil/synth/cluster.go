package synth

import (
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
)

var apps = []string{"shop", "search", "billing", "mail", "edge"}

// Namespace names a cluster's i-th namespace.
func Namespace(i int) string { return fmt.Sprintf("team-%04d", i) }

// Planted counts, by rule, the leaks in a cluster. Beside them it holds look-alikes that are none.
func Planted(namespaces int) map[string]int {
	return map[string]int{"configmap-credential": (namespaces + 11) / 12, "last-applied-secret": 2 * namespaces}
}

// Cluster has, for each namespace, a node, 5 accounts, 4 roles, 6 bindings, 10 Secrets,
// 8 ConfigMaps and 5 Deployments of 6 pods. 15 accounts have cluster-wide rights.
func Cluster(namespaces int) iter.Seq[Object] {
	return func(yield func(Object) bool) {
		random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // The cluster is meant to repeat.
		for i := range namespaces {
			t := team{random: random, index: i, of: namespaces, name: Namespace(i)}
			objects := slices.Concat(
				[]Object{&corev1.Namespace{ObjectMeta: Named("", t.name)}, &corev1.Node{ObjectMeta: Named("", node(i))}},
				t.rights(), t.stores(), t.workloads())
			for _, o := range objects {
				if !yield(o) {
					return
				}
			}
		}
	}
}

func node(i int) string { return fmt.Sprintf("node-%04d", i) }

type team struct {
	random    *rand.Rand
	index, of int
	name      string
}

func (t team) text(n int) string {
	const alphabet = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	out := make([]byte, n)
	for i := range out {
		out[i] = alphabet[t.random.IntN(len(alphabet))]
	}
	return string(out)
}

func (t team) rights() []Object {
	support := []rbacv1.PolicyRule{
		Rule("create", "", "pods/exec"), Rule("list", "", "secrets"), Rule("impersonate", "", "serviceaccounts"),
		Rule("create", "", "serviceaccounts/token"), Rule("get list", "", "pods/log"),
	}
	deployers := []rbacv1.Subject{Account(t.name, "edge")}
	if t.index%6 == 0 {
		deployers = append(deployers, Account(Namespace(t.random.IntN(t.of)), "edge"))
	}
	objects := slices.Concat(
		Grant(t.name, "deploy", Rule("create patch", "apps", "deployments"), deployers...),
		Grant(t.name, "own-secret", Rule("get", "", "secrets", "shop-env"), Account(t.name, "shop")),
		Grant(t.name, "leases", Rule("get update", "coordination.k8s.io", "leases"), Account(t.name, "mail")),
		Grant(t.name, "support", support[t.index%len(support)], User(fmt.Sprint("support-", t.random.IntN(t.of)))),
		[]Object{
			Bind(t.name, "owners", "ClusterRole", "edit", Group(fmt.Sprint("owners-", t.index/3))),
			Bind(t.name, "viewers", "ClusterRole", "view", User(fmt.Sprint("viewer-", t.index))),
		})
	if operators := []rbacv1.PolicyRule{Rule("list watch", "", "secrets"), Rule("create", "", "pods")}; t.index < 15 {
		objects = append(objects, Grant("", "operator-"+t.name, operators[t.index%2], Account(t.name, "search"))...)
	}
	for _, app := range apps {
		objects = append(objects, &corev1.ServiceAccount{ObjectMeta: Named(t.name, app)})
	}
	return objects
}

func (t team) stores() []Object {
	var objects []Object
	for i, app := range apps {
		for _, use := range []string{"-env", "-files"} {
			value := t.text(24)
			secret := &corev1.Secret{ObjectMeta: Named(t.name, app+use), Type: corev1.SecretTypeOpaque, Data: map[string][]byte{"password": []byte(value)}}
			if i == 0 {
				secret.Annotations = map[string]string{corev1.LastAppliedConfigAnnotation: fmt.Sprintf(
					`{"apiVersion":"v1","kind":"Secret","metadata":{"name":%q},"stringData":{"password":%q}}`, secret.Name, value)}
			}
			objects = append(objects, secret)
		}
	}
	for i, name := range append([]string{"flags", "logging", "routes"}, apps...) {
		var config strings.Builder
		for section := range 14 {
			fmt.Fprintf(&config, "backend%d:\n  url: http://%s-%d.%s.svc:8080/v1\n  timeout: %ds\n  retries: %d\n  pool: {min: 2, max: %d}\n  tracing: true\n  revision: r%d\n  description: serves the %s pages\n",
				section, name, section, t.name, t.random.IntN(60), t.random.IntN(9), t.random.IntN(99), t.random.Uint32(), name)
		}
		switch {
		case i == 0 && t.index%12 == 0:
			config.WriteString("database:\n  password: " + t.text(20) + "\n")
		case i == 1 && t.index%2 == 0:
			config.WriteString("database:\n  password: ${DB_PASSWORD}\n  passwordFile: /run/secrets/db\n  tokenTTL: 3600\n")
		}
		objects = append(objects, &corev1.ConfigMap{ObjectMeta: Named(t.name, name), Data: map[string]string{"app.yaml": config.String(), "LOG_LEVEL": "info"}})
	}
	return objects
}
