package whocan

import (
	"testing"

	"secret-audit/internal/testutil/commandtest"
)

func TestWhoCan(t *testing.T) {
	commandtest.Check(t, NewCommand, nil, []commandtest.Case{
		{Args: "prod/db -f cluster.yaml", Out: `group:devs +direct`},
		{Args: "secret:prod/db -f cluster.yaml", Out: `group:devs +direct`},
		{Args: "db -n prod -f cluster.yaml", Out: `group:devs +direct`},
		{Args: "-A -f cluster.yaml", Out: `user:ann +\*/\*`},
		{Args: "user:ann -f cluster.yaml", Err: `access user:ann`},
		{Args: "prod/dv -f cluster.yaml", Err: `Did you mean prod/db`},
		{Args: "prod/dv --exact -f cluster.yaml", Out: `group:devs +direct`},
	})
}
