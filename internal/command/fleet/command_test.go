package fleet

import (
	"strings"
	"testing"
	"time"

	"secret-audit/internal/model"
	"secret-audit/internal/model/snapshot"
	"secret-audit/internal/testutil/commandtest"
	"secret-audit/internal/testutil/fixture"
)

// snapshotOf is a cluster in which a group reads every Secret, as it was some time ago.
func snapshotOf(t *testing.T, group string, age time.Duration) string {
	t.Helper()
	cluster := &model.Model{Inventory: fixture.Inventory(t, "Namespace prod\n"+fixture.Grant(group, "", "get", "secrets"))}
	var file strings.Builder
	if err := snapshot.Write(&file, cluster, time.Now().Add(-age), "test"); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func TestFleet(t *testing.T) {
	files := map[string]string{
		"tonight/eu.snapshot": snapshotOf(t, "admins", time.Hour),
		"tonight/us.snapshot": snapshotOf(t, "interns", time.Hour),
		"damaged/eu.snapshot": "not a snapshot",
		"old.snapshot":        snapshotOf(t, "admins", 72*time.Hour),
	}
	commandtest.Check(t, NewCommand, files, []commandtest.Case{
		{Args: "tonight --save last --fail-on high", Out: `group:interns`, Err: `the check failed`},
		{Args: "tonight --baseline last --fail-on high", Out: `Passed`},
		{Args: "tonight --baseline damaged --save damaged --fail-on critical", Out: `its baseline cannot be read`, Err: `was not seen`},
		{Args: "tonight --baseline damaged --fail-on high", Out: `Passed`},
		{Args: "old.snapshot --fail-on critical", Out: `its snapshot is from`, Err: `was not seen`},
		{Args: "absent.snapshot", Err: `no cluster could be read`},
		{Args: "tonight --save tonight", Err: `would overwrite the input`},
		{Args: "tonight -n prd", Err: `Did you mean prod`},
		{Args: "tonight --skip secrets", Err: `without --contexts`},
	})
}
