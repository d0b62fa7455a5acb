package fix

import (
	"testing"

	"secret-audit/internal/testutil/commandtest"
)

func TestFix(t *testing.T) {
	commandtest.Check(t, NewCommand, nil, []commandtest.Case{
		{Args: "-f cluster.yaml", Out: `ClusterRoleBinding admins`},
		{Args: "prod/db --subject group:devs --write fixes -f cluster.yaml", Out: `RoleBinding prod/devs`},
		{Args: "--write fixes -f cluster.yaml", Err: `fixes is not empty`},
		{Args: "--top 0 -f cluster.yaml", Err: `above 0`},
		{Args: "user:ann -f cluster.yaml", Err: `fix --subject user:ann`},
	})
}
