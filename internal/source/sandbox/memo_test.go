package sandbox_test

import (
	"io/fs"
	"os"
	"slices"
	"testing"
	"testing/fstest"

	"secret-audit/internal/source/sandbox"
)

// signed tells by its reply which child did the work.
var signed = sandbox.Job[string, int]{Name: "signed", Do: func(files fs.FS, _ string) int {
	_, _ = fs.ReadFile(files, "file")
	_, _ = fs.ReadDir(files, "folder")
	_, _ = fs.Stat(files, "absent")
	return os.Getpid()
}}

func TestAJobIsSharedOnlyWhereAllThatItSawIsEqual(t *testing.T) {
	memo := &sandbox.Memo{}
	one, other := &sandbox.Worker{Memo: memo}, &sandbox.Worker{Memo: memo}
	defer one.Close()
	defer other.Close()
	for changed, shared := range map[string]bool{"unread": true, "file": false, "folder/new": false, "absent": false} {
		files := fstest.MapFS{"file": {Data: []byte("old")}, "folder/old": {}}
		first, _, firstErr := signed.Run(t.Context(), one, files, changed)
		files[changed] = &fstest.MapFile{Data: []byte("new")}
		second, read, err := signed.Run(t.Context(), other, files, changed)
		if firstErr != nil || err != nil {
			t.Fatal(firstErr, err)
		}
		if (first == second) != shared || !slices.Equal(read, []string{"file"}) {
			t.Errorf("with %s changed: shared is %t, and it read %v", changed, first == second, read)
		}
	}
}
