package testenv

import (
	"os"
	"os/exec"
	"testing"
)

// Require skips a test when there is no control plane to run. `make test` fetches one.
func Require(tb testing.TB) {
	tb.Helper()
	RequireProgram(tb, Program("kube-apiserver"))
}

// RequireProgram finds a program. Without it the test is skipped, or fails under CI=true.
func RequireProgram(tb testing.TB, name string) string {
	tb.Helper()
	path, err := exec.LookPath(name)
	if err != nil && os.Getenv("CI") == "true" {
		tb.Fatal(err)
	} else if err != nil {
		tb.Skip(err)
	}
	return path
}

// New starts a control plane that lasts as long as a test.
func New(tb testing.TB) *Plane {
	tb.Helper()
	Require(tb)
	p, err := Start(tb.Context(), tb.TempDir())
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(p.Stop)
	return p
}

// Shared is the folder of other projects' manifests and of the outside corpus, or "".
func Shared() string { return os.Getenv("SECRET_AUDIT_SHARED") }
