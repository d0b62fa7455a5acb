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

	"secret-audit/internal/testutil/synth"
)

// This file runs each command on a small cluster to which one dimension is added, at its usual size and at ten times that.

// smallCluster is the number of its namespaces.
const smallCluster = 20

// The commands run in a folder that prepare has made.
var (
	scans = []string{
		"scan -o json", "scan -o html", "scan --baseline cluster.snapshot",
		"gate --base earlier -o markdown", "gate --base small --config-from-base=false -o markdown",
	}
	withSettings = slices.Concat(scans, []string{"review -o json", "fix", "init -"})
	allCommands  = slices.Concat(withSettings, []string{
		"who-can vault/key", "who-can -A", "access sa:team-0000/a", "explain sa:team-0000/a vault/key", "impact sa:team-0000/a",
		"fix vault/key", "guard vault/key --allow sa:team-0000/a", "snapshot saved", "nightly reports",
	})
	withLog = []string{"who-did -A --audit-log log", "scan -o json --audit-log log", "impact sa:team-0000/shop --audit-log log", "fix --audit-log log"}
)

// dimension is one way in which an input grows.
type dimension struct {
	name     string
	usual    int
	write    writer
	commands []string
}

func (b *bench) dimensions(ctx context.Context) []dimension {
	all := []dimension{
		{"subjects", 1000, repeat(moreObjects, "", subject), allCommands},
		{"bindings", 1000, repeat(moreObjects, "", binding), allCommands},
		{"CRDs", 100, repeat(moreObjects, "", customKind), allCommands},
		{"admission policies", 20, func(dir string, n int) error { return writePolicies(filepath.Join(dir, moreObjects), n) }, allCommands},
		{"Rego policies", 10, repeat("policy/NNN.rego", "", policy), []string{"scan -o json --policy policy"}},
		{"exceptions", 300, both(repeat(moreObjects, "", team+leak), repeat(settingsFile, "exceptions:\n", exceptions)), withSettings},
		{"clusters of a fleet", 10, b.writeFleet(ctx), []string{"fleet fleet -o json", "fleet fleet -o html"}},
		{"clusters of a repository", 10, repeat("cluster/NNN/sync.yaml", "", entryPoint+team), slices.Delete(slices.Clone(scans), 2, 3)},
		{"overlays", 30, both(repeat("cluster/NNN/kustomization.yaml", "", overlay), writeOverlaysBase), scans},
		{"log lines", 20_000, writeLog, withLog},
	}
	for _, shape := range slices.Concat(synth.Organisations, synth.Shapes) {
		write := func(dir string, n int) error {
			return synth.Write(filepath.Join(dir, "cluster/more"), slices.Values(shape.Make(n)))
		}
		all = append(all, dimension{shape.Name, shape.Size / 10, write, []string{"scan -o json", "scan -o html", "who-can -A", "fix"}})
	}
	return all
}

const (
	growthFactor = 10
	growthHeader = "\n| Input | Command | CPU, usual | CPU, ten times | Growth | Growth of output | Peak memory |\n|---|---|--:|--:|--:|--:|--:|"
)

func (d dimension) printGrowth(command string, usual, large cost) {
	fmt.Printf("| %d %s | `%s` | %.2f s | %.2f s | %.1f × | %.1f × | %d MiB |\n", d.usual, d.name, command, usual.cpu.Seconds(),
		large.cpu.Seconds(), large.cpu.Seconds()/usual.cpu.Seconds(), float64(large.output+1)/float64(usual.output+1), large.kib>>10)
}

// chosen keeps the dimensions whose names contain $DIMENSION.
func chosen(all []dimension) []dimension {
	return slices.DeleteFunc(all, func(d dimension) bool { return !strings.Contains(d.name, os.Getenv("DIMENSION")) })
}

// growth runs each command once at each size.
func (b *bench) growth(ctx context.Context) error {
	fmt.Println(growthHeader)
	for _, d := range chosen(b.dimensions(ctx)) {
		usual, err := b.prepare(ctx, d.write, d.usual)
		large, failure := b.prepare(ctx, d.write, growthFactor*d.usual)
		if err = errors.Join(err, failure); err != nil {
			return fmt.Errorf("%s: %w", d.name, err)
		}
		for _, command := range d.commands {
			before, err := b.once(ctx, b.capped(usual, command))
			after, failure := b.once(ctx, b.capped(large, command))
			if err = errors.Join(err, failure); err != nil {
				fmt.Printf("| %d %s | `%s` | failed: %q |\n", d.usual, d.name, command, err)
				continue
			}
			d.printGrowth(command, before, after)
		}
	}
	return nil
}

// expected gives each of many teams an entry of expected, and compares each command with its run without settings.
func (b *bench) expected(ctx context.Context) error {
	const teams = 3000
	fmt.Println("\n| Entries of `expected` | Command | CPU without | CPU with | Ratio |\n|---|---|--:|--:|--:|")
	for _, form := range []struct{ name, entry string }{{"by namespace", expectedByName}, {"by selector", expectedBySelector}} {
		dir, err := b.prepare(ctx, both(repeat(moreObjects, "", team), repeat("expected.yaml", "expected:\n", form.entry)), teams)
		if err != nil {
			return err
		}
		for _, command := range []string{"scan -o json", "review -o json", "fix", "init -"} {
			costs, err := b.measure(ctx, b.capped(dir, command), b.capped(dir, command+" --config expected.yaml"))
			if err != nil {
				return err
			}
			without, with := costs[0].cpu.Seconds(), costs[1].cpu.Seconds()
			fmt.Printf("| %d %s | `%s` | %.2f s | %.2f s | %.2f × |\n", teams, form.name, command, without, with, with/without)
		}
	}
	return nil
}

// prepare makes a folder with these in it:
//
//	small/cluster     a small cluster
//	earlier/cluster   the same with a dimension, whose other files lie in earlier/
//	cluster           the same with one more grant, and with those other files beside it
//	cluster.snapshot  a snapshot of cluster
func (b *bench) prepare(ctx context.Context, write writer, n int) (string, error) {
	dir, err := os.MkdirTemp(b.dir, "")
	if err != nil {
		return "", err
	}
	small, earlier := filepath.Join(dir, "small"), filepath.Join(dir, "earlier")
	objects := slices.AppendSeq(synth.Vault(synth.Account(synth.Namespace(0), "a")), synth.Cluster(smallCluster))
	change := synth.Grant("", "new", synth.Rule("list", "", "secrets"), synth.Group("new"))
	save := exec.CommandContext(ctx, b.program, "snapshot", "cluster.snapshot", "-f", "cluster")
	save.Dir = dir
	return dir, errors.Join(
		synth.Write(filepath.Join(small, "cluster"), slices.Values(objects)),
		os.CopyFS(earlier, os.DirFS(small)),
		write(earlier, n),
		os.CopyFS(dir, os.DirFS(earlier)),
		synth.Write(filepath.Join(dir, "cluster", "change"), slices.Values(change)),
		save.Run())
}

// capped runs a command in a folder, with at most a minute of CPU time and 2 GiB. It may end with findings or gaps.
func (b *bench) capped(dir, command string) []string {
	if !strings.HasPrefix(command, "fleet") {
		command += " -f cluster"
	}
	return []string{"env", "-C", dir, "sh", "-c", caps + `"$0" ` + command + ` || case $? in 1 | 3) ;; *) false ;; esac`, b.program}
}

const caps = "ulimit -t 60; ulimit -d 2097152; "
