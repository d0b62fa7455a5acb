package scan

import (
	"testing"

	"secret-audit/internal/testutil/commandtest"
)

func TestScan(t *testing.T) {
	commandtest.Check(t, NewCommand, nil, []commandtest.Case{
		{Args: "-f cluster.yaml", Out: `user:ann can read every Secret`},
		{Args: "-f cluster.yaml --fail-on high", Out: `Failed: 1 finding`, Err: `the check failed`},
		{Args: "-f cluster.yaml --baseline absent.snapshot", Err: `absent.snapshot: no such file.*\n.*leave out --baseline`},
		{Args: "-f cluster.yaml --baseline cluster.yaml --fail-on critical", Out: `baseline cluster.yaml: it was not compared with`, Err: `was not seen`},
		{Args: "-f cluster.yaml --fail-on=", Err: `info or none`},
		{Args: "-f cluster.yaml -o json=absent/report.json", Err: `its folder does not exist`},
		{Args: "-f cluster.yaml --fail-on off", Err: `info or none`},
		{Args: "-f cluster.yaml --fail-on high --gaps some", Err: `changed, all or none`},
		{Args: "", Err: `no cluster in your kubeconfig`},
	})
}
