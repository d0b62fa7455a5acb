//go:build unix

package atomicfile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestStage(t *testing.T) {
	const absent = 0
	for name, test := range map[string]struct {
		umask         int
		before, after fs.FileMode
		fault         error
		discard       bool
		want          string
	}{
		"a new file follows the umask":         {umask: 0o077, before: absent, after: 0o600, want: "new"},
		"a private file stays private":         {umask: 0o022, before: 0o600, after: 0o600, want: "new"},
		"a shared file stays shared":           {umask: 0o077, before: 0o664, after: 0o664, want: "new"},
		"a read-only file is not replaced":     {umask: 0o022, before: 0o444, after: 0o444, want: "old"},
		"a failed write leaves the old file":   {umask: 0o022, before: 0o644, after: 0o644, fault: errors.New("full"), want: "old"},
		"a discarded file leaves the old file": {umask: 0o022, before: 0o644, after: 0o644, discard: true, want: "old"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			target := filepath.Join(dir, "report")
			if test.before != absent {
				if err := errors.Join(os.WriteFile(target, []byte("old"), 0o600), os.Chmod(target, test.before)); err != nil {
					t.Fatal(err)
				}
			}
			defer syscall.Umask(syscall.Umask(test.umask))

			staged, err := Stage(t.Context(), target, 0o644, func(w io.Writer) error {
				_, err := io.WriteString(w, "new")
				return errors.Join(err, test.fault)
			})
			if err == nil && test.discard {
				staged.Discard()
			} else if err == nil {
				err = staged.Commit()
			}

			if wantError := test.want == "old" && !test.discard; wantError != (err != nil) {
				t.Errorf("error %v, want one: %t", err, wantError)
			}
			content, _ := os.ReadFile(target)
			info, _ := os.Stat(target)
			left, _ := os.ReadDir(dir)
			if string(content) != test.want || info.Mode().Perm() != test.after || len(left) != 1 {
				t.Errorf("%q with mode %o among %d files, want %q with mode %o alone", content, info.Mode().Perm(), len(left), test.want, test.after)
			}
		})
	}
}
