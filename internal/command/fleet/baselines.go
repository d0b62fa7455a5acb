package fleet

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"secret-audit/internal/command"
	"secret-audit/internal/load"
	"secret-audit/internal/model"
)

// baselines holds the snapshots that --save writes, until the report is written.
type baselines struct {
	common *command.Common
	// folder is empty without --save.
	folder string

	mu     sync.Mutex
	staged []*command.StagedFile
	// faults keep no report from being written, and are told after it.
	faults []error
}

func newBaselines(c *command.Common, o options, members []load.Member) (*baselines, error) {
	b := &baselines{common: c, folder: o.fleet.Save}
	if b.folder == "" {
		return b, nil
	}
	dir := c.Request.Dir
	if slices.ContainsFunc(o.fleet.Snapshots, func(path string) bool { return dir.Resolve(path) == dir.Resolve(b.folder) }) {
		return nil, errors.New("--save would overwrite the input: name another folder")
	}
	for _, member := range members {
		if err := c.CheckFile(b.file(member.Name)); err != nil {
			return nil, err
		}
	}
	const ownerOnly = 0o700
	b.faults = append(b.faults, os.MkdirAll(dir.Abs(b.folder), ownerOnly))
	return b, nil
}

// file is where a cluster's baseline goes.
func (b *baselines) file(cluster string) command.File {
	file := command.SnapshotFile(filepath.Join(b.folder, load.SnapshotFile(cluster)))
	file.IsOwn = true
	return file
}

// stage writes a cluster's next baseline beside the present one. It is safe for concurrent use.
func (b *baselines) stage(ctx context.Context, cluster string, m *model.Model) {
	if b.folder == "" || m == nil {
		return
	}
	staged, err := b.common.StageFile(ctx, b.file(cluster), b.common.SnapshotOf(m))
	b.mu.Lock()
	defer b.mu.Unlock()
	if err != nil {
		b.faults = append(b.faults, err)
		return
	}
	b.staged = append(b.staged, staged)
}

func (b *baselines) commit() error {
	for _, staged := range b.staged {
		b.faults = append(b.faults, staged.Commit())
	}
	return errors.Join(b.faults...)
}

func (b *baselines) discard() {
	for _, staged := range b.staged {
		staged.Discard()
	}
}
