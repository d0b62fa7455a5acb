package sandbox_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"testing/fstest"

	"secret-audit/internal/source/sandbox"
	"secret-audit/internal/util/lists"
)

// runWith does the job signed in a run of its own, and tells which child has done it.
func runWith(t *testing.T, store sandbox.Store, files fs.FS, request string) int {
	t.Helper()
	w := &sandbox.Worker{Memo: &sandbox.Memo{}, Store: store}
	defer w.Close()
	child, read, err := signed.Run(t.Context(), w, files, request)
	if err != nil || !slices.Equal(read, []string{"file"}) {
		t.Fatalf("it read %v: %v", read, err)
	}
	return child
}

// openStore takes the base's commit, and then those before it.
func openStore(t *testing.T, dir string, commits ...string) sandbox.Store {
	t.Helper()
	store, err := sandbox.OpenStore(dir, lists.Map(commits, func(commit string) []byte { return []byte(commit) }))
	if err != nil {
		t.Fatal(err)
	}
	return store
}

func someFiles() fstest.MapFS { return fstest.MapFS{"file": {Data: []byte("old")}, "folder/old": {}} }

func TestAKeptJobServesOnlyWhereAllThatItSawIsEqual(t *testing.T) {
	dir := t.TempDir()
	first := runWith(t, openStore(t, dir, "base"), someFiles(), "request")
	later := openStore(t, dir, "base").ReadOnly()
	for changed, serves := range map[string]bool{"unread": true, "file": false, "folder/new": false, "absent": false} {
		files := someFiles()
		files[changed] = &fstest.MapFile{Data: []byte("new")}
		if got := runWith(t, later, files, "request") == first; got != serves {
			t.Errorf("with %s changed, the kept job serves: %t", changed, got)
		}
	}
	if runWith(t, later, someFiles(), "another request") == first {
		t.Error("it served another request")
	}
}

func TestAShelfOpensOnlyForItsCommitAndTheLaterOnes(t *testing.T) {
	dir := t.TempDir()
	first := runWith(t, openStore(t, dir, "one"), someFiles(), "")
	if runWith(t, openStore(t, dir, "stranger"), someFiles(), "") == first {
		t.Error("the files alone opened the job")
	}
	if runWith(t, openStore(t, dir, "three", "two", "one"), someFiles(), "") != first {
		t.Error("a later commit did the job again")
	}
	if runWith(t, openStore(t, dir, "three"), someFiles(), "") != first {
		t.Error("the later commit has not kept the job")
	}
}

func TestTheSideOfTheChangeKeepsNothing(t *testing.T) {
	dir := t.TempDir()
	runWith(t, openStore(t, dir, "base").ReadOnly(), someFiles(), "")
	if records, _ := filepath.Glob(filepath.Join(dir, "*", "*")); len(records) > 0 {
		t.Errorf("it kept %v", records)
	}
}

func TestOnlyTheLatestShelvesStay(t *testing.T) {
	dir := t.TempDir()
	foreign := filepath.Join(dir, "notes")
	if err := os.Mkdir(foreign, 0o700); err != nil {
		t.Fatal(err)
	}
	for commit := range sandbox.MostShelves + 3 {
		openStore(t, dir, strconv.Itoa(commit))
	}
	left, _ := filepath.Glob(filepath.Join(dir, "*"))
	if len(left) != sandbox.MostShelves+1 || !slices.Contains(left, foreign) {
		t.Errorf("the folder holds %v", left)
	}
}
