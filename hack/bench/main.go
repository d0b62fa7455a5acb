// Command bench measures the program beside jq and kubectl, and prints the table of docs/limits.md.
//
//	bench PROGRAM [files|live|commits|repositories|expected|growth|live-growth|limits]...
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
)

func main() {
	if err := run(context.Background(), os.Args[1], os.Args[2:]); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, program string, only []string) (err error) {
	b := &bench{}
	b.program, err = filepath.Abs(program)
	if err != nil {
		return err
	}
	b.dir, err = os.MkdirTemp("", "secret-audit-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(b.dir) //nolint:errcheck // It is a temporary folder.
	fmt.Println("| Work | Time | CPU | Peak memory | Output |\n|---|--:|--:|--:|--:|")
	for _, part := range []struct {
		name string
		run  func(context.Context) error
	}{
		{"files", b.files},
		{"live", b.live},
		{"commits", b.commits},
		{"repositories", b.repositories},
		{"expected", b.expected},
		{"growth", b.growth},
		{"live-growth", b.liveGrowth},
		{"limits", b.limits},
	} {
		if len(only) > 0 && !slices.Contains(only, part.name) {
			continue
		}
		if err := part.run(ctx); err != nil {
			return fmt.Errorf("%s: %w", part.name, err)
		}
	}
	return nil
}
