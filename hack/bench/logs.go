package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"secret-audit/internal/api"
	"secret-audit/internal/testutil/synth"
)

// logs measures two sizes, to show that memory does not follow the number of events.
func (b *bench) logs(ctx context.Context) error {
	name := filepath.Join(b.dir, "audit.log")
	for _, megabytes := range []int64{250, 1000} {
		file, err := os.Create(name)
		if err != nil {
			return err
		}
		gets, err := synth.AuditLog(file, 500, megabytes*1e6)
		if err = errors.Join(err, file.Close()); err != nil {
			return err
		}
		work := fmt.Sprintf("`who-did` on %d MB of audit log", megabytes)
		if err := b.row(ctx, work, "env", "KUBECONFIG="+os.DevNull, b.program, "who-did", "--audit-log", name, "-o", "json"); err != nil {
			return err
		}
		var doc api.Activity
		if err := b.decodeOutput(&doc); err != nil {
			return err
		}
		for i := range doc.Reads {
			gets -= doc.Reads[i].Count
		}
		if gets != 0 {
			return fmt.Errorf("the count of reads is off by %d", gets)
		}
	}
	return b.row(ctx, "`jq empty` on the larger one", "jq", "empty", name)
}
