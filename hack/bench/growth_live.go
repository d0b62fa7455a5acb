package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"secret-audit/internal/testutil/testenv"
)

// This file grows the input of the commands that need a server.

var withServer = []string{"verify --qps 10000", "role"}

// liveGrowth gives each size of a dimension a control plane of its own.
func (b *bench) liveGrowth(ctx context.Context) error {
	fmt.Println(growthHeader)
	for _, d := range chosen([]dimension{
		{"subjects", 1000, repeat(moreObjects, "", subject), withServer},
		{"bindings", 1000, repeat(moreObjects, "", binding), withServer},
		{"CRDs", 50, repeat(moreObjects, "", customKind), withServer},
	}) {
		usual, err := b.onServer(ctx, d, d.usual)
		large, failure := b.onServer(ctx, d, growthFactor*d.usual)
		if err = errors.Join(err, failure); err != nil {
			return fmt.Errorf("%s: %w", d.name, err)
		}
		for i, command := range d.commands {
			d.printGrowth(command, usual[i], large[i])
		}
	}
	return nil
}

// onServer gives the cost of each of a dimension's commands, on a server that holds a small cluster and n of that dimension.
func (b *bench) onServer(ctx context.Context, d dimension, n int) ([]cost, error) {
	dir, err := os.MkdirTemp(b.dir, "")
	if err != nil {
		return nil, err
	}
	plane, err := startCluster(ctx, dir, smallCluster)
	if err != nil {
		return nil, err
	}
	defer plane.Stop()
	if err := d.write(dir, n); err != nil {
		return nil, err
	}
	// The first round cannot create the objects of the kinds that it defines. The second finds all others there.
	const create = `"$0" create namespace vault
"$0" create --validate=false -f "$1" || ! "$0" create --validate=false -f "$1" 2>&1 | grep -v -e AlreadyExists -e ' created$'`
	if said, err := exec.CommandContext(ctx, "sh", "-ec", create, testenv.Program("kubectl"), filepath.Join(dir, moreObjects)).CombinedOutput(); err != nil {
		return nil, fmt.Errorf("%w: %s", err, said[max(0, len(said)-500):])
	}
	if err := errors.Join(plane.StartControllers(ctx), plane.Settle(ctx)); err != nil {
		return nil, err
	}
	costs := make([]cost, len(d.commands))
	for i, command := range d.commands {
		if costs[i], err = b.once(ctx, []string{"sh", "-c", caps + `exec "$0" ` + command, b.program}); err != nil {
			return nil, err
		}
	}
	return costs, nil
}
