package main

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/testutil/synth"
)

const sketchedVersion = "1.34"

// sketch is a small cluster in short form, with the answer that it must give. testdata/addons/README.md explains it.
type sketch struct {
	Name     string       `yaml:"name"`
	Runs     []deployment `yaml:"runs"`
	Binds    []string     `yaml:"binds"`
	May      []string     `yaml:"may"`
	Objects  []yaml.Node  `yaml:"objects"`
	Settings string       `yaml:"settings"`
	Want     []string     `yaml:"want"`
	Findings []string     `yaml:"findings"`
}

type deployment struct {
	Name    string            `yaml:"name"`
	Account string            `yaml:"account"`
	Image   string            `yaml:"image"`
	Args    []string          `yaml:"args"`
	Env     map[string]string `yaml:"env"`
}

func sketches(t *testing.T, file string) []sketch {
	t.Helper()
	text, err := os.ReadFile(file)
	must(t, err)
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	var all []sketch
	must(t, decoder.Decode(&all))
	return all
}

// write saves the cluster, and gives the flags that read it.
func (s *sketch) write(t *testing.T) []string {
	t.Helper()
	var objects []synth.Object
	for _, d := range s.Runs {
		objects = append(objects, d.object())
	}
	for i, line := range s.May {
		objects = append(objects, sketchedRight(t, fmt.Sprint("right-", i), line)...)
	}
	for _, line := range s.Binds {
		objects = append(objects, sketchedBinding(t, line)...)
	}
	dir := saveAll(t, objects, namespacesOf(objects))
	for i, node := range s.Objects {
		// Decoding fills in the aliases, whose anchors may stand in another cluster.
		var object any
		must(t, node.Decode(&object))
		text, err := yaml.Marshal(object)
		must(t, err)
		must(t, os.WriteFile(filepath.Join(dir, fmt.Sprint("object-", i, ".yaml")), text, 0o600))
	}
	return []string{"-f", dir, "--kube-version", sketchedVersion, "--config", save(t, "settings.yaml", cmp.Or(s.Settings, "{}"))}
}

func (d deployment) object() synth.Object {
	namespace, name, _ := strings.Cut(d.Name, "/")
	container := corev1.Container{Name: "main", Image: d.Image, Args: d.Args}
	for _, key := range slices.Sorted(maps.Keys(d.Env)) {
		container.Env = append(container.Env, corev1.EnvVar{Name: key, Value: d.Env[key]})
	}
	pod := corev1.PodSpec{ServiceAccountName: cmp.Or(d.Account, name), Containers: []corev1.Container{container}}
	return &appsv1.Deployment{ObjectMeta: synth.Named(namespace, name), Spec: appsv1.DeploymentSpec{Template: corev1.PodTemplateSpec{Spec: pod}}}
}

// sketchedRight reads SUBJECT VERB,VERB RESOURCE[.GROUP][/SUBRESOURCE] [NAMESPACE [NAME]].
func sketchedRight(t *testing.T, name, line string) []synth.Object {
	t.Helper()
	words := append(strings.Fields(line), "")
	qualified, subresource, _ := strings.Cut(words[2], "/")
	resource, group, _ := strings.Cut(qualified, ".")
	names := slices.DeleteFunc(slices.Clone(words[4:]), func(word string) bool { return word == "" })
	rule := synth.Rule(strings.ReplaceAll(words[1], ",", " "), group, strings.TrimSuffix(resource+"/"+subresource, "/"), names...)
	return synth.Grant(words[3], name, rule, sketchedSubject(t, words[0]))
}

// sketchedBinding reads SUBJECT BINDING CLUSTERROLE [NAMESPACE]. A role that Kubernetes lacks reads Secrets.
func sketchedBinding(t *testing.T, line string) []synth.Object {
	t.Helper()
	words := append(strings.Fields(line), "")
	role := words[2]
	objects := []synth.Object{synth.Bind(words[3], words[1], "ClusterRole", role, sketchedSubject(t, words[0]))}
	if role != "cluster-admin" {
		objects = append(objects, &rbacv1.ClusterRole{ObjectMeta: synth.Named("", role), Rules: []rbacv1.PolicyRule{synth.Rule("get", "", "secrets")}})
	}
	return objects
}

func sketchedSubject(t *testing.T, text string) rbacv1.Subject {
	t.Helper()
	subject, err := ident.ParseSubject(text)
	must(t, err)
	switch {
	case subject.Kind == ident.KindAccount:
		return synth.Account(subject.Namespace, subject.Name)
	case strings.HasPrefix(text, "group:"):
		return synth.Group(subject.Name)
	}
	return synth.User(subject.Name)
}

// namespacesOf enforces Pod Security, so that no pod leads on to a node, and labels each namespace with team=NAME.
func namespacesOf(objects []synth.Object) []synth.Object {
	names := map[string]bool{"dev": true, "prod": true}
	for _, o := range objects {
		names[o.GetNamespace()] = true
	}
	delete(names, "")
	var namespaces []synth.Object
	for _, name := range slices.Sorted(maps.Keys(names)) {
		namespace := &corev1.Namespace{ObjectMeta: synth.Named("", name)}
		namespace.Labels = map[string]string{"pod-security.kubernetes.io/enforce": "baseline", "team": name}
		namespaces = append(namespaces, namespace)
	}
	return namespaces
}
