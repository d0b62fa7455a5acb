package manifest_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	json "github.com/go-json-experiment/json/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"

	"secret-audit/internal/source"
	"secret-audit/internal/source/manifest"
)

const (
	binding = "apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding"
	config  = "apiVersion: v1, kind: ConfigMap"
)

// readings gives for each text its objects, as kind, name, line and role, or else a part of its error.
var readings = []struct{ name, text, want string }{
	{"a merge after an own key", "{" + binding + ", metadata: {name: a}, roleRef: {name: view, <<: {name: admin}}}", "RoleBinding a:1 admin; RoleBinding a:1 view; both forms"},
	{"a merge before an own key", "{" + binding + ", metadata: {name: a}, roleRef: {<<: {name: admin}, name: view}}", "RoleBinding a:1 view"},
	{"a list of merges", "{" + binding + ", metadata: {name: a}, roleRef: {<<: [{name: admin}, {name: view}]}}", "RoleBinding a:1 admin"},
	{"a merge that sets the kind", "{" + config + ", metadata: {name: a}, <<: {kind: Secret}}", "Secret a:1; ConfigMap a:1; both forms"},
	{"a merge that brings items", "{apiVersion: v1, kind: List, items: [], <<: {items: [{" + config + ", metadata: {name: a}}]}}", "ConfigMap a:1"},
	{"a merge key with a bare tag", "{" + config + `, metadata: {name: a, ! "<<": {name: b}}}`, "error: parsers differ"},
	{"items in another kind", "{" + config + ", metadata: {name: a},\n items: [{" + binding + ", metadata: {name: b}}]}", "RoleBinding b:2; ConfigMap a:1"},
	{"items that take such a kind", "{" + binding + ", metadata: {name: a}, items: [{metadata: {name: b}}, {size: 1}, 2]}", "RoleBinding b:1; RoleBinding a:1"},
	{"items in an item", "{apiVersion: v1, kind: List, items: [{" + config + ", items: [\n{" + binding + ", metadata: {name: b}}]}]}", "RoleBinding b:2; ConfigMap :1"},
	{"items before another kind", `{"items": [{"metadata": {"name": "b"}}], "metadata": {"name": "a"}, "apiVersion": "v1", "kind": "Secret"}`, "Secret a:1; Secret b:1"},
	{"escaped items", `[{"apiVersion": "v1", "kind": "Pod", "\u0069tems": [{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "b"}}]}]`, "Secret b:1; Pod :1"},
	{"a kind twice in YAML", "{apiVersion: v1, kind: PodList, items: [{metadata: {name: a}}], kind: SecretList}", "Secret a:1"},
	{"a kind twice in JSON", `{"apiVersion": "v1", "kind": "PodList", "items": [{"metadata": {"name": "a"}}], "kind": "SecretList"}`, "error: twice"},
	{"an object's kind twice in JSON", `{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a"}, "kind": "Secret"}`, "Secret a:1"},
	{"binary text", "{apiVersion: v1, !!binary a2luZA==: !!binary U2VjcmV0, metadata: {name: !!binary YQ==}}", "Secret a:1"},
	{"keys that are no strings", "{" + config + ", metadata: {name: a}, data: {on: a, 0x10: b, 1.50: c, d: !!bool yes}}", "ConfigMap a:1"},
	{"a comment glued to the marker", "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\n---#: x\napiVersion: v1\nkind: Pod\nmetadata: {name: b}", "Secret a:1; Pod b:5"},
	{"a variable as apiVersion", "apiVersion: ${API}\nkind: RoleBinding\nmetadata: {name: a}", "error: variable"},
	{"a template as kind", "apiVersion: v1\nkind: {{ kind }}\nmetadata: {name: a}", "error: variable"},
	{"another program's kind", "kind: a pipeline\nname: build", ""},
	{"a list that holds itself", "&a {apiVersion: v1, kind: List, items: [*a]}", "error: limit"},
	{"an LFS pointer", "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n", "error: LFS"},
	{
		"a Template",
		"apiVersion: template.openshift.io/v1\nkind: Template\nmetadata: {name: t}\nparameters: [{name: ROLE, value: adm}, {name: NAME}]\n" +
			"objects:\n- {" + binding + ", metadata: {name: '${NAME}'}, roleRef: {name: '${ROLE}in'}}",
		"RoleBinding ${NAME}:6 admin; Template t:1",
	},
	{"a Template in a dump", "{apiVersion: template.openshift.io/v1, kind: Template, metadata: {name: t, resourceVersion: '1'}, objects: [{" + config + "}]}", "Template t:1"},
}

type outcome struct {
	objects []source.Object
	notes   []string
	broken  []*manifest.Error
}

func read(t *testing.T, text string) (o outcome) {
	t.Helper()
	reader := manifest.Reader{
		File:   "file",
		Object: func(object source.Object) { o.objects = append(o.objects, object) },
		Warn:   func(note string) { o.notes = append(o.notes, note) },
	}
	o.broken = reader.Read(t.Context(), strings.NewReader(text))
	return o
}

func (o outcome) String() string {
	var parts []string
	for _, object := range o.objects {
		root, _ := manifest.ParseJSON(object.JSON, 1)
		line := object.Origin.Locate(nil, 0).Line
		parts = append(parts, strings.TrimSpace(fmt.Sprintf("%s %s:%d %s", object.Kind, manifest.Text(root, "metadata", "name"), line, manifest.Text(root, "roleRef", "name"))))
	}
	if strings.Contains(strings.Join(o.notes, ""), "both forms") {
		parts = append(parts, "both forms")
	}
	return strings.Join(parts, "; ")
}

