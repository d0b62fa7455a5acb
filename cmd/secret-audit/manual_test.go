package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"secret-audit/internal/testutil/testenv"
)

// shown is a command of a console block, and the output that the page gives for it.
type shown struct{ command, output string }

var consoleBlock = regexp.MustCompile("(?s)```console\n(.*?)```")

func shownIn(page string) []shown {
	var all []shown
	for _, block := range consoleBlock.FindAllStringSubmatch(page, -1) {
		for _, part := range strings.Split("\n"+block[1], "\n$ ")[1:] {
			command, output, _ := strings.Cut(part, "\n")
			all = append(all, shown{command, strings.TrimSpace(output)})
		}
	}
	return all
}

// fits lets an ellipsis stand for any text.
func (s shown) fits(output string) bool {
	pattern := strings.ReplaceAll(regexp.QuoteMeta(s.output), "…", ".*")
	return regexp.MustCompile("(?s)^" + pattern + "$").MatchString(strings.TrimSpace(output))
}

// TestTheManual types each page's console blocks into one shell, with the real kubectl, beside a copy of examples/.
func TestTheManual(t *testing.T) {
	testenv.Require(t)
	for _, name := range []string{"README.md", "docs/tutorial.md", "docs/policies.md"} {
		page, err := os.ReadFile(filepath.Join("../..", name))
		must(t, err)
		steps := shownIn(string(page))
		outputs := typeIn(t, steps)
		if len(steps) == 0 || len(outputs) != len(steps) {
			t.Fatalf("%s: %d of %d commands ran", name, len(outputs), len(steps))
		}
		for i, step := range steps {
			if !step.fits(outputs[i]) {
				t.Errorf("%s shows other output than this:\n$ %s\n%s", name, step.command, outputs[i])
			}
		}
	}
}

func typeIn(t *testing.T, steps []shown) (outputs []string) {
	t.Helper()
	const separator = "<next command>"
	var script strings.Builder
	for _, step := range steps {
		// The subshell hands the exit code on to the next command.
		script.WriteString("(code=$?; echo '" + separator + "'; exit $code)\n" + step.command + "\n")
	}
	shell := exec.CommandContext(t.Context(), "sh", "-c", script.String())
	shell.Dir = t.TempDir()
	must(t, os.CopyFS(filepath.Join(shell.Dir, "examples"), os.DirFS("../../examples")))
	shell.Env = []string{
		"PATH=" + os.Getenv("PATH") + string(os.PathListSeparator) + os.Getenv(testenv.AssetsVariable),
		"HOME=" + t.TempDir(), "TMPDIR=" + t.TempDir(), "COLUMNS=110", "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=test", "GIT_COMMITTER_NAME=test", "EMAIL=test@example.com",
	}
	out, err := shell.CombinedOutput()
	if err != nil {
		t.Errorf("the last command failed: %v", err)
	}
	return strings.Split(string(out), separator)[1:]
}
