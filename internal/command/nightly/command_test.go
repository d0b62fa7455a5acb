package nightly

import (
	"testing"

	"secret-audit/internal/testutil/commandtest"
)

func TestNightly(t *testing.T) {
	commandtest.Check(t, NewCommand, nil, []commandtest.Case{
		{Args: "reports --run first -f cluster.yaml", Out: `There is no baseline yet`, Err: `the check failed`},
		{Args: "reports --run first -f cluster.yaml", Out: `Failed: 1`, Err: `the check failed`},
		{Args: "reports --run second -f cluster.yaml", Out: `Passed`},
		{Args: "reports --run a/b -f cluster.yaml", Err: `the name of a run`},
		{Args: "reports --keep soon -f cluster.yaml", Err: `--keep must be`},
		{Args: "reports -f reports/last.snapshot", Err: `would overwrite the input`},
	})
}
