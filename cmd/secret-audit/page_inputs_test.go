package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"secret-audit/internal/testutil/synth"
)

const clusters = "../../testdata/clusters/"

func TestThePageAnswersWithIdentities(t *testing.T) {
	members := save(t, "members.csv", "group,member\nreleasers,group:sre\nsre,group:interns\ninterns,ann@example.com\n")
	const cluster = clusters + "cloud-identity/cluster.yaml"
	mapped := save(t, "aws-auth.yaml", `{apiVersion: v1, kind: ConfigMap, metadata: {name: aws-auth, namespace: kube-system}, data: {
		mapRoles: '[{rolearn: "arn:aws:iam::111122223333:role/dev", username: "dev:{{SessionName}}", groups: ["system:masters"]}]'}}`)
	google := save(t, "policy.json", `{"bindings": [{"role": "roles/container.developer", "members": ["domain:example.org"]},
		{"role": "roles/container.admin", "members": ["user:cleo@example.com"], "condition": {"title": "on call", "expression": "true"}}]}`)
	for name, c := range map[string]struct{ input, readers []string }{
		"a role and nested groups": {
			[]string{"-f", cluster, "--identities", members},
			[]string{
				"user:ann@example.com", "group:interns", "user:sam", "sa:jobs/on-aws", "user:release",
				"user:arn:aws:sts::111122223333:assumed-role/release/ann", "user:arn:aws:iam::111122223333:role/teams/Release",
			},
		},
		"a username's template": {[]string{"-f", demo, "-f", mapped}, []string{"user:dev:ann"}},
		"a cloud's grants":      {[]string{"-f", demo, "--identities", google}, []string{"user:anyone@Example.org", "user:cleo@example.com"}},
	} {
		t.Run(name, func(t *testing.T) {
			p := open(t, c.input...)
			p.checkReaders("prod/*", c.input...)
			for _, subject := range c.readers {
				if len(p.checkReach(subject, c.input...)) == 0 {
					t.Errorf("%s reads nothing", subject)
				}
			}
			p.checkReach("user:arn:aws:sts::444455556666:assumed-role/release/ann", c.input...)
		})
	}
}

func TestThePageAnswersBehindAGuard(t *testing.T) {
	const cluster = clusters + "guarded/cluster.yaml"
	guard := save(t, "guard.yaml", succeed(t, "guard", "shop/db", "--allow", "sa:ci/deployer", "-f", cluster))
	input := []string{"-f", cluster, "-f", guard, "--identities", save(t, "members.csv", "group,member\ndevs,ann\n")}
	p := open(t, input...)
	for _, secrets := range []string{"shop/*", "shop/theme", "shop/later", "shop/backup-token", "shop/db"} {
		p.checkReaders(secrets, input...)
	}
	p.shows("Refused by the admission policy guard.shop.db")
	for _, subject := range []string{"group:devs", "sa:ci/previews", "sa:ci/deployer", "user:ann"} {
		p.checkReach(subject, input...)
	}
	p.shows("guard.shop.db")

	p = open(t, "-f", cluster, "--config", save(t, "settings.yaml", "protect: [{secrets: shop/db, allow: [sa:ci/deployer]}]"))
	p.shows("Guard shop/db")
	p.visit("view=fixes")
	p.shows("kubectl secret-audit guard shop/db")
}

func TestThePageTellsConditionalRoutesApart(t *testing.T) {
	input := []string{"-f", demo, "-f", saveAll(t,
		synth.Grant("", "hooks", synth.Rule("create", "admissionregistration.k8s.io", "mutatingwebhookconfigurations"), synth.User("hook")))}
	p := open(t, input...)
	p.checkReach("user:hook", input...)
	p.shows("only conditional access")
	p.checkReaders("prod/db", input...)
	p.expect(`[...document.querySelectorAll(".graph .conditional .name")].some((name) => name.textContent === "user:hook")`)
	p.expect(`![...document.querySelectorAll(".graph .conditional .name")].some((name) => name.textContent === "user:sam")`)
}

func TestThePageOpensOnAllTargets(t *testing.T) {
	dir := t.TempDir()
	must(t, os.CopyFS(filepath.Join(dir, "prod"), os.DirFS(demo)))
	must(t, os.CopyFS(filepath.Join(dir, "edge"), os.DirFS(saveAll(t, synth.Grant("cdn", "ed", synth.Rule("get", "", "secrets"), synth.User("ed"))))))
	put(t, dir, ".secret-audit.yaml", "targets: [{name: edge, paths: [edge]}, {name: prod, paths: [prod]}]")
	t.Chdir(dir)
	p := open(t, "-f", ".")
	p.visit("view=subjects")
	p.shows("user:ed", "user:sam")
	p.checkReaders("prod/db", "-f", "prod")
	p.shows("Cluster prod", "prod/db is not in the input of edge")
	p.checkReach("user:ed", "-f", "edge")

	p.filters = "cluster=edge"
	p.lookUp("prod/db")
	p.shows("The filter leaves out prod/db in prod")
	p.lacks("Who can read")
}

func TestThePageNamesWhatWasMeant(t *testing.T) {
	p := open(t, "-f", demo)
	for typed, meant := range map[string]string{
		"prod/bd": "prod/db", "prdo/db": "prod/db", "prud": "prod/*", "user:sma": "user:sam", "group:sam": "user:sam", "sa:ci/deploer": "sa:ci/deployer",
	} {
		p.lookUp(typed)
		p.shows("is not in the input", "These names are near", meant)
		p.lacks("can read")
	}
}

func TestThePageFiltersExactly(t *testing.T) {
	objects := []synth.Object{
		synth.Bind("preprod", "tester", "ClusterRole", "edit", synth.User("tester")),
		synth.Bind("", "root", "ClusterRole", "cluster-admin", synth.User("root")),
	}
	for _, name := range []string{"a", "b", "prod", "preprod"} {
		ns := &corev1.Namespace{ObjectMeta: synth.Named("", name)}
		ns.Labels = map[string]string{"team": "team-" + name}
		objects = append(objects, ns, synth.Bind(name, "bot", "ClusterRole", "edit", synth.Account("ci", "bot-"+name)),
			&corev1.ConfigMap{ObjectMeta: synth.Named(name, "app"), Data: map[string]string{"DB_PASSWORD": plant()}})
	}
	input := []string{"-f", saveAll(t, objects), "--config", save(t, "settings.yaml", "owners: {label: team}")}
	var owned []string
	for _, f := range ask(t, input...).Findings {
		if f.Owner == "team-prod" {
			owned = append(owned, f.Fingerprint)
		}
	}
	p := open(t, input...)
	for _, filter := range []string{"namespace=prod", "owner=team-prod"} {
		p.visit(filter + "&view=findings")
		p.checkRows("scan", owned, `[...document.querySelectorAll("#view section:first-of-type h3 a")].map((a) => new URLSearchParams(a.hash).get("finding"))`)
		p.shows(fmt.Sprint(len(owned), " open findings"), "1 finding from elsewhere")
		for _, view := range []string{"overview", "subjects", "map"} {
			p.visit(evaluate[string](p, fmt.Sprintf(`document.querySelector('[data-key="tab %s"]').hash`, view)))
			p.shows("Showing only", strings.Replace(filter, "=", ": ", 1), "sa:ci/bot-prod")
			p.lacks("user:tester")
		}
		p.visit(filter + "&view=lookup&lookup=user:tester")
		p.shows("It also reaches Secrets that the filter leaves out")
		p.click("Show them too")
		p.shows("preprod/*")
		p.lacks("Showing only")
	}
}
