package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"secret-audit/internal/testutil/synth"
)

var pasteBlock = regexp.MustCompile("(?s)```yaml\n *exceptions:\n(.*?)\n *```\n")

// pasted is the exceptions of a comment's blocks, as one list.
func pasted(comment string) string {
	list := "exceptions:\n"
	for _, block := range pasteBlock.FindAllStringSubmatch(comment, -1) {
		for line := range strings.Lines(block[1]) {
			list += "  " + strings.TrimSpace(line) + "\n"
		}
	}
	return list
}

func put(t *testing.T, dir, name, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o750))
	must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
}

// oldRepository has a hundred each of gaps, findings, excepted findings and unused exceptions.
func oldRepository(t *testing.T, image string) string {
	t.Helper()
	dir := t.TempDir()
	settings := "exceptions:\n"
	for i := range 100 {
		put(t, dir, fmt.Sprintf("app%d/kustomization.yaml", i), fmt.Sprintf("resources: [https://git.example.com/app%d/all.yaml]\n", i))
		put(t, dir, fmt.Sprintf("admin%d.yaml", i), adminBinding(fmt.Sprint("old", i))+"---\n"+adminBinding(fmt.Sprint("meant", i)))
		settings += fmt.Sprintf("  - {rule: cluster-wide-secret-access, subject: 'user:meant%d', reason: runs the cluster}\n", i)
		settings += fmt.Sprintf("  - {rule: cluster-wide-secret-access, subject: 'user:gone%d', reason: ran the cluster}\n", i)
	}
	put(t, dir, ".secret-audit.yaml", settings)
	put(t, dir, "pod.yaml", "{apiVersion: v1, kind: Pod, metadata: {name: web, namespace: web}, spec: {containers: [{name: web, image: '"+image+"'}]}}\n")
	return dir
}

func adminBinding(user string) string {
	return fmt.Sprintf(`apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: %[1]q}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
subjects: [{kind: User, name: %[1]q}]
`, user)
}

func TestCommentIsAboutTheChange(t *testing.T) {
	gate := []string{"gate", "--base", oldRepository(t, "web:1"), "--gaps", "changed", "-o", "markdown"}
	t.Chdir(oldRepository(t, "web:2"))
	const folded = "\nLeft out: 100 older gaps that this change does not touch, 100 existing findings (at worst high) and 100 excepted findings."
	if harmless := succeed(t, gate...); strings.Count(harmless, "\n") > 6 || !strings.Contains(harmless, folded) {
		t.Errorf("an image bump gets:\n%s", harmless)
	}
	if all := succeed(t, append(gate, "--all")...); !strings.Contains(all, "app99") || !strings.Contains(all, "user:meant0") {
		t.Errorf("--all does not open the line:\n%s", all)
	}

	put(t, ".", "new.yaml", adminBinding("ann"))
	put(t, ".", "queue/kustomization.yaml", "resources: [https://git.example.com/queue/all.yaml]\n")
	put(t, ".", "app7/kustomization.yaml", "namespace: other\nresources: [https://git.example.com/app7/all.yaml]\n")
	failing := invoke(t, gate...).out
	rest := failing
	for _, part := range []string{"Failed: 1 new finding", "`new.yaml:5`", "How: ", `subject: "user:ann"`, "app7", "queue", "--accept ", "Left out: 99 older gaps"} {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("%q is missing or out of order:\n%s", part, failing)
		}
	}
	if strings.Contains(failing, "app8") || strings.Contains(failing, "user:old") {
		t.Errorf("what is old is listed:\n%s", failing)
	}
}

func TestPastedExceptionsPassTheGate(t *testing.T) {
	const protect = "protect: [{secrets: prod/db, allow: []}]\n"
	generated := t.TempDir()
	put(t, generated, "kustomization.yaml", "configMapGenerator: [{name: app, literals: [DB_PASSWORD="+plant()+"]}]\n")
	everyone := saveAll(t, synth.Grant("", "all", synth.Rule("get", "", "secrets"), synth.Group("system:authenticated"), synth.User("ann")))
	cluster, err := filepath.Abs(demo)
	must(t, err)
	for name, c := range map[string]struct{ files, failOn string }{
		"the demo":                   {cluster, "high"},
		"any new access":             {cluster, "medium"},
		"one finding behind another": {everyone, "high"},
		"names that are markup":      {markupCluster(t), "high"},
		"a generated name":           {generated, "high"},
	} {
		t.Run(name, func(t *testing.T) {
			base, head := t.TempDir(), t.TempDir()
			must(t, os.CopyFS(head, os.DirFS(c.files)))
			t.Chdir(head)
			gate := func(settings string) outcome {
				put(t, base, ".secret-audit.yaml", settings)
				put(t, head, ".secret-audit.yaml", settings)
				return invoke(t, "gate", "--base", base, "--config-from-base", "--fail-on", c.failOn, "-o", "markdown")
			}
			before := gate(protect)
			if !slices.Contains([]int{1, 3}, before.code) {
				t.Fatalf("exit code %d with no exception: %s", before.code, before.err)
			}
			if after := gate(protect + pasted(before.out)); after.code != 0 || strings.Contains(after.out, "unused exception") {
				t.Errorf("exit code %d after pasting:\n%s\n%s%s", after.code, pasted(before.out), after.out, after.err)
			}
		})
	}
}

func TestAPastedExceptionAcceptsNobodyElse(t *testing.T) {
	t.Chdir(t.TempDir())
	put(t, ".", "ann.yaml", adminBinding("ann"))
	put(t, ".", ".secret-audit.yaml", pasted(invoke(t, "gate", "-o", "markdown").out))
	succeed(t, "gate")
	put(t, ".", "star.yaml", adminBinding("*"))
	if o := invoke(t, "gate", "-o", "markdown"); o.code != 1 || !strings.Contains(o.out, "* matches any text") {
		t.Errorf("exit code %d, or no warning of a name that is a wildcard:\n%s", o.code, o.out)
	}
}
