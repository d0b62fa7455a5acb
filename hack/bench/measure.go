package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
)

type bench struct{ program, dir string }

type cost struct {
	time time.Duration
	// cpu is the user and system time, with that of child processes.
	cpu time.Duration
	kib int
	// output is the size of standard output.
	output int64
}

// measure runs each command three times, and gives its median time and its highest peak. The commands take turns, since
// a machine's speed drifts. The first one runs last, so that its output is what stays in b.output.
func (b *bench) measure(ctx context.Context, commands ...[]string) ([]cost, error) {
	runs := make([][]cost, len(commands))
	for range 3 {
		for i, command := range slices.Backward(commands) {
			c, err := b.once(ctx, command)
			if err != nil {
				return nil, fmt.Errorf("%v: %w", command, err)
			}
			runs[i] = append(runs[i], c)
		}
	}
	costs := make([]cost, len(commands))
	for i, all := range runs {
		slices.SortFunc(all, func(a, b cost) int { return cmp.Compare(a.time, b.time) })
		costs[i] = cost{time: all[1].time, output: all[1].output, kib: max(all[0].kib, all[1].kib, all[2].kib)}
		slices.SortFunc(all, func(a, b cost) int { return cmp.Compare(a.cpu, b.cpu) })
		costs[i].cpu = all[1].cpu
	}
	return costs, nil
}

// once has GNU time take the peak: a child of this process would report the parent's, where that is higher.
func (b *bench) once(ctx context.Context, command []string) (cost, error) {
	out, err := os.Create(b.output())
	if err != nil {
		return cost{}, err
	}
	peakFile := filepath.Join(b.dir, "peak")
	cmd := exec.CommandContext(ctx, "time", append([]string{"-q", "-f", "%M", "-o", peakFile}, command...)...)
	cmd.Stdout = out
	var said strings.Builder
	cmd.Stderr = &said
	start := time.Now()
	if err = cmd.Run(); err != nil {
		err = fmt.Errorf("%w: %.300s", err, &said)
	}
	c := cost{time: time.Since(start)}
	c.output, _ = out.Seek(0, io.SeekEnd) // It is a regular file.
	text, failure := os.ReadFile(peakFile)
	if err = errors.Join(err, failure, out.Close()); err == nil {
		c.cpu = cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
		_, err = fmt.Sscan(string(text), &c.kib)
	}
	return c, err
}

func (b *bench) output() string { return filepath.Join(b.dir, "output") }

func (b *bench) decodeOutput(into any) error {
	text, err := os.ReadFile(b.output())
	if err != nil {
		return err
	}
	return json.Unmarshal(text, into)
}

// work is a row of the table.
type work struct {
	name    string
	command []string
}

func (b *bench) row(ctx context.Context, name string, command ...string) error {
	return b.rows(ctx, work{name, command})
}

// rows measures some work beside its peers.
func (b *bench) rows(ctx context.Context, all ...work) error {
	var commands [][]string
	for _, w := range all {
		commands = append(commands, w.command)
	}
	costs, err := b.measure(ctx, commands...)
	if err != nil {
		return err
	}
	for i, w := range all {
		fmt.Printf("| %s | %.2f s | %.2f s | %d MiB | %.1f MB |\n", w.name, costs[i].time.Seconds(), costs[i].cpu.Seconds(), costs[i].kib>>10, float64(costs[i].output)/1e6)
	}
	return nil
}
