package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"secret-audit/internal/testutil/synth"
)

// fleet joins clusters that are made from one base, and that each have an admin of their own.
func (b *bench) fleet(ctx context.Context) error {
	const clusters, namespaces = 200, 100
	base, own, saved := filepath.Join(b.dir, "base"), filepath.Join(b.dir, "own"), filepath.Join(b.dir, "fleet")
	baseSnapshot := base + ".snapshot"
	err := errors.Join(
		os.Mkdir(saved, 0o750),
		synth.Write(base, synth.Dumped(synth.Cluster(namespaces))),
		exec.CommandContext(ctx, b.program, "snapshot", baseSnapshot, "-f", base).Run())
	for i := 0; i < clusters && err == nil; i++ {
		name := fmt.Sprint("cluster-", i)
		err = errors.Join(
			synth.Write(own, slices.Values(synth.Grant("", name, synth.Rule("list", "", "secrets"), synth.User(name)))),
			exec.CommandContext(ctx, b.program, "snapshot", filepath.Join(saved, name+".snapshot"), "-f", baseSnapshot, "-f", own).Run())
	}
	if err != nil {
		return err
	}
	return b.row(ctx, fmt.Sprintf("`fleet -o json` of %d snapshots of %d namespaces", clusters, namespaces), b.program, "fleet", saved, "-o", "json")
}
