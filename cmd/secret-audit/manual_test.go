package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"secret-audit/internal/testutil/testenv"
	"secret-audit/internal/util/shell"
)

// shown is a command of a page. output is what the page gives for it, and is nil where the page gives none.
type shown struct {
	command string
	output  *string
}

// fencedBlock captures a block's language, the name of the file that it shows if it has one, and its text.
var fencedBlock = regexp.MustCompile("(?ms)^```(\\w*) ?(\\S*)\n(.*?)^```")

// shownIn lists the commands of a page's sh and console blocks. A block that names a file becomes a command that writes it.
func shownIn(t *testing.T, page string) []shown {
	t.Helper()
	var all []shown
	for _, block := range fencedBlock.FindAllStringSubmatch(page, -1) {
		switch language, file, text := block[1], block[2], block[3]; {
		case file != "":
			all = append(all, shown{command: fmt.Sprintf("mkdir -p %s && cat > %s <<'END'\n%sEND", filepath.Dir(file), file, text)})
		case language == "sh":
			for line := range strings.Lines(text) {
				all = append(all, shown{command: strings.TrimSpace(line)})
			}
		case language == "console":
			for _, part := range strings.Split("\n"+text, "\n$ ")[1:] {
				command, output, _ := strings.Cut(part, "\n")
				all = append(all, shown{command: command, output: new(strings.TrimSpace(output))})
			}
		case strings.Contains(text, "kubectl "):
			t.Errorf("a command stands in a block that is not run:\n%s", text)
		}
	}
	return all
}

var errorLine = regexp.MustCompile(`(?mi)^error`)

// fits lets an ellipsis stand for any text. The audit may end with a verdict, and any other command must succeed.
func (s shown) fits(output, exitCode string) bool {
	isVerdict := strings.Contains(s.command, "kubectl secret-audit") && (exitCode == "1" || exitCode == "3")
	if exitCode != "0" && !isVerdict || errorLine.MatchString(output) {
		return false
	}
	if s.output == nil {
		return true
	}
	pattern := strings.ReplaceAll(regexp.QuoteMeta(*s.output), "…", ".*")
	return regexp.MustCompile("(?s)^" + pattern + "$").MatchString(strings.TrimSpace(output))
}

// TestTheManual types every command of the README, the manual and the reference into a shell, with the real kubectl.
// The pages share a control plane, and each starts in a fresh copy of the folder that testdata/manual.txtar sets up.
func TestTheManual(t *testing.T) {
	testenv.RequireProgram(t, "kustomize")
	root, err := filepath.Abs("../..")
	must(t, err)
	reader := newManualReader(t, root)
	pages, err := filepath.Glob(root + "/docs/*.md")
	must(t, err)
	for _, name := range append(pages, root+"/README.md", root+"/docs/reference/commands.md") {
		t.Run(filepath.Base(name), func(t *testing.T) {
			page, err := os.ReadFile(name)
			must(t, err)
			dir := t.TempDir()
			must(t, os.CopyFS(dir, os.DirFS(reader.folder)))
			reader.follow(t, dir, shownIn(t, string(page)))
		})
	}
}

// manualReader is the machine of someone who follows the manual.
type manualReader struct {
	folder string
	env    []string
	// functions stand in for the programs that a reader runs in a clone.
	functions string
}

func newManualReader(t *testing.T, root string) *manualReader {
	t.Helper()
	reader := &manualReader{folder: t.TempDir()}
	reader.env = slices.Concat(os.Environ(), []string{
		"PATH=" + os.Getenv("PATH") + string(os.PathListSeparator) + os.Getenv(testenv.AssetsVariable),
		"KUBECONFIG=" + testenv.New(t).Kubeconfig, "HOME=" + t.TempDir(), "TMPDIR=" + t.TempDir(), "XDG_CACHE_HOME=" + t.TempDir(),
		"COLUMNS=110", "GIT_CONFIG_NOSYSTEM=1", "GIT_AUTHOR_NAME=test", "GIT_COMMITTER_NAME=test", "EMAIL=test@example.com",
	})
	// Go keeps its caches in the real home. This very test runs under `make test`, so that is only planned.
	inClone := "cd " + shell.Command(root) + " && " + shell.Command("env", "HOME="+os.Getenv("HOME"), "XDG_CACHE_HOME="+os.Getenv("XDG_CACHE_HOME"))
	reader.functions = `go() (` + inClone + ` go "$@")
make() (if [ "$1" = test ]; then set -- --dry-run test; fi; ` + inClone + ` make PREFIX="$HOME/.local" "$@")
`
	archive, err := txtar.ParseFile("testdata/manual.txtar")
	must(t, err)
	anHourAgo := time.Now().Add(-time.Hour).UTC().Format(time.RFC3339)
	for i, file := range archive.Files {
		archive.Files[i].Data = []byte(strings.ReplaceAll(string(file.Data), "«TIME»", anHourAgo))
	}
	must(t, txtar.Write(archive, reader.folder))
	for _, folder := range []string{"examples", "deploy"} {
		must(t, os.CopyFS(filepath.Join(reader.folder, folder), os.DirFS(filepath.Join(root, folder))))
	}
	reader.follow(t, reader.folder, shownIn(t, "```sh\n"+string(archive.Comment)+"```"))
	return reader
}

// follow types commands into one shell, and checks what each gives.
func (r *manualReader) follow(t *testing.T, dir string, steps []shown) {
	t.Helper()
	const separator = "<exit code>"
	script := r.functions
	for _, step := range steps {
		// The subshell hands the exit code on to the next command.
		script += step.command + "\n(code=$?; echo \"" + separator + "$code" + separator + "\"; exit $code)\n"
	}
	bash := exec.CommandContext(t.Context(), "bash", "-o", "pipefail", "-c", script)
	bash.Dir = dir
	bash.Env = r.env
	out, _ := bash.CombinedOutput() // Each command's exit code is checked below.
	parts := strings.Split(string(out), separator)
	if len(parts) != 2*len(steps)+1 {
		t.Fatalf("%d of %d commands ran:\n%s", len(parts)/2, len(steps), out)
	}
	for i, step := range steps {
		if output, exitCode := parts[2*i], parts[2*i+1]; !step.fits(output, exitCode) {
			t.Errorf("the page does not show this, with exit code %s:\n$ %s\n%s", exitCode, step.command, output)
		}
	}
}
