package argocd

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func TestPathspecsMatchAsInGit(t *testing.T) {
	names := []string{".a/x.yaml", "a/b/c/z.json", "a/b/y.yaml", "a/x.yaml", "ab/x.yaml", "top.yaml", "{a,b}/x.yaml"}
	files := fstest.MapFS{}
	for _, name := range names {
		files[name] = &fstest.MapFile{}
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	git := func(args ...string) []string {
		command := exec.CommandContext(t.Context(), "git", args...)
		command.Dir = dir
		out, err := command.Output()
		if err != nil {
			t.Fatal(args, err)
		}
		return strings.Fields(string(out))
	}
	git("init")
	git("add", "--force", ".")
	const patterns = ". a a/ ./a a/b/../x.yaml a//x.yaml ./a/*.yaml *.yaml a* a/* a/*/ a/? a?x.yaml a/**/*.yaml **/x.yaml a/** " +
		"{a,b}/*.yaml a/[!x]* a/[^x]* a/[w-y].yaml top.yaml top a/["
	for pattern := range strings.FieldsSeq(patterns) {
		got := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !matchesPathspec(pattern, name) })
		if want := git("ls-files", "--", pattern); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, and git gives %v", pattern, got, want)
		}
	}
}