func TestReadsWhatDeployersApply(t *testing.T) {
	for _, c := range readings {
		got := read(t, c.text)
		why, fails := strings.CutPrefix(c.want, "error: ")
		if fails && (len(got.broken) == 0 || !strings.Contains(got.broken[0].Why, why)) || !fails && (len(got.broken) > 0 || got.String() != c.want) {
			t.Errorf("%s: got %q and %v, want %q", c.name, got, got.broken, c.want)
		}
	}
}

func TestListsOfAnyLength(t *testing.T) {
	const count = 2500
	item := "{" + config + `, metadata: {name: a}, data: {a: "]}, \"` + strings.Repeat("x", 4000) + `", b: 'it''s ]', c: it's}}`
	for name, c := range map[string]struct {
		head, item, tail string
		lastLine         int
	}{
		"block":     {"apiVersion: v1\nitems:\n", "- " + item + "\n", "kind: List", count + 2},
		"flow":      {"---\n{\n  apiVersion: v1,\n  items: [\n", item + ", # ] it's\n", "],\n  kind: List,\n}", count + 4},
		"flow list": {"apiVersion: v1\nkind: List\nitems: [\n", " " + item + ",\n", " ]", count + 3},
		"one line":  {"{apiVersion: v1, kind: List, items: [", item + ",", "]}", 1},
	} {
		got := read(t, c.head+strings.Repeat(c.item, count)+c.tail)
		if len(got.broken) > 0 || len(got.objects) != count {
			t.Errorf("%s: %d objects, and %v", name, len(got.objects), got.broken)
		} else if line := got.objects[count-1].Origin.Locate(nil, 0).Line; line != c.lastLine {
			t.Errorf("%s: the last object is on line %d, want %d", name, line, c.lastLine)
		}
	}
}

func TestEachItemOfAFlowListHasTheLimitOfOneObject(t *testing.T) {
	item := func(name string, size int) string {
		return "{" + config + ", metadata: {name: " + name + "}, data: {a: " + strings.Repeat("x", size) + "}},\n"
	}
	got := read(t, "{apiVersion: v1, kind: List, items: [\n"+item("a", 1)+item("large", manifest.MaxObjectSize)+item("b", 1)+"]}")
	if len(got.objects) != 2 || len(got.broken) != 1 {
		t.Fatalf("%d objects, and %v", len(got.objects), got.broken)
	}
	if broken := got.broken[0]; broken.Location.Line != 3 || !strings.Contains(broken.Why, "limit") {
		t.Errorf("got %v, want the limit at line 3", broken)
	}
}

// applied decodes a text with the code that `kubectl apply -f` uses, up to its first error.
func applied(text string) (objects []*unstructured.Unstructured) {
	var flatten func(runtime.Object) error
	flatten = func(o runtime.Object) error {
		generic, _ := o.(runtime.Unstructured)
		if generic.IsList() {
			return generic.EachListItem(flatten)
		}
		objects = append(objects, &unstructured.Unstructured{Object: generic.UnstructuredContent()})
		return nil
	}
	for decoder := utilyaml.NewYAMLOrJSONDecoder(source.Text(strings.NewReader(text)), 4096); ; {
		var raw runtime.RawExtension
		if decoder.Decode(&raw) != nil {
			return objects
		}
		o, _, err := unstructured.UnstructuredJSONScheme.Decode(raw.Raw, nil, nil)
		if err == nil {
			_ = flatten(o) // The items before a broken one count too, which asks more of us.
		}
	}
}

// agrees reports whether our value says all that kubectl's does. Numbers may be text in ours.
func agrees(theirs, ours any) bool {
	switch theirs := theirs.(type) {
	case map[string]any:
		fields, ok := ours.(map[string]any)
		for key, value := range theirs {
			ok = ok && agrees(value, fields[key])
		}
		return ok
	case []any:
		items, _ := ours.([]any)
		return slices.EqualFunc(theirs, items, agrees)
	case int64, float64:
		return ours != nil
	}
	return theirs == ours
}

// The parser drops the tag "!", with which `! 1` is text. We then read a number, which no audited field takes for a name.
var bareTag = regexp.MustCompile(`!(\s|<|$|[^\x20-\x7e])`)

// FuzzAgainstKubectl holds that each object that kubectl would apply is among ours, or else the file is an error.
func FuzzAgainstKubectl(f *testing.F) {
	for _, c := range readings {
		f.Add(c.text)
		f.Add("---\n" + c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got := read(t, text)
		if len(got.broken) > 0 || bareTag.MatchString(text) {
			return
		}
		for _, want := range applied(text) {
			found := want.GetName() == "" || want.GetKind() == "" || want.GetAPIVersion() == ""
			for _, o := range got.objects {
				var ours map[string]any
				if err := json.Unmarshal(o.JSON, &ours); err != nil {
					continue
				}
				ours["apiVersion"] = o.APIVersion
				ours["kind"] = o.Kind
				found = found || agrees(want.Object, ours)
			}
			if !found {
				t.Fatalf("kubectl applies %v, and we read %q", want.Object, got)
			}
		}
	})
}
