package access

import (
	"testing"

	"secret-audit/internal/testutil/commandtest"
)

func TestAccess(t *testing.T) {
	commandtest.Check(t, NewCommand, nil, []commandtest.Case{
		{Args: "group:devs -f cluster.yaml", Out: `prod/\* +direct`},
		{Args: "user:new --group devs -f cluster.yaml", Out: `prod/\* +direct`},
		{Args: "user:stranger -f cluster.yaml", Out: `can read no Secret`},
		{Args: "user:anne -f cluster.yaml", Err: `Did you mean user:ann`},
		{Args: "prod/db -f cluster.yaml", Err: `who-can`},
		{Args: "-f cluster.yaml", Err: `only a live cluster knows who you are`},
	})
}
