package guard

import (
	"strings"
	"testing"

	"secret-audit/internal/testutil/commandtest"
)

func TestGuard(t *testing.T) {
	files := map[string]string{"protect.yaml": "protect: [{secrets: prod/*, allow: [group:dba, sa:ci/*, group:dev*]}]"}
	commandtest.Check(t, NewCommand, files, []commandtest.Case{
		{Args: "prod/db -f cluster.yaml --allow sa:ci/deployer", Out: `username in \["system:serviceaccount:ci:deployer"\]`},
		{Args: "prod/db -f cluster.yaml --config protect.yaml", Out: `\["dba", "devs", "system:serviceaccounts:ci"\]\.exists`},
		{Args: "prod/db -f cluster.yaml --config protect.yaml --allow group:sre", Out: `\["sre"\]\.exists`},
		{Args: "prod/db -f cluster.yaml --allow group:sre --audit-only", Out: `validationActions: \[Audit, Warn\]`},
		{Args: "prod/" + strings.Repeat("a", 253) + " -f cluster.yaml --allow group:sre", Out: `name: guard\.prod\.a{189}-[0-9a-f]{16}\.enter\n`},
		{Args: "prod/db -f cluster.yaml", Err: `(?s)--allow .*protect:`},
		{Args: "prod/db -f cluster.yaml --allow deployer", Err: `is not a subject`},
		{Args: "prod/* -f cluster.yaml --allow group:sre", Err: `one Secret`},
		{Args: "prod/dv -f cluster.yaml --allow group:sre", Err: `Did you mean prod/db`},
		{Args: "prod/db -f cluster.yaml --allow group:sre --kube-version 1.29", Err: `1\.30 or later`},
	})
}
