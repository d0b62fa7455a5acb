package main

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/creack/pty"
)

// checkUntouched fails unless the file still says "earlier", and lies alone in its folder.
func checkUntouched(t *testing.T, file string) {
	t.Helper()
	text, err := os.ReadFile(file)
	must(t, err)
	if entries, _ := os.ReadDir(filepath.Dir(file)); string(text) != "earlier" || len(entries) != 1 {
		t.Errorf("the folder has %d files, and the report %d bytes", len(entries), len(text))
	}
}

func TestFullDiskKeepsTheEarlierReport(t *testing.T) {
	earlier := save(t, "report.html", "earlier")
	cmd := exec.CommandContext(t.Context(), "sh", "-c", `ulimit -f 2; exec "$@"`, "sh", plugin, "-f", demo, "-o", "html="+earlier)
	if out, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != 2 || !strings.Contains(string(out), "cannot write "+earlier) {
		t.Errorf("%v: %s", cmd.ProcessState, out)
	}
	checkUntouched(t, earlier)
}

// closedPipe is the writer's end of a pipe whose reader has gone.
func closedPipe(t *testing.T) *os.File {
	t.Helper()
	reader, writer, err := os.Pipe()
	must(t, err)
	must(t, reader.Close())
	t.Cleanup(func() { must(t, writer.Close()) })
	return writer
}

func TestClosedPipeLeavesFilesWhole(t *testing.T) {
	file := filepath.Join(t.TempDir(), "report.html")
	cmd := exec.CommandContext(t.Context(), plugin, "-f", demo, "-o", "html="+file)
	cmd.Stdout = closedPipe(t)
	_ = cmd.Run() // Its exit code is checked.
	if text, _ := os.ReadFile(file); cmd.ProcessState.ExitCode() != 2 || !strings.HasSuffix(string(text), "</html>\n") {
		t.Errorf("%v, and a report of %d bytes", cmd.ProcessState, len(text))
	}
}

func TestHelpIntoAClosedPipeIsQuiet(t *testing.T) {
	var said strings.Builder
	cmd := exec.CommandContext(t.Context(), plugin, "--help")
	cmd.Stdout = closedPipe(t)
	cmd.Stderr = &said
	if err := cmd.Run(); err != nil || said.Len() > 0 {
		t.Errorf("%v: %s", err, &said)
	}
}

func TestABaseThroughAPipe(t *testing.T) {
	snapshot := filepath.Join(t.TempDir(), "base.snapshot")
	succeed(t, "snapshot", snapshot, "-f", demo)
	saved, err := os.ReadFile(snapshot)
	must(t, err)
	for base, want := range map[string]string{
		string(saved): "0 new, 0 resolved",
		"{apiVersion: v1, kind: Namespace, metadata: {name: prod}}": "--base takes a pipe only for a snapshot",
	} {
		cmd := exec.CommandContext(t.Context(), plugin, "gate", "--base", "/dev/stdin", "-f", demo)
		cmd.Stdin = strings.NewReader(base)
		if out, _ := cmd.CombinedOutput(); !strings.Contains(string(out), want) {
			t.Errorf("want %q in: %s", want, out)
		}
	}
}

func TestTerminal(t *testing.T) {
	const width = 72
	show := func(noColour string, args ...string) string {
		cmd := exec.CommandContext(t.Context(), plugin, append(args, "-f", demo)...)
		cmd.Env = append(os.Environ(), "TERM=xterm", "NO_COLOR="+noColour)
		terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 40, Cols: width})
		must(t, err)
		defer terminal.Close()
		text, _ := io.ReadAll(terminal) // A terminal ends with an error.
		must(t, cmd.Wait())
		return string(text)
	}
	for _, args := range [][]string{{"scan"}, {"who-can", "prod/db"}, {"fix"}} {
		plain := show("1", args...)
		if strings.Contains(plain, "\x1b") || !strings.Contains(show("", args...), "\x1b[") {
			t.Errorf("%v: want colour, unless NO_COLOR is set", args)
		}
		for line := range strings.SplitSeq(plain, "\r\n") {
			// A name that is too long has a line to itself.
			if utf8.RuneCountInString(line) > width && strings.Contains(strings.TrimSpace(line), " ") {
				t.Errorf("%v: this line is too wide: %s", args, line)
			}
		}
	}
}
