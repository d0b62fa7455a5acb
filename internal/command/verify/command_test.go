package verify

import (
	"testing"

	"secret-audit/internal/testutil/commandtest"
)

func TestVerify(t *testing.T) {
	commandtest.Check(t, NewCommand, nil, []commandtest.Case{
		{Args: "-f cluster.yaml", Err: `asks a live API server`},
		{Args: "--qps 0", Err: `above 0`},
	})
}
