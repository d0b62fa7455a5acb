package main

import (
	"encoding/json"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"

	"secret-audit/internal/model/addons"
	"secret-audit/internal/model/kinds"
)

// Each line gives the exit codes that a command may have, and the command.
const everyCommand = `
0 snapshot out/snapshot -f in
0 scan -f in --all --conditional -o wide -o table=out/txt -o json=out/json -o csv=out/csv -o markdown=out/md -o html=out/html -o sarif=out/sarif -o junit=out/xml -o gitlab=out/gitlab -o policyreport=out/report -o prometheus=out/prom
0 rules input -f in
1 gate --base empty -f in -o markdown -o json=out/json
0 snapshot kept.snapshot -f in
0 who-can prod/app -f kept.snapshot --conditional --builtin -o wide -o json=out/json -o dot=out/dot
0 access user:app -f kept.snapshot --conditional -o wide -o json=out/json -o mermaid=out/mermaid
0 explain user:app prod/app -f kept.snapshot --conditional -o wide -o json=out/json
0 impact user:app -f kept.snapshot --all -o wide -o json=out/json -o markdown=out/md
0 review -f kept.snapshot -o wide -o json=out/json -o csv=out/csv -o markdown=out/md -o html=out/html
0 init out/settings.yaml -f kept.snapshot
0 fix -f kept.snapshot --write out/fixes -o wide -o json=out/json
0 guard prod/app -f kept.snapshot --allow user:app --all
013 nightly out/nightly -f kept.snapshot
0 fleet kept.snapshot -o wide -o html=out/html
0 who-did prod/app -f kept.snapshot --audit-log audit.log -o wide -o json=out/json
`

// These commands read no object, or need a server.
var withoutFiles = []string{"version", "completion", "verify", "role"}

const oneRead = `{"kind":"Event","apiVersion":"audit.k8s.io/v1","auditID":"a","stage":"ResponseComplete","verb":"get","user":{"username":"app"},` +
	`"objectRef":{"resource":"secrets","namespace":"prod","name":"app"},"responseStatus":{"code":200},"requestReceivedTimestamp":"2026-03-02T09:00:00Z"}`

// shownAsWritten are the fields that an API server lets hold any text, and that say who may do what.
var shownAsWritten = map[string]string{
	"Subject.Name": "app", "RoleRef.Name": "app",
	"PolicyRule.Verbs": "get", "PolicyRule.APIGroups": "", "PolicyRule.Resources": "secrets", "PolicyRule.ResourceNames": "app", "PolicyRule.NonResourceURLs": "/app",
}

// wiring gives the fields by which objects find each other, so that routes lead through them and reports speak of them.
var wiring = map[string]string{
	"ObjectMeta.Name": "app", "ObjectMeta.Namespace": "prod", "Subject.Kind": "User", "RoleRef.Kind": "ClusterRole",
	"PodSpec.ServiceAccountName": "app", "LocalObjectReference.Name": "app", "SecretVolumeSource.SecretName": "app",
	"Volume.Name": "app", "VolumeMount.Name": "app", "Secret.Type": kinds.AccountTokenType, "ContainerStateRunning.StartedAt": "",
}

