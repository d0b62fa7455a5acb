package main

import (
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/testutil/synth"
)

// reviewed is a sprawl with labelled namespaces, and some subjects that reach into all of them.
func (s sprawl) reviewed() []synth.Object {
	objects := s.objects()
	for _, o := range objects {
		if ns, ok := o.(*corev1.Namespace); ok {
			ns.Labels = map[string]string{"tier": fmt.Sprint(s.IntN(14)), "team": pick(s.round, "red", "blue")}
		}
	}
	return slices.Concat(objects,
		synth.Grant("", "all", synth.Rule("list", "", "secrets"), synth.User("red-admin"), synth.User("auditor")),
		synth.Grant("", "named", synth.Rule("get", "", "secrets", "one"), synth.User("blue-bot")),
		synth.Grant("", "exec", synth.Rule("create", "", "pods/exec"), synth.User("blue-oncall")),
		synth.Grant("", "pods", synth.Rule("create", "", "pods"), synth.User("blue-bot")))
}

func TestReviewEqualsWhoCan(t *testing.T) {
	config := save(t, "settings.yaml", `
owners: {label: team}
expected:
  - {subjects: ["user:{owner}-*", "sa:{namespace}/*"], reason: their own}
  - {subjects: ["user:auditor"], namespaces: tier=0, reason: audits these}
`)
	for seed := range uint64(3) {
		s := sprawl{round{Rand: rand.New(rand.NewPCG(seed, 2))}, sprawlSize} //nolint:gosec // It is meant to repeat.
		objects := s.reviewed()
		input := []string{"-f", saveAll(t, objects), "--config", config}
		access := func(args ...string) []api.Access { return ask(t, slices.Concat(args, input)...).Access }
		if diff := cmp.Diff(access("who-can", "-A"), access("review")); diff != "" {
			t.Errorf("seed %d: review differs from who-can -A:\n%s", seed, diff)
		}

		// want says of each entry of a selected namespace whether it is expected in all that have it.
		want := map[string]bool{}
		key := func(a api.Access) string { return fmt.Sprint(a.Subject, a.Secrets, a.Level) }
		for _, o := range objects {
			if o.GetLabels()["tier"] != "0" {
				continue
			}
			entries := access("who-can", "-n", o.GetName())
			if diff := cmp.Diff(entries, access("review", "-l", "kubernetes.io/metadata.name="+o.GetName())); diff != "" {
				t.Errorf("seed %d: review differs from who-can -n %s:\n%s", seed, o.GetName(), diff)
			}
			for _, a := range entries {
				soFar, seen := want[key(a)]
				want[key(a)] = a.Expected && (soFar || !seen)
			}
		}
		got := map[string]bool{}
		entries := access("review", "-l", "tier=0")
		for _, a := range entries {
			got[key(a)] = a.Expected
		}
		if diff := cmp.Diff(want, got); diff != "" || len(got) != len(entries) {
			t.Errorf("seed %d: review repeats an entry, or differs from who-can in its namespaces:\n%s", seed, diff)
		}
		if !got[key(api.Access{Subject: ident.User("auditor"), Secrets: ident.Everything, Level: api.Direct})] {
			t.Errorf("seed %d: a cluster-wide reader is not expected, though it is in every selected namespace", seed)
		}
	}
}

func TestReviewIsWholeInEveryFormat(t *testing.T) {
	const readers = 800
	objects := []synth.Object{&corev1.Namespace{ObjectMeta: synth.Named("", "shop")}}
	for i := range readers {
		objects = append(objects, synth.Grant("shop", fmt.Sprint("g", i), synth.Rule("get", "", "secrets"), synth.User(fmt.Sprint("reader-", i)))...)
	}
	dir := saveAll(t, objects)
	for _, format := range []string{"table", "markdown", "html", "csv"} {
		if n := strings.Count(succeed(t, "review", "-f", dir, "-o", format), "user:reader-"); n != readers {
			t.Errorf("-o %s names %d of %d readers", format, n, readers)
		}
	}
	rows, err := csv.NewReader(strings.NewReader(succeed(t, "review", "-f", dir, "-o", "csv"))).ReadAll()
	must(t, err)
	if entries := ask(t, "review", "-f", dir).Access; len(rows) != len(entries)+1 {
		t.Errorf("%d rows for %d entries", len(rows), len(entries))
	}
}

// markupReview has markup as a reason, a subject, a group's member and a binding.
func markupReview(t *testing.T) []string {
	t.Helper()
	quoted := fmt.Sprintf("%q", markup)
	more := save(t, "more.yaml", `
{apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {owner: shop}}}
---
{apiVersion: user.openshift.io/v1, kind: Group, metadata: {name: `+quoted+`}, users: [`+quoted+`, `+strings.Repeat("long", 100)+`]}
`)
	config := save(t, "settings.yaml", `{owners: {label: owner}, expected: [{subjects: ["user:*"], reason: `+quoted+`}]}`)
	before := t.TempDir() + "/before.snapshot"
	succeed(t, "snapshot", before, "-f", demo)
	return []string{"review", "-f", markupCluster(t), "-f", more, "--config", config, "--baseline", before}
}

func TestReviewInABrowser(t *testing.T) {
	p := open(t, markupReview(t)...)
	p.expect(`["Owner: shop", "yes: =1+1</script>", "Members: =1+1</script>"].every((text) => document.body.innerText.includes(text))`)
	p.expect(`document.images.length === 0 && document.scripts.length === 0 && document.title !== "run"`)
	p.expect(`[...document.querySelectorAll("html, td")].every((box) => box.scrollWidth <= box.clientWidth + 1)`)
	p.expect(`[...document.querySelectorAll(".part")].every((part) => part.querySelector("thead h2") && part.querySelector(".sign"))`)

	// On a phone, each cell has most of the width and says what it is. The page follows a dark screen.
	const cells = `[...document.querySelectorAll(".entries td[data-label]")]`
	dark := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: "dark"}}
	p.resize(360)
	p.emulate(emulation.SetEmulatedMediaParams{Media: "screen", Features: dark})
	p.expect(`innerWidth === 360 && getComputedStyle(document.body).backgroundColor !== "rgb(255, 255, 255)"`)
	p.expect(`[...document.querySelectorAll("html, td")].every((box) => box.scrollWidth <= box.clientWidth + 1)`)
	p.expect(cells + `.length > 0 && ` + cells + `.every((cell) => cell.clientWidth > 300)`)
	p.expect(cells + `.every((cell) => cell.cellIndex === 0 || getComputedStyle(cell, "::before").content.includes(cell.dataset.label))`)

	// Paper is white, and has every row as a row of a table.
	p.resize(700)
	p.emulate(emulation.SetEmulatedMediaParams{Media: "print", Features: dark})
	p.expect(`getComputedStyle(document.body).backgroundColor === "rgb(255, 255, 255)"`)
	p.expect(`[...document.querySelectorAll("td, th")].every((cell) => cell.checkVisibility() && getComputedStyle(cell).display === "table-cell")`)
	p.expect(`[...document.querySelectorAll("html, td")].every((box) => box.scrollWidth <= box.clientWidth + 1)`)
}
