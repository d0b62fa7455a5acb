package explain

import (
	"testing"

	"secret-audit/internal/testutil/commandtest"
)

func TestExplain(t *testing.T) {
	commandtest.Check(t, NewCommand, nil, []commandtest.Case{
		{Args: "group:devs prod/db -f cluster.yaml", Out: `group:devs reaches Secret prod/db`},
		{Args: "user:stranger prod/db -f cluster.yaml", Out: `There is no route`},
		{Args: "prod/db group:devs -f cluster.yaml", Err: `explain group:devs prod/db`},
		{Args: "group:devs -f cluster.yaml", Err: `needs 2 arguments`},
	})
}
