package main

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"secret-audit/internal/cli"
	"secret-audit/internal/command"
	"secret-audit/internal/testutil/synth"
)

const demo = "../../testdata/clusters/demo"

// outcome is what a run printed, and how it ended.
type outcome struct {
	code     int
	out, err string
}

// invoke runs a command line in this process.
func invoke(t *testing.T, args ...string) outcome {
	t.Helper()
	return invokeIn(t, command.Environment{Now: time.Now}, args...)
}

// invokeIn is invoke with a clock and options of the test's own.
func invokeIn(t *testing.T, env command.Environment, args ...string) outcome {
	t.Helper()
	var out, err bytes.Buffer
	dir, failure := os.Getwd()
	must(t, failure)
	env.In = strings.NewReader("")
	env.Out = &out
	env.Err = &err
	env.Getenv = os.Getenv
	env.Dir = dir
	code := cli.Run(t.Context(), args, env)
	return outcome{code, out.String(), err.String()}
}

// succeed gives the output of a run that must exit 0.
func succeed(t *testing.T, args ...string) string {
	t.Helper()
	o := invoke(t, args...)
	if o.code != 0 {
		t.Fatalf("%v: exit code %d: %s", args, o.code, o.err)
	}
	return o.out
}

// ask gives the JSON of such a run.
func ask(t *testing.T, args ...string) (doc answer) {
	t.Helper()
	must(t, json.Unmarshal([]byte(succeed(t, append(args, "-o", "json")...)), &doc))
	return doc
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// save writes a file in a folder of its own.
func save(t *testing.T, name, content string) string {
	t.Helper()
	name = filepath.Join(t.TempDir(), name)
	must(t, os.WriteFile(name, []byte(content), 0o600))
	return name
}

// saveAll writes objects in a folder of their own.
func saveAll(t *testing.T, objects ...[]synth.Object) string {
	t.Helper()
	dir := t.TempDir()
	must(t, synth.Write(dir, slices.Values(slices.Concat(objects...))))
	return dir
}
