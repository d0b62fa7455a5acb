package main

import (
	"os"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

// documentedAddon is the settings of the manual's example of an add-on.
func documentedAddon(t *testing.T) string {
	t.Helper()
	text, err := os.ReadFile("../../docs/extending.md")
	must(t, err)
	_, rest, _ := strings.Cut(string(text), "```yaml .secret-audit.yaml\n")
	settings, _, _ := strings.Cut(rest, "```")
	return settings
}

func sandboxedJobRunner(t *testing.T) []string {
	t.Helper()
	cluster := sketch{
		Runs:     []deployment{{Name: "jobs/job-runner", Image: "example.com/platform/job-runner:1", Args: []string{"--namespaces=dev"}}},
		Binds:    []string{"sa:jobs/job-runner job-runner job-runner"},
		May:      []string{"user:ann create runs.jobs.example.com"},
		Settings: documentedAddon(t),
	}
	objects := `[{apiVersion: v1, kind: ConfigMap, metadata: {name: job-runner, namespace: jobs}, data: {sandbox: "true"}}]`
	must(t, yaml.Unmarshal([]byte(objects), &cluster.Objects))
	return cluster.write(t)
}

func TestOwnAddonOfTheManualIsClosedByItsSetting(t *testing.T) {
	sandboxed := sandboxedJobRunner(t)
	sameLines(t, nil, throughAddons(ask(t, append(sandboxed, "who-can", "-A", "--conditional")...)))
	sameLines(t, []string{"sa:jobs/job-runner cluster-wide-secret-access job-runner"}, accessFindings(ask(t, append(sandboxed, "scan")...)))
}

func TestOwnAddonReplacesTheBuiltInOne(t *testing.T) {
	cluster := sketches(t, addonClusters+"/flux.yaml")[0]
	cluster.Settings = "addons: [{name: flux, title: Flux, routes: [{group: helm.toolkit.fluxcd.io, kinds: [HelmRelease], gives: secrets}]}]"
	got := throughAddons(ask(t, append(cluster.write(t), "who-can", "-A", "--conditional")...))
	sameLines(t, []string{"user:releaser conditional dev/* operator/flux"}, got)
}

func TestOwnAddonMistakesHaveTheirLine(t *testing.T) {
	settings := documentedAddon(t)
	for _, mistake := range []struct{ right, wrong, want string }{
		{"name: job-runner", "name: Job Runner", "settings.yaml:2: an add-on needs a name"},
		{", images: [platform/job-runner]", "", "settings.yaml:5: a controller needs a name and images"},
		{"flag:", "flags:", "settings.yaml:7: unknown key flags"},
		{`flag: --namespaces, default: "*"`, "before: [soon]", "settings.yaml:7: before must list versions"},
		{`is: "true"`, `is: "("`, "settings.yaml:8: this is not a valid regular expression"},
		{"configMap: job-runner, ", "", "settings.yaml:8: key goes with configMap"},
		{"!sandboxed", "!sandbox", "settings.yaml:10: the add-on has no setting sandbox"},
		{"gives: pods", "gives: nodes", "settings.yaml:10: gives must be"},
		{"gives: pods", "gives: stored", "settings.yaml:10: gives: object and gives: stored go with each"},
		{"gives: pods", "gives: pods\n        metBy: [{kinds: [Secret]}]", "settings.yaml:10: metBy goes with if"},
		{"gives: pods", "gives: pods\n        if: so\n        metBy: [{kinds: [Secret], in: beside}]", "settings.yaml:10: in metBy, an account and in: beside go with each"},
		{"kinds: [Run]", "kinds: Run", "settings.yaml:11: this value has the wrong form"},
		{"{job-runner: job-runner}", "{}", "settings.yaml:17: stock needs"},
	} {
		file := save(t, "settings.yaml", strings.Replace(settings, mistake.right, mistake.wrong, 1))
		if o := invoke(t, "scan", "-f", demo, "--config", file); o.code != 2 || !strings.Contains(o.err, mistake.want) {
			t.Errorf("want exit 2 and %q, got exit %d and %q", mistake.want, o.code, o.err)
		}
	}
}
