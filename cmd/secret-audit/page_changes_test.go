package main

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"secret-audit/internal/testutil/synth"
)

func TestThePageSaysWhatBecameOfTheAccess(t *testing.T) {
	readsAll := synth.Rule("list", "", "secrets")
	before := filepath.Join(t.TempDir(), "before.snapshot")
	succeed(t, "snapshot", before, "-f", saveAll(t, synth.Grant("", "ann", readsAll, synth.User("ann"))))
	earlier := open(t, "-f", before)
	earlier.visit("view=findings")
	link := evaluate[string](earlier, `document.querySelector("article h3 a").hash`)

	inGroup := []string{"-f", saveAll(t, synth.Grant("", "ops", readsAll, synth.Group("ops"))), "--identities", save(t, "members.csv", "group,member\nops,ann\n")}
	for _, c := range []struct {
		input []string
		want  string
	}{
		{inGroup, "The access remains"},
		{slices.Concat(inGroup, []string{"--baseline", before}), "The access remains"},
		{[]string{"-f", saveAll(t, synth.Grant("prod", "ann", readsAll, synth.User("ann")))}, "Part of the access remains"},
		{[]string{"-f", saveAll(t, synth.Grant("", "bo", readsAll, synth.User("bo"))), "--baseline", before}, "The access is gone"},
		{[]string{"-f", demo, "-n", "ci"}, "the access may remain"},
	} {
		p := open(t, c.input...)
		p.visit(link)
		p.shows(c.want, "user:ann")
		if slices.Contains(c.input, "--baseline") {
			p.visit("view=overview")
			p.shows("1 finding resolved")
			if isKept := strings.Contains(p.text(), "which still has access"); isKept != (c.want == "The access remains") {
				t.Errorf("the first screen disagrees that %q:\n%s", c.want, p.text())
			}
		}
	}
}

func TestThePageShowsChangedMembersAndSettings(t *testing.T) {
	cluster := saveAll(t, []synth.Object{synth.Bind("", "admins", "ClusterRole", "cluster-admin", synth.Group("admins"))})
	dir := filepath.Join(t.TempDir(), "reports")
	invoke(t, "nightly", dir, "-f", cluster, "--identities", save(t, "members.csv", "group,member\nadmins,ann\n"))
	p := open(t, "-f", cluster, "--baseline", filepath.Join(dir, "last.snapshot"),
		"--identities", save(t, "members.csv", "group,member\nadmins,ann\nadmins,cy\n"),
		"--config", save(t, "settings.yaml", "exceptions: [{rule: cluster-wide-secret-access, subject: 'group:admins', reason: on call}]"))
	for _, view := range []string{"overview", "changes"} {
		p.visit("view=" + view)
		p.shows("user:cy joined group:admins", "Added to the settings' exceptions")
	}
}

func TestThePageOfAFleet(t *testing.T) {
	pay := &corev1.Namespace{ObjectMeta: synth.Named("", "pay")}
	pay.Labels = map[string]string{"team": "payments"}
	usual := []synth.Object{
		pay,
		synth.Bind("web", "devs", "ClusterRole", "edit", synth.User("ann"), synth.User("bo")),
		synth.Bind("", "admins", "ClusterRole", "cluster-admin", synth.User("root")),
	}
	dir := t.TempDir()
	for _, name := range []string{"east", "north", "south"} {
		succeed(t, "snapshot", filepath.Join(dir, name+".snapshot"), "-f", saveAll(t, usual))
	}
	succeed(t, "snapshot", filepath.Join(dir, "west.snapshot"), "-f", saveAll(t, usual[:2], []synth.Object{
		synth.Bind("pay", "ann", "ClusterRole", "edit", synth.User("ann")),
		synth.Bind("", "admins", "ClusterRole", "cluster-admin", synth.User("abe"), synth.User("root")),
	}))
	p := open(t, "fleet", dir, "--config", save(t, "settings.yaml", "owners: {label: team}"))
	p.checkRows("the fleet's differences", []string{"user:abe every Secret west 3", "user:ann pay/* west 3"},
		`[...document.querySelector("#view section").querySelectorAll("tbody tr")].map((row) => [...row.cells].map((cell) => cell.textContent).join(" "))`)
	p.lacks("user:abe in 4 clusters")

	const people = `[...document.querySelectorAll("#people tbody td:first-child .name")].map((name) => name.textContent)`
	for filter, want := range map[string][]string{
		"cluster=east":                {"user:ann", "user:bo", "user:root"},
		"namespace=pay":               {"user:abe", "user:ann", "user:root"},
		"cluster=east&owner=payments": {"user:root"},
	} {
		p.visit("view=fleet&" + filter)
		p.checkRows("the people of "+filter, want, people)
	}
}
