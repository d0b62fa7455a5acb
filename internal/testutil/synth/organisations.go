package synth

import (
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Organisations lists clusters in which most subjects reach most Secrets, each for a reason that real clusters have.
var Organisations = []Shape{
	{"nodes with six DaemonSets", 2000, manyNodes},
	{"tenants that share a CI ServiceAccount", 1000, sharedCI},
	{"tenants, a tenth with an operator", 1000, operatedTenants},
}

// daemon is a workload with its ServiceAccount, its Secret, and a pod on each of some nodes.
func daemon(namespace, name string, privileged bool, nodes ...int) []Object {
	container := corev1.Container{
		Name:            name,
		Image:           "example.com/" + name,
		EnvFrom:         []corev1.EnvFromSource{{SecretRef: &corev1.SecretEnvSource{LocalObjectReference: corev1.LocalObjectReference{Name: name}}}},
		SecurityContext: &corev1.SecurityContext{Privileged: &privileged},
	}
	spec := corev1.PodSpec{ServiceAccountName: name, Containers: []corev1.Container{container}}
	objects := []Object{
		&corev1.ServiceAccount{ObjectMeta: Named(namespace, name)},
		&corev1.Secret{ObjectMeta: Named(namespace, name)},
		&appsv1.DaemonSet{ObjectMeta: Named(namespace, name), Spec: appsv1.DaemonSetSpec{Template: corev1.PodTemplateSpec{Spec: spec}}},
	}
	for _, n := range nodes {
		pod := &corev1.Pod{ObjectMeta: Named(namespace, fmt.Sprint(name, "-", n)), Spec: spec}
		pod.Spec.NodeName = node(n)
		pod.OwnerReferences = []metav1.OwnerReference{{APIVersion: "apps/v1", Kind: "DaemonSet", Name: name, Controller: new(true)}}
		objects = append(objects, pod)
	}
	return objects
}

// tenants gives each two groups and three workloads, spread over some nodes.
func tenants(n, nodes int) []Object {
	var objects []Object
	for i := range nodes {
		objects = append(objects, &corev1.Node{ObjectMeta: Named("", node(i))})
	}
	for i := range n {
		ns := Namespace(i)
		objects = append(objects,
			&corev1.Namespace{ObjectMeta: Named("", ns)},
			Bind(ns, "admins", "ClusterRole", "admin", Group(ns+"-admins")),
			Bind(ns, "devs", "ClusterRole", "edit", Group(ns+"-devs")))
		for j, app := range []string{"web", "api", "db"} {
			first := 7*i + 31*j
			objects = append(objects, daemon(ns, app, false, first%nodes, (first+11)%nodes, (first+23)%nodes)...)
		}
	}
	return objects
}

// manyNodes has monitoring that may use every kubelet, and privileged agents on every node.
func manyNodes(n int) []Object {
	objects, everywhere := tenants(n/2, n), make([]int, n)
	for i := range everywhere {
		everywhere[i] = i
	}
	for i, agent := range []string{"network", "storage", "security", "logs", "metrics", "traces"} {
		objects = append(objects, daemon("kube-system", agent, i < 3, everywhere...)...)
	}
	scrapers := []rbacv1.Subject{Account("kube-system", "metrics"), Account("kube-system", "traces")}
	for i := 0; i < n/2; i += 50 {
		scrapers = append(scrapers, Account(Namespace(i), "web"))
	}
	return append(objects, Grant("", "scrape", Rule("get", "", "nodes/proxy"), scrapers...)...)
}

// sharedCI lets every tenant into the namespace of the ServiceAccount that deploys them all.
func sharedCI(n int) []Object {
	objects := slices.Concat(tenants(n, n/5), daemon("tools", "ci", false, 0))
	for i := range n {
		ns := Namespace(i)
		objects = append(objects,
			Bind(ns, "ci", "ClusterRole", "edit", Account("tools", "ci")),
			Bind("tools", ns, "ClusterRole", "edit", Group(ns+"-devs")))
	}
	return objects
}

func operatedTenants(n int) []Object {
	objects := tenants(n, n/5)
	for i := 0; i < n; i += 10 {
		ns := Namespace(i)
		rule := Rule("get list watch create", "", "secrets")
		rule.Resources = append(rule.Resources, "pods")
		objects = append(objects, slices.Concat(daemon(ns, "operator", false, i/5), Grant("", ns, rule, Account(ns, "operator")))...)
	}
	return objects
}
