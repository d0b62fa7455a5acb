package snapshot

import (
	"testing"

	"secret-audit/internal/testutil/commandtest"
)

func TestSnapshot(t *testing.T) {
	commandtest.Check(t, NewCommand, nil, []commandtest.Case{
		{Args: "a.snapshot -f cluster.yaml -o json", Out: `"objects": 4`},
		{Args: "a.snapshot -f cluster.yaml", Out: `a.snapshot`},
		{Args: "b.snapshot -f a.snapshot -o json", Out: `"objects": 4`},
		{Args: "a.snapshot -f a.snapshot", Err: `would overwrite the input`},
		{Args: "cluster.yaml -f a.snapshot", Err: `no earlier snapshot`},
		{Args: "- -f cluster.yaml", Err: `not to standard output`},
	})
}
