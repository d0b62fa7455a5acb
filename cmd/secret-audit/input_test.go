package main

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"secret-audit/internal/api"
	"secret-audit/internal/testutil/synth"
)

func TestFilesAsPeopleSaveThem(t *testing.T) {
	wide := func(order unicode.Endianness) func(string) string {
		return func(text string) string {
			text, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
			must(t, err)
			return text
		}
	}
	for _, sample := range []string{demo + "/prod.yaml", demo + "/rbac.yaml", saveAll(t, slices.Collect(synth.Cluster(1))) + "/configmaps.json"} {
		clean, err := os.ReadFile(sample)
		must(t, err)
		scan := func(text string) []api.Finding {
			t.Chdir(t.TempDir())
			must(t, os.WriteFile("file", []byte(text), 0o600))
			return ask(t, "-f", "file").Findings
		}
		root, _ := os.Getwd()
		want := scan(string(clean))
		for name, change := range map[string]func(string) string{
			"BOM": func(s string) string { return "\ufeff" + s }, "UTF-16LE": wide(unicode.LittleEndian), "UTF-16BE": wide(unicode.BigEndian),
			"CRLF": func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") }, "no last newline": strings.TrimSpace,
			"empty documents": func(s string) string { return s + "---\n---\n" },
		} {
			if diff := cmp.Diff(want, scan(change(string(clean)))); diff != "" || len(want) == 0 {
				t.Errorf("%s with %s:\n%s", sample, name, diff)
			}
		}
		t.Chdir(root)
	}
}

func TestTextAfterADocumentIsNotDropped(t *testing.T) {
	const object = `{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"a"}}`
	for name, text := range map[string]string{
		"cr.yaml":       "# Two objects.\r" + object + "\r---\r" + object + "\r",
		"unparted.yaml": "# Two objects.\n" + object + "\n" + object + "\n",
	} {
		if o := invoke(t, "-f", save(t, name, text)); o.code != 2 || !strings.Contains(o.err, name+":1: more text follows") {
			t.Errorf("%s: exit code %d: %s", name, o.code, o.err)
		}
	}
}

func TestDuplicateKeysInAJSONList(t *testing.T) {
	item := func(name, data string) string {
		return `{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"` + name + `"},"data":{` + data + `}}`
	}
	leak := `"password":"` + rand.Text() + `"`
	list := `{"kind":"List","items":[` + "\n" + item("a", leak+`,"password":""`) + ",\n" + item("b", leak) + "]}"
	var got []string
	for _, f := range ask(t, "-f", save(t, "list.json", list)).Findings {
		got = append(got, fmt.Sprint(f.Object.Name, f.Location.Line))
	}
	if !slices.Equal(got, []string{"a2", "b3"}) {
		t.Errorf("found %v", got)
	}
}

func TestAMisspeltKindIsNoted(t *testing.T) {
	out := succeed(t, "-f", save(t, "a.yaml", "apiVersion: v1\nkind: Configmap\nmetadata: {name: a}\n"), "-o", "json")
	if !strings.Contains(out, "a.yaml:2: the kind is not spelt ConfigMap") {
		t.Error(out)
	}
}

func TestInputPastALimitIsRefused(t *testing.T) {
	const head = `{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"a"},"x":`
	nested, large := strings.Repeat("[", 20_000)+strings.Repeat("]", 20_000), `"`+strings.Repeat("a", 9<<20)+`"`
	aliases := "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\na0: &a0 [x]\n"
	for i := range 12 {
		aliases += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d,", i), 9))
	}
	for name, text := range map[string]string{
		"deep.json": head + nested + "}", "deep.yaml": "---\n" + head + nested + "}",
		"large.json": head + large + "}", "large.yaml": "---\n" + head + large + "}", "aliases.yaml": aliases,
	} {
		if o := invoke(t, "-f", save(t, name, text)); o.code != 2 || !strings.Contains(o.err, name) || !strings.Contains(o.err, "limit") {
			t.Errorf("%s: exit code %d: %.200s", name, o.code, o.err)
		}
	}
	bomb := annotated("qbec.io/last-applied", encode(gzipped(t, strings.Repeat(" ", 33<<20))))
	if gaps := ask(t, "-f", saveAll(t, []synth.Object{&corev1.Secret{ObjectMeta: bomb}})).Gaps; len(gaps) != 1 || !strings.Contains(gaps[0].Why, "limit") {
		t.Errorf("the gaps are %v", gaps)
	}
}

func annotated(key, value string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: "demo", Name: "app", Annotations: map[string]string{key: value}}
}

func gzipped(t *testing.T, text string) string {
	t.Helper()
	var out bytes.Buffer
	packed := gzip.NewWriter(&out)
	_, err := io.WriteString(packed, text)
	must(t, err)
	must(t, packed.Close())
	return out.String()
}

func zipped(t *testing.T, text string) string {
	t.Helper()
	var out bytes.Buffer
	packed := zip.NewWriter(&out)
	file, err := packed.Create("original")
	must(t, err)
	_, err = io.WriteString(file, text)
	must(t, err)
	must(t, packed.Close())
	return out.String()
}

func TestEveryDeployersAnnotation(t *testing.T) {
	value := plant()
	plain := func(text string) string { return text }
	packed := func(text string) string { return encode(gzipped(t, text)) }
	for key, pack := range map[string]func(string) string{
		corev1.LastAppliedConfigAnnotation: plain, "kapp.k14s.io/original": plain, "kopf.zalando.org/last-handled-configuration": plain,
		"qbec.io/last-applied": packed, "kubecfg.ksonnet.io/last-applied-configuration": packed,
		"objectset.rio.cattle.io/applied": func(text string) string { return strings.TrimRight(packed(text), "=") },
		"banzaicloud.com/last-applied":    func(text string) string { return encode(zipped(t, text)) },
	} {
		for _, c := range []struct {
			rule   string
			object synth.Object
		}{
			{"last-applied-secret", &corev1.Secret{ObjectMeta: annotated(key, pack(`{"stringData":{"key":"`+value+`"}}`))}},
			{"annotation-credential", &corev1.ConfigMap{ObjectMeta: annotated(key, pack(`{"data":{"DB_PASSWORD":"`+value+`"}}`))}},
			{"", &corev1.ConfigMap{ObjectMeta: annotated(key, pack(`{"data":{"DB_PASSWORD":"${PASSWORD}"}}`))}},
		} {
			dir, found := saveAll(t, []synth.Object{c.object}), ""
			for _, f := range ask(t, "-f", dir).Findings {
				found += f.Rule
			}
			if found != c.rule || strings.Contains(succeed(t, "-f", dir, "-o", "wide"), value) {
				t.Errorf("%s: found %q, want %q and no value", key, found, c.rule)
			}
		}
	}
}

func TestPlantedLeaksAndHardShapes(t *testing.T) {
	const namespaces = 30
	found := map[string]int{}
	for _, f := range ask(t, "-f", saveAll(t, slices.Collect(synth.Cluster(namespaces)))).Findings {
		found[f.Rule]++
	}
	for rule, want := range synth.Planted(namespaces) {
		if found[rule] != want {
			t.Errorf("%d findings of %s, want %d", found[rule], rule, want)
		}
	}
	for _, shape := range synth.Shapes {
		dir := saveAll(t, shape.Make(shape.Size/10))
		if len(ask(t, "explain", "sa:team-0000/a", "vault/key", "-f", dir).Access) == 0 || len(ask(t, "fix", "vault/key", "-f", dir).Changes) == 0 {
			t.Errorf("%s: no chain, or no change that cuts it", shape.Name)
		}
	}
}
