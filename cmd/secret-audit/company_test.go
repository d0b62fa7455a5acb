package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"secret-audit/internal/api"
	"secret-audit/internal/testutil/testenv"
)

// forEachCompany runs a test on the folder of the project's small company, and on the dump of one with 17 real add-ons
// where SECRET_AUDIT_SHARED has that. Both have the same planted mistakes.
func forEachCompany(t *testing.T, test func(t *testing.T, dump string)) {
	t.Helper()
	t.Run("own", func(t *testing.T) { test(t, "../../testdata/company") })
	if shared := testenv.Shared(); shared != "" {
		t.Run("shared", func(t *testing.T) { test(t, filepath.Join(shared, "real", "company")) })
	}
}

func TestManyAddons(t *testing.T) { forEachCompany(t, checkFilesEqualTheServer) }

// checkFilesEqualTheServer restores a company to a real server.
func checkFilesEqualTheServer(t *testing.T, dump string) {
	t.Helper()
	p := testenv.New(t)
	must(t, p.Restore(t.Context(), objectsIn(t, filepath.Join(dump, "*.*"))))
	live := "--kubeconfig=" + p.Kubeconfig

	// Nothing in the cluster names this Secret.
	if unused, _ := unusedIn(t, live); !slices.Equal(unused, []string{"payments-prod/billing"}) {
		t.Errorf("called unused: %v", unused)
	}
	if diff := cmp.Diff(linksIn(t, "-f", dump), linksIn(t, live)); diff != "" {
		t.Errorf("links (-files +live):\n%s", diff)
	}
	if diff := cmp.Diff(comparableFindings(t, "-f", dump), comparableFindings(t, live)); diff != "" {
		t.Errorf("findings (-files +live):\n%s", diff)
	}
}

// comparableFindings leaves out what files cannot show, which is absence, and what restoring changes, which is age.
func comparableFindings(t *testing.T, input ...string) []string {
	t.Helper()
	// A binding names this account, and only a server can show that it does not exist.
	const absent = "sa:flux-system/source-watcher-controller"
	var lines []string
	for _, f := range ask(t, append([]string{"scan"}, input...)...).Findings {
		if f.Subject.String() != absent && !slices.Contains([]string{"unused-secret", "missing-reference", "dangling-binding", "stale-value"}, f.Rule) {
			lines = append(lines, f.Rule+" "+f.Subject.String()+" "+f.Object.String()+" "+f.Field)
		}
	}
	slices.Sort(lines)
	return lines
}

func TestFixingManyAddons(t *testing.T) { forEachCompany(t, checkInitAndFix) }

// checkInitAndFix follows init and fix on a company, and applies the changes to a real server.
func checkInitAndFix(t *testing.T, dump string) {
	t.Helper()
	p := testenv.New(t)
	must(t, p.Restore(t.Context(), objectsIn(t, filepath.Join(dump, "*.*"))))
	live := "--kubeconfig=" + p.Kubeconfig
	kubectl := func(args ...string) {
		t.Helper()
		if out, err := exec.CommandContext(t.Context(), testenv.Program("kubectl"), append(args, live)...).CombinedOutput(); err != nil {
			t.Fatalf("kubectl %v: %v: %s", args, err, out)
		}
	}

	const admins = `- {subjects: ["group:oidc:platform-admins"]`
	draft := strings.Replace(succeed(t, "init", "-", live), "# "+admins, admins, 1)
	if lines := strings.Count(draft, "\n"); lines >= 160 {
		t.Errorf("the settings have %d lines", lines)
	}
	config := "--config=" + save(t, "settings.yaml", draft)
	for _, controller := range []string{"kustomize-controller", "helm-controller"} {
		kubectl("-n", "flux-system", "patch", "deployment", controller, "--type=json", "-p",
			`[{"op": "add", "path": "/spec/template/spec/containers/0/args/-", "value": "--default-service-account=default"}]`)
	}
	// No controller replaces their pods here.
	kubectl("-n", "flux-system", "delete", "replicasets,pods", "--all", "--force")
	reported := func() []string {
		var subjects []string
		for _, f := range ask(t, "scan", live, config).Findings {
			if strings.HasSuffix(f.Rule, "-secret-access") && f.Level != api.Conditional {
				subjects = append(subjects, f.Subject.String())
			}
		}
		return subjects
	}
	meant := func() []string {
		var entries []string
		for _, a := range ask(t, "who-can", "-A", live, config).Access {
			if a.Level == api.Direct && a.Expected {
				entries = append(entries, a.Subject.String()+" "+a.Secrets.String())
			}
		}
		return entries
	}
	planted := []string{"user:oidc:bob@example.com", "sa:ci/jenkins", "sa:ci/runner", "sa:data-staging/worker"}
	found, before := reported(), meant()
	t.Logf("reported: %v", found)
	if slices.ContainsFunc(planted, func(s string) bool { return !slices.Contains(found, s) }) || len(before) == 0 {
		t.Fatalf("reported: %v", found)
	}

	fixes := filepath.Join(t.TempDir(), "fixes")
	succeed(t, "fix", "--top=50", "--write", fixes, live, config)
	script := exec.CommandContext(t.Context(), "sh", filepath.Join(fixes, "apply.sh"), live)
	script.Env = append(os.Environ(), "PATH="+filepath.Dir(testenv.Program("kubectl"))+string(os.PathListSeparator)+os.Getenv("PATH"))
	if out, err := script.CombinedOutput(); err != nil {
		t.Fatalf("apply.sh: %v: %s", err, out)
	}
	// fix writes no manifest for an add-on's setting.
	kubectl("delete", "clustersecretstore", "shared")
	if left := reported(); len(left) > 0 {
		t.Errorf("still reported: %v", left)
	}
	if diff := cmp.Diff(before, meant()); diff != "" {
		t.Errorf("expected access (-before +after):\n%s", diff)
	}

	kubectl("-n", "payments-prod", "create", "rolebinding", "stray", "--clusterrole=cluster-admin", "--serviceaccount=ci:search-deployer")
	if found := reported(); !slices.Contains(found, "sa:ci/search-deployer") {
		t.Errorf("the stray binding is not among %v", found)
	}
}
