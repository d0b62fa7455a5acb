package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"secret-audit/internal/source/live"
	"secret-audit/internal/testutil/synth"
	"secret-audit/internal/testutil/testenv"
)

// files measures a dump beside jq. All that a ratio is taken of runs in turns.
func (b *bench) files(ctx context.Context) error {
	const namespaces, asked = 5000, "team-0001/shop-env"
	dump, double := filepath.Join(b.dir, "dump"), filepath.Join(b.dir, "double")
	policies, snapshot := filepath.Join(b.dir, "policies.yaml"), filepath.Join(b.dir, "dump.snapshot")
	err := errors.Join(
		writePolicies(policies, 50),
		synth.Write(dump, synth.Dumped(synth.Cluster(namespaces))),
		synth.Write(double, synth.Dumped(synth.Cluster(2*namespaces))),
		exec.CommandContext(ctx, b.program, "snapshot", snapshot, "-f", dump).Run())
	if err != nil {
		return err
	}
	files, _ := filepath.Glob(filepath.Join(dump, "*.json")) // The pattern is sound.
	var size int64
	for _, file := range files {
		if info, err := os.Stat(file); err == nil {
			size += info.Size()
		}
	}
	scan := func(input string) []string { return []string{b.program, "-o", "json", "-f", input} }
	whoCan := func(input string) []string { return []string{b.program, "who-can", asked, "-f", input} }
	return errors.Join(
		b.row(ctx, "`scan` of the demo", b.program, "-f", "examples/shop"),
		b.rows(ctx,
			work{fmt.Sprintf("`scan -o json` of %d namespaces, %d MB", namespaces, size/1e6), scan(dump)},
			work{"`jq empty` on the same files", append([]string{"jq", "empty"}, files...)},
			work{"the scan with 50 admission policies", append(scan(dump), "-f", policies)},
			work{"the scan with twice the namespaces", scan(double)},
			work{"`scan -o html`", []string{b.program, "-o", "html", "-f", dump}},
			work{"`fix`", []string{b.program, "fix", "-f", dump}},
			work{"`who-can` for one Secret", whoCan(dump)},
			work{"the same from a snapshot", whoCan(snapshot)}),
		b.checkPlanted(namespaces),
		b.checkScan(ctx, scan(double), 2*namespaces),
		b.page(ctx, dump, asked))
}

// checkScan runs a scan once more, since only the first row's output is kept.
func (b *bench) checkScan(ctx context.Context, scan []string, namespaces int) error {
	if _, err := b.once(ctx, scan); err != nil {
		return err
	}
	return b.checkPlanted(namespaces)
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

// startCluster runs a control plane with a generated cluster, and makes it the one that later commands talk to.
func startCluster(ctx context.Context, dir string, namespaces int) (*testenv.Plane, error) {
	plane, err := testenv.Start(ctx, dir)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(plane.Load(ctx, synth.Cluster(namespaces)), os.Setenv("KUBECONFIG", plane.Kubeconfig)); err != nil {
		plane.Stop()
		return nil, err
	}
	return plane, nil
}

func (b *bench) live(ctx context.Context) error {
	const namespaces = 500
	plane, err := startCluster(ctx, b.dir, namespaces)
	if err != nil {
		return err
	}
	defer plane.Stop()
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
