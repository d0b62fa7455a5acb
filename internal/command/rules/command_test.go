package rules

import (
	"testing"

	"secret-audit/internal/settings"
	"secret-audit/internal/testutil/commandtest"
)

func TestRules(t *testing.T) {
	commandtest.Check(t, NewCommand, map[string]string{settings.DefaultFile: "rules: {unused-secret: off}"}, []commandtest.Case{
		{Args: "", Out: `unused-secret +off`},
		{Args: "unused-secret", Out: `Fix: `},
		{Args: "unused-secrets", Err: `Did you mean unused-secret`},
		{Args: "input subject user:ann -f cluster.yaml", Out: `user:ann`},
		{Args: "input nonsense -f cluster.yaml", Err: `is no rule`},
		{Args: "test absent", Err: `absent`},
	})
}
