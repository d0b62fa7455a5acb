package review

import (
	"testing"

	"secret-audit/internal/testutil/commandtest"
)

func TestReview(t *testing.T) {
	commandtest.Check(t, NewCommand, nil, []commandtest.Case{
		{Args: "-l env=prod -f cluster.yaml", Out: `group:devs +prod/\*`},
		{Args: "-l env=production -f cluster.yaml", Err: `selects no namespace: the input has env=prod`},
		{Args: "-l =x -f cluster.yaml", Err: `takes a label selector`},
		{Args: "-n prd -f cluster.yaml", Err: `Did you mean prod`},
		{Args: "--baseline cluster.yaml -f cluster.yaml", Err: `takes a snapshot`},
	})
}