// TestNoFieldOfAnyKindIsShown plants a value in every text of every kind that the audit knows: the fields of the API's
// own types, those that a row or an add-on names in a custom kind, and each label and annotation that the code reads.
// Each kind stands three times: with a value in every field, and wired to the others as a manifest and as a dump.
func TestNoFieldOfAnyKindIsShown(t *testing.T) {
	keys := keysThatAreRead(t)
	help := succeed(t, "--help")
	for _, listed := range regexp.MustCompile(`(?m)^  ([a-z-]+)  +[A-Z]`).FindAllStringSubmatch(help, -1) {
		if !strings.Contains(everyCommand, " "+listed[1]+" ") && !slices.Contains(withoutFiles, listed[1]) {
			t.Errorf("the output of %s is not searched", listed[1])
		}
	}
	t.Chdir(t.TempDir())
	f := &fieldPlanter{keys: keys, values: map[string]string{}, within: map[reflect.Type]bool{}, planter: planter{
		random:      rand.New(rand.NewPCG(1, 10)), //nolint:gosec // It is meant to repeat.
		traces:      map[string]string{},
		traceLength: 12,
	}}
	var objects []byte
	for _, kind := range everyKind() {
		for _, form := range []objectForm{{}, {wired: true}, {wired: true, dumped: true}} {
			text, err := json.Marshal(f.object(t, kind, form))
			must(t, err)
			objects = append(append(objects, text...), '\n')
		}
	}
	if len(f.values) < 500 {
		t.Fatalf("only %d fields were found", len(f.values))
	}
	for name, content := range map[string]string{
		"in/objects.json": string(objects), "audit.log": oneRead, "empty/namespace.yaml": "{apiVersion: v1, kind: Namespace, metadata: {name: prod}}",
	} {
		must(t, os.MkdirAll(filepath.Dir(name), 0o700))
		must(t, os.WriteFile(name, []byte(content), 0o600))
	}
	for line := range strings.Lines(strings.TrimSpace(everyCommand)) {
		f.check(t, strings.Fields(line))
	}
}

// keysThatAreRead finds the keys of labels and annotations, such as example.com/name, in the code that takes objects apart.
func keysThatAreRead(t *testing.T) []string {
	t.Helper()
	key := regexp.MustCompile(`["\s]([a-z][a-z0-9.-]*\.(?:io|com|sh|de)/[a-z][\w.-]*)[",}\]]`)
	found := map[string]bool{"team": true}
	for _, root := range []string{"../../internal/collect", "../../internal/model"} {
		must(t, fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || strings.HasSuffix(name, "_test.go") {
				return err
			}
			text, err := fs.ReadFile(os.DirFS(root), name)
			for _, match := range key.FindAllSubmatch(text, -1) {
				found[string(match[1])] = true
			}
			return err
		}))
	}
	// With this label a Secret is no token, and the name of its account would not be read.
	delete(found, "kubernetes.io/legacy-token-invalid-since")
	return slices.Sorted(maps.Keys(found))
}

// plantedKind is a kind with the paths that are read in its body, where it has no Go type.
type plantedKind struct {
	kinds.Type
	paths []string
}

func everyKind() []plantedKind {
	paths := map[kinds.Type][]string{
		{Group: "apiextensions.k8s.io", Kind: "CustomResourceDefinition"}: {"spec.group", "spec.names.kind", "spec.names.plural"},
	}
	for row := range kinds.Rows() {
		if row.Kind == "*" {
			continue
		}
		paths[row.Type] = append(paths[row.Type], "spec.other")
		for _, reference := range row.Secrets {
			paths[row.Type] = append(paths[row.Type], reference.Path)
		}
	}
	for _, addon := range addons.Catalogue(nil) {
		for _, setting := range addon.Settings {
			for _, of := range setting.Of {
				if group, kind, isCustom := strings.Cut(string(of), "/"); isCustom {
					custom := kinds.Type{Group: group, Kind: kind}
					paths[custom] = append(paths[custom], setting.Fields...)
				}
			}
		}
	}
	var all []plantedKind
	for kind, read := range paths {
		slices.Sort(read)
		all = append(all, plantedKind{Type: kind, paths: read})
	}
	slices.SortFunc(all, func(a, b plantedKind) int { return strings.Compare(a.Group+"/"+a.Kind, b.Group+"/"+b.Kind) })
	return all
}

type objectForm struct{ wired, dumped bool }

// fieldPlanter gives each field of a Go type one value, wherever that type stands.
type fieldPlanter struct {
	planter
	keys   []string
	values map[string]string
	form   objectForm
	// within holds the types around the field that is being filled.
	within map[reflect.Type]bool
}

func (f *fieldPlanter) text(field string) string {
	if value, shown := shownAsWritten[field]; shown {
		return value
	}
	if value, wires := wiring[field]; wires && f.form.wired {
		return value
	}
	if f.values[field] == "" {
		f.style = plantedStyles[len(f.values)%len(plantedStyles)]
		f.values[field] = f.plant("«any»", field)
	}
	return f.values[field]
}

