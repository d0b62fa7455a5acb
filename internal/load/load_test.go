package load_test

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"secret-audit/internal/command"
	"secret-audit/internal/load"
	"secret-audit/internal/testutil/commandtest"
)

// loadIn loads a request in a folder, from a working folder below it.
func loadIn(t *testing.T, dir, workDir string, plan load.Plan, set func(*load.Request)) (*load.Input, error) {
	t.Helper()
	request := command.NewCommon(command.Environment{
		Err:    io.Discard,
		Getenv: func(string) string { return "" },
		Now:    time.Now,
		Dir:    filepath.Join(dir, workDir),
	}).Request
	set(&request)
	return load.Load(t.Context(), &request, plan)
}

func TestWhichSettingsAreUsed(t *testing.T) {
	dir := commandtest.Folder(t, map[string]string{
		"repo/.git/HEAD":            "",
		"repo/.secret-audit.yaml":   "",
		"repo/k8s/all.yaml":         commandtest.Cluster,
		"other/.secret-audit.yaml":  "",
		"other/all.yaml":            commandtest.Cluster,
		"other/inner/.git/HEAD":     "",
		"other/inner/all.yaml":      commandtest.Cluster,
		"shared/.secret-audit.yaml": "",
		"shared/mine/all.yaml":      commandtest.Cluster,
	})
	if err := os.Chmod(filepath.Join(dir, "shared"), 0o777); err != nil { //nolint:gosec // The folder stands for /tmp.
		t.Fatal(err)
	}
	const ambiguous = "an error"
	for name, test := range map[string]struct{ workDir, input, want string }{
		"from the root":                       {"repo", "k8s", ".secret-audit.yaml"},
		"from a subfolder":                    {"repo/k8s", "all.yaml", "../.secret-audit.yaml"},
		"from outside":                        {".", "repo/k8s", "repo/.secret-audit.yaml"},
		"an input that has none":              {"repo/k8s", "../../cluster.yaml", "../.secret-audit.yaml"},
		"none at all":                         {".", "cluster.yaml", ""},
		"not from above a repository":         {".", "other/inner", ""},
		"not from a folder that anyone fills": {".", "shared/mine", ""},
		"two that could be meant":             {"repo", "../other/all.yaml", ambiguous},
	} {
		t.Run(name, func(t *testing.T) {
			in, err := loadIn(t, dir, test.workDir, load.Plan{}, func(r *load.Request) { r.Files.Paths = []string{test.input} })
			got := ambiguous
			if err == nil {
				got = filepath.ToSlash(in.SettingsFile)
			}
			if got != test.want {
				t.Errorf("got %q (%v), want %q", got, err, test.want)
			}
		})
	}
}

func TestWhereObjectsWithNoNamespaceGo(t *testing.T) {
	dir := commandtest.Folder(t, map[string]string{"bare.yaml": "{apiVersion: v1, kind: Secret, metadata: {name: db}}"})
	for _, test := range []struct{ namespace, defaultNamespace, want string }{
		{want: "default"},
		{namespace: "shop", want: "shop"},
		{namespace: "shop", defaultNamespace: "lab", want: "lab"},
	} {
		in, err := loadIn(t, dir, ".", load.Plan{}, func(r *load.Request) {
			r.Files.Paths = []string{"bare.yaml"}
			r.DefaultNamespace = test.defaultNamespace
			*r.Kube.Namespace = test.namespace
		})
		if err != nil {
			t.Fatal(err)
		}
		if got := in.Model().Inventory.Secrets[0].ID.Namespace; got != test.want {
			t.Errorf("%+v: the Secret is in %s", test, got)
		}
	}
}

func TestRefusals(t *testing.T) {
	dumpOf := func(uid string) string {
		return `{apiVersion: v1, kind: Namespace, metadata: {name: kube-system, resourceVersion: "1", uid: ` + uid + `}}`
	}
	dir := commandtest.Folder(t, map[string]string{"dumps/a.yaml": dumpOf("one"), "dumps/b.yaml": dumpOf("two"), "prose/README.md": "Hello"})
	for want, set := range map[string]func(*load.Request){
		"holds 2 clusters":        func(r *load.Request) { r.Files.Paths = []string{"dumps"} },
		"no Kubernetes object":    func(r *load.Request) { r.Files.Paths = []string{"prose"} },
		"can read standard input": func(r *load.Request) { r.Files.Paths, r.Identities = []string{"-"}, []string{"-"} },
		"--until is before":       func(r *load.Request) { r.Logs = load.Logs{Paths: []string{"log"}, Since: "1d", Until: "2d"} },
		"--skip takes":            func(r *load.Request) { r.Skip = []string{"roles"} },
		"absent.yaml":             func(r *load.Request) { r.SettingsFile = "absent.yaml" },
	} {
		if _, err := loadIn(t, dir, ".", load.Plan{}, set); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want %q", err, want)
		}
	}
}

func TestParseMoment(t *testing.T) {
	now := time.Date(2031, time.March, 10, 12, 0, 0, 0, time.UTC)
	for text, want := range map[string]string{
		"2031-03-02T09:00:00+01:00": "2031-03-02 08:00:00",
		"2031-03-02":                "2031-03-02 00:00:00",
		"30d":                       "2031-02-08 12:00:00",
		"90m":                       "2031-03-10 10:30:00",
		"-1h":                       "",
		"03/02/2031":                "",
	} {
		got := ""
		if moment, ok := load.ParseMoment(text, now, 0); ok {
			got = moment.Format(time.DateTime)
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}
