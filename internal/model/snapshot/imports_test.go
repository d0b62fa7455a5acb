package snapshot_test

import (
	"os/exec"
	"strings"
	"testing"
)

// depguard sees only direct imports.
func TestTheModelAndItsFileDoNotDependOnOPA(t *testing.T) {
	out, err := exec.CommandContext(t.Context(), "go", "list", "-deps", ".", "..").Output()
	if err != nil || !strings.Contains(string(out), "secret-audit/internal/model/inventory") {
		t.Fatalf("go list did not give the dependencies: %v", err)
	}
	for dependency := range strings.Lines(string(out)) {
		if strings.Contains(dependency, "open-policy-agent") {
			t.Errorf("they depend on %s", dependency)
		}
	}
}
