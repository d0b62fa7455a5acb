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

// commands measures each on the files of a folder.
func (b *bench) commands(ctx context.Context, input, dir string, commands ...string) error {
	for _, command := range commands {
		words := slices.Concat([]string{b.program}, strings.Fields(command), []string{"-f", dir})
		if err := b.row(ctx, input+": `"+command+"`", words...); err != nil {
			return err
		}
	}
	return nil
}
