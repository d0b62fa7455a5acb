// Package synth makes clusters for benchmarks and tests. Every credential in them is random, and none is real.
package synth

import (
	"bufio"
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes/scheme"
)

// Object is a typed Kubernetes object.
type Object interface {
	metav1.Object
	runtime.Object
}

// Encode gives an object's JSON, with its apiVersion and kind, and the name of its resource.
func Encode(o Object) (text []byte, resource string, err error) {
	kinds, _, err := scheme.Scheme.ObjectKinds(o)
	if err != nil {
		return nil, "", err
	}
	o.GetObjectKind().SetGroupVersionKind(kinds[0])
	plural, _ := meta.UnsafeGuessKindToResource(kinds[0])
	text, err = json.Marshal(o, json.Deterministic(true))
	return text, plural.Resource, err
}

// Write saves objects in a folder, as one List for each kind.
func Write(dir string, objects iter.Seq[Object]) error {
	lists := map[string]*bufio.Writer{}
	err := os.MkdirAll(dir, 0o750)
	for o := range objects {
		text, resource, failure := Encode(o)
		if err = errors.Join(err, failure); err != nil {
			return err
		}
		before := ","
		if lists[resource] == nil {
			file, err := os.Create(filepath.Join(dir, resource+".json"))
			if err != nil {
				return err
			}
			defer file.Close()
			lists[resource] = bufio.NewWriter(file)
			before = `{"apiVersion":"v1","kind":"List","items":[`
		}
		_, err = fmt.Fprintf(lists[resource], "%s\n%s", before, text)
	}
	for _, list := range lists {
		_, failure := list.WriteString("\n]}\n")
		err = errors.Join(err, failure, list.Flush())
	}
	return err
}

// Dumped gives objects the marks that an API server puts on them, so that files of them are a dump and not sources.
func Dumped(objects iter.Seq[Object]) iter.Seq[Object] {
	return func(yield func(Object) bool) {
		n := 0
		for o := range objects {
			n++
			o.SetUID(types.UID(fmt.Sprintf("00000000-0000-4000-8000-%012d", n)))
			o.SetResourceVersion(fmt.Sprint(n))
			o.SetCreationTimestamp(metav1.Date(2025, time.January, 1, 0, 0, 0, 0, time.UTC))
			if !yield(o) {
				return
			}
		}
	}
}

// Named is the metadata of an object.
func Named(namespace, name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: namespace, Name: name}
}

// Rule allows some verbs, separated by spaces, on a resource of a group.
func Rule(verbs, group, resource string, names ...string) rbacv1.PolicyRule {
	return rbacv1.PolicyRule{Verbs: strings.Fields(verbs), APIGroups: []string{group}, Resources: []string{resource}, ResourceNames: names}
}

// Account is a ServiceAccount as a subject.
func Account(namespace, name string) rbacv1.Subject {
	return rbacv1.Subject{Kind: rbacv1.ServiceAccountKind, Namespace: namespace, Name: name}
}

// User is a user as a subject.
func User(name string) rbacv1.Subject {
	return rbacv1.Subject{APIGroup: rbacv1.GroupName, Kind: rbacv1.UserKind, Name: name}
}

// Group is a group as a subject.
func Group(name string) rbacv1.Subject {
	return rbacv1.Subject{APIGroup: rbacv1.GroupName, Kind: rbacv1.GroupKind, Name: name}
}

// Bind binds a role in a namespace or, with none, in the cluster.
func Bind(namespace, name, kind, role string, subjects ...rbacv1.Subject) Object {
	ref := rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: kind, Name: role}
	if namespace == "" {
		return &rbacv1.ClusterRoleBinding{ObjectMeta: Named("", name), RoleRef: ref, Subjects: subjects}
	}
	return &rbacv1.RoleBinding{ObjectMeta: Named(namespace, name), RoleRef: ref, Subjects: subjects}
}

// Grant is a role of one rule, and its binding.
func Grant(namespace, name string, rule rbacv1.PolicyRule, subjects ...rbacv1.Subject) []Object {
	rules := []rbacv1.PolicyRule{rule}
	if namespace == "" {
		return []Object{&rbacv1.ClusterRole{ObjectMeta: Named("", name), Rules: rules}, Bind("", name, "ClusterRole", name, subjects...)}
	}
	return []Object{&rbacv1.Role{ObjectMeta: Named(namespace, name), Rules: rules}, Bind(namespace, name, "Role", name, subjects...)}
}
