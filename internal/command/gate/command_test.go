package gate

import (
	"testing"

	"secret-audit/internal/testutil/commandtest"
)

func TestGate(t *testing.T) {
	commandtest.Check(t, NewCommand, map[string]string{"same/cluster.yaml": commandtest.Cluster, "empty/README.md": ""}, []commandtest.Case{
		{Args: "-f cluster.yaml", Out: `Failed: 1`, Err: `the check failed`},
		{Args: "--base same -f cluster.yaml -o json", Out: `"gapPolicy": "changed"`},
		{Args: "--base empty -f cluster.yaml", Out: `Gained access`, Err: `the check failed`},
		{Args: "--base same -f cluster.yaml --gaps all -o json", Out: `"gapPolicy": "all"`},
		{Args: "-f cluster.yaml --config-from-base", Err: `needs a --base`},
		{Args: "-f cluster.yaml --base nowhere", Err: `no folder or snapshot`},
	})
}
