// Package hack holds the tests of the Action's steps. They run against stand-ins for GitHub on loopback.
package hack

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

type step struct {
	Run string            `yaml:"run"`
	Env map[string]string `yaml:"env"`
}

func actionSteps(t *testing.T) []step {
	t.Helper()
	var action struct {
		Runs struct {
			Steps []step `yaml:"steps"`
		} `yaml:"runs"`
	}
	must(t, yaml.Unmarshal([]byte(read(t, "../action.yml")), &action))
	return action.Runs.Steps
}

// runner is the variables of a job, and the values of the expressions that action.yml may use.
type runner struct {
	env, expressions map[string]string
}

func newRunner(t *testing.T) *runner {
	t.Helper()
	for _, program := range []string{"bash", "curl", "jq", "unzip"} {
		if _, err := exec.LookPath(program); err != nil && os.Getenv("CI") != "true" {
			t.Skipf("%s is not installed", program)
		}
	}
	temp := t.TempDir()
	return &runner{
		env: map[string]string{
			"PATH":          os.Getenv("PATH"),
			"RUNNER_TEMP":   temp,
			"RUNNER_OS":     "Linux",
			"RUNNER_ARCH":   "X64",
			"GITHUB_PATH":   filepath.Join(temp, "path"),
			"GITHUB_OUTPUT": filepath.Join(temp, "output"),
		},
		expressions: map[string]string{},
	}
}

// run runs a script with the variables that its step in action.yml gives it, and returns the log.
func (r *runner) run(t *testing.T, script string) string {
	t.Helper()
	env := maps.Clone(r.env)
	for _, s := range actionSteps(t) {
		if !strings.Contains(s.Run, script) {
			continue
		}
		for name, expression := range s.Env {
			env[name] = r.expressions[strings.Trim(expression, "${} ")]
		}
	}
	cmd := exec.CommandContext(t.Context(), "bash", script)
	for name, value := range env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	log, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, log)
	}
	return string(log)
}

func TestNoExpressionIsReadAsShell(t *testing.T) {
	for _, s := range actionSteps(t) {
		if strings.Contains(s.Run, "${{") {
			t.Errorf("an expression stands in a script: %s", s.Run)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// read gives nothing for a file that is not there.
func read(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(name)
	if !errors.Is(err, fs.ErrNotExist) {
		must(t, err)
	}
	return string(text)
}

func write(t *testing.T, name, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(name), 0o750))
	must(t, os.WriteFile(name, []byte(text), 0o600))
}
