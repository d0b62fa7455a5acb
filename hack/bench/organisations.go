package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"secret-audit/internal/testutil/synth"
)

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

func (b *bench) organisations(ctx context.Context) error {
	for i, shape := range synth.Organisations {
		dir := filepath.Join(b.dir, fmt.Sprint("organisation", i))
		err := errors.Join(
			synth.Write(dir, synth.Dumped(slices.Values(shape.Make(shape.Size)))),
			b.commands(ctx, fmt.Sprint(shape.Size, " ", shape.Name), dir, "scan -o json", "who-can -A", "scan -o html", "fix"))
		if err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) dashboards(ctx context.Context) error {
	dir := filepath.Join(b.dir, "dashboards")
	return errors.Join(
		synth.Write(dir, synth.Dumped(slices.Values(synth.Dashboards(400)))),
		b.rows(ctx,
			work{"400 dashboards: `scan -o json`", []string{b.program, "scan", "-o", "json", "-f", dir}},
			work{"jq parsing the same dashboards", []string{"jq", ".items[].data[] | fromjson | empty", filepath.Join(dir, "configmaps.json")}}))
}
