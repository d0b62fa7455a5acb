package version

import (
	"testing"

	"secret-audit/internal/testutil/commandtest"
)

func TestVersion(t *testing.T) {
	commandtest.Check(t, NewCommand, nil, []commandtest.Case{
		{Args: "-o json", Out: `"goVersion": "go1`},
		{Args: "extra", Err: `1 argument too many`},
	})
}
