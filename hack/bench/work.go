package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"secret-audit/internal/source/live"
	"secret-audit/internal/testutil/synth"
	"secret-audit/internal/testutil/testenv"
)

func (b *bench) files(ctx context.Context) error {
	policies := filepath.Join(b.dir, "policies.yaml")
	err := errors.Join(writePolicies(policies, 50), b.row(ctx, "`scan` of the demo", b.program, "-f", "examples/shop"))
	for _, n := range []int{500, 5000} {
		dir := filepath.Join(b.dir, fmt.Sprint(n))
		if err = errors.Join(err, synth.Write(dir, synth.Dumped(synth.Cluster(n)))); err != nil {
			return err
		}
		files, _ := filepath.Glob(filepath.Join(dir, "*.json")) // The pattern is sound.
		var size int64
		for _, file := range files {
			if info, err := os.Stat(file); err == nil {
				size += info.Size()
			}
		}
		err = errors.Join(
			b.rows(ctx,
				work{fmt.Sprintf("`scan -o json` of %d namespaces, %d MB", n, size/1e6), []string{b.program, "-f", dir, "-o", "json"}},
				work{"the same with 50 admission policies", []string{b.program, "-f", dir, "-f", policies, "-o", "json"}},
				work{"`jq empty` on the same files", append([]string{"jq", "empty"}, files...)}),
			b.checkPlanted(n),
			b.commands(ctx, fmt.Sprint(n, " namespaces"), dir, "who-can team-0001/shop-env", "scan -o html", "fix"),
			exec.CommandContext(ctx, b.program, "snapshot", dir+".snapshot", "-f", dir).Run(),
			b.commands(ctx, fmt.Sprint("a snapshot of ", n, " namespaces"), dir+".snapshot", "who-can team-0001/shop-env"))
	}
	const twice = 10000
	dir := filepath.Join(b.dir, fmt.Sprint(twice))
	return errors.Join(err, synth.Write(dir, synth.Dumped(synth.Cluster(twice))), b.commands(ctx, fmt.Sprint(twice, " namespaces"), dir, "scan -o json"), b.checkPlanted(twice))
}

// checkPlanted makes sure that the speed was not bought with a wrong answer.
func (b *bench) checkPlanted(namespaces int) error {
	var report struct {
		Complete bool `json:"complete"`
		Findings []struct {
			Rule string `json:"rule"`
		} `json:"findings"`
	}
	if err := b.decodeOutput(&report); err != nil {
		return err
	}
	found := map[string]int{}
	for _, f := range report.Findings {
		found[f.Rule]++
	}
	for rule, want := range synth.Planted(namespaces) {
		if found[rule] != want || !report.Complete {
			return fmt.Errorf("%d findings of %s, and %d were planted", found[rule], rule, want)
		}
	}
	return nil
}

func (b *bench) live(ctx context.Context) error {
	const namespaces = 500
	plane, err := testenv.Start(ctx, b.dir)
	if err != nil {
		return err
	}
	defer plane.Stop()
	if err := errors.Join(plane.Load(ctx, synth.Cluster(namespaces)), os.Setenv("KUBECONFIG", plane.Kubeconfig)); err != nil {
		return err
	}
	var lists []string
	for _, k := range slices.Concat(live.Identities, live.Workloads, live.Referrers, live.Records, []live.Kind{live.ConfigMaps, live.Secrets}) {
		lists = append(lists, k.Path(""))
	}
	return errors.Join(
		b.rows(ctx,
			work{"live `scan -o json` of 500 namespaces", []string{b.program, "-o", "json"}},
			work{"`kubectl get --raw` of the same lists, in turn", append([]string{"sh", "-ec", `for list; do kubectl get --raw "$list"; done`, "sh"}, lists...)}),
		b.checkPlanted(namespaces),
		b.row(ctx, "live `who-can` for one Secret", b.program, "who-can", synth.Namespace(namespaces/2)+"/shop-env"))
}

func (b *bench) gate(ctx context.Context) error {
	const manifests = 1000
	dir, n := filepath.Join(b.dir, "repository"), 0
	err := os.Mkdir(dir, 0o750)
	for o := range synth.Cluster(manifests) {
		text, resource, failure := synth.Encode(o)
		if resource == "pods" || resource == "replicasets" {
			continue
		}
		text, invalid := yaml.JSONToYAML(text)
		err = errors.Join(err, failure, invalid, os.WriteFile(filepath.Join(dir, fmt.Sprint(n, ".yaml")), text, 0o600))
		n++
		if n == manifests {
			break
		}
	}
	commit := exec.CommandContext(ctx, "sh", "-ec", "git init -q; git add .; git -c user.name=bench -c user.email=bench@example.com commit -qm base")
	commit.Dir = dir
	change := synth.Grant("", "new", synth.Rule("list", "", "secrets"), synth.Group("new"))
	if err = errors.Join(err, commit.Run(), synth.Write(dir, slices.Values(change))); err != nil {
		return err
	}
	return b.row(ctx, "`gate` over 1000 manifests in git", "env", "-C", dir, b.program, "gate", "--base", "HEAD", "--fail-on", "none")
}

// shapes measures each at half its size too: a quadratic method would take four times as long.
func (b *bench) shapes(ctx context.Context) error {
	for i, shape := range synth.Shapes {
		half, whole := filepath.Join(b.dir, fmt.Sprint("half", i)), filepath.Join(b.dir, fmt.Sprint("whole", i))
		err := errors.Join(synth.Write(half, slices.Values(shape.Make(shape.Size/2))), synth.Write(whole, slices.Values(shape.Make(shape.Size))))
		for _, command := range []string{"scan -o json", "who-can vault/key", "explain sa:team-0000/a vault/key", "fix", "fix vault/key"} {
			words := append([]string{b.program}, strings.Fields(command+" -f")...)
			costs, failure := b.measure(ctx, slices.Concat(words, []string{half}), slices.Concat(words, []string{whole}))
			if err = errors.Join(err, failure); err != nil {
				return err
			}
			small, large := costs[0], costs[1]
			fmt.Printf("| %d %s: `%s` | %.2f s (half: %.2f) | %d MiB (half: %d) |\n",
				shape.Size, shape.Name, strings.Replace(command, " sa:team-0000/a vault/key", "", 1), large.time.Seconds(), small.time.Seconds(), large.kib>>10, small.kib>>10)
		}
	}
	return nil
}