func (f *fieldPlanter) object(t *testing.T, kind plantedKind, form objectForm) map[string]any {
	t.Helper()
	f.form = form
	version := schema.GroupVersion{Group: kind.Group, Version: "v1"}
	typed, err := scheme.Scheme.New(version.WithKind(kind.Kind))
	object := map[string]any{}
	if err == nil {
		object = f.filled(t, typed)
	} else {
		for _, path := range kind.paths {
			setPath(object, path, f.text(kind.Kind+" "+path))
		}
		if path := kind.Row().PodTemplate; path != "" {
			setPath(object, path, f.filled(t, &corev1.PodTemplateSpec{}))
		}
	}
	metadata := f.filled(t, &metav1.ObjectMeta{})
	// A custom kind's metadata is read as any other's, so the many keys are spared there.
	if err == nil {
		for _, key := range f.keys {
			for _, section := range []string{"labels", "annotations"} {
				entries, _ := metadata[section].(map[string]any)
				entries[key] = f.text(section + " " + key)
			}
		}
	}
	if !form.dumped {
		delete(metadata, "resourceVersion")
	}
	if body := kind.Row().Body; body == kinds.RoleBody || body == kinds.BindingBody || body == kinds.GroupBody {
		metadata["name"] = "app" // These too may be any text.
	}
	if kind.Core(kinds.Namespace) && form.wired {
		metadata["name"] = "prod"
	}
	maps.Copy(object, map[string]any{"apiVersion": version.String(), "kind": kind.Kind, "metadata": metadata})
	return object
}

// filled fills what target points at, and gives it as JSON would have it.
func (f *fieldPlanter) filled(t *testing.T, target any) (object map[string]any) {
	t.Helper()
	f.fill(reflect.ValueOf(target).Elem(), "")
	text, err := json.Marshal(target)
	must(t, err)
	must(t, json.Unmarshal(text, &object))
	return object
}

func (f *fieldPlanter) fill(value reflect.Value, field string) {
	if _, hasOwnFormat := value.Addr().Interface().(json.Marshaler); hasOwnFormat {
		return // A time, a quantity or a port.
	}
	switch value.Kind() {
	case reflect.String:
		value.SetString(f.text(field))
	case reflect.Bool:
		value.SetBool(field == "OwnerReference.Controller" && !f.form.wired)
	case reflect.Pointer:
		value.Set(reflect.New(value.Type().Elem()))
		f.fill(value.Elem(), field)
	case reflect.Slice:
		if value.Type().Elem().Kind() == reflect.Uint8 {
			value.SetBytes([]byte(f.text(field)))
			return
		}
		value.Set(reflect.MakeSlice(value.Type(), 1, 1))
		f.fill(value.Index(0), field)
	case reflect.Map:
		key := reflect.New(value.Type().Key()).Elem()
		item := reflect.New(value.Type().Elem()).Elem()
		f.fill(key, field+" key")
		f.fill(item, field)
		value.Set(reflect.MakeMap(value.Type()))
		value.SetMapIndex(key, item)
	case reflect.Struct:
		if f.within[value.Type()] {
			return // A schema holds schemas.
		}
		f.within[value.Type()] = true
		defer delete(f.within, value.Type())
		for member, inner := range value.Fields() {
			if member.IsExported() && member.Name != "FieldsV1" {
				f.fill(inner, value.Type().Name()+"."+member.Name)
			}
		}
	default:
	}
}

// setPath sets a field of a custom kind. In the path, [] stands for a list's item.
func setPath(object map[string]any, path string, value any) {
	step, rest, deeper := strings.Cut(path, ".")
	key, isList := strings.CutSuffix(step, "[]")
	if deeper {
		existing := object[key]
		if items, ok := existing.([]any); ok {
			existing = items[0]
		}
		inner, ok := existing.(map[string]any)
		if !ok {
			inner = map[string]any{}
		}
		setPath(inner, rest, value)
		value = inner
	}
	if isList {
		value = []any{value}
	}
	if key != "" {
		object[key] = value
	}
}
