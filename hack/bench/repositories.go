package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

// publicRepositories each have a commit to check out, and a script that leaves a small change on top of HEAD.
var publicRepositories = []struct{ name, commit, change string }{
	{"kubeflow/manifests", "009c88084", `printf '\ncommonAnnotations: {changed: "yes"}\n' >>applications/profiles/upstream/overlays/kubeflow/kustomization.yaml`},
	{"hmcts/sds-flux-config", "9a1f4cdc5f", "git reset -q --soft HEAD^"},
	{"lsst-sqre/phalanx", "650a0ef2c", `sed -i 's/^applications:/&\n  strimzi-access-operator: true/' environments/values-ccin2p3.yaml
touch applications/strimzi-access-operator/values-ccin2p3.yaml`},
}

// repositories gates a change of each public repository that has a clone in $CLONES/OWNER/NAME. It changes no clone.
// $OTHER may name another build of the program, which takes turns with this one.
func (b *bench) repositories(ctx context.Context) error {
	for _, repository := range publicRepositories {
		clone, dir := filepath.Join(os.Getenv("CLONES"), repository.name), filepath.Join(b.dir, repository.name)
		if _, err := os.Stat(clone); errors.Is(err, os.ErrNotExist) {
			log.Printf("skipped, since $CLONES has no clone of it: %s", repository.name)
			continue
		}
		script := `git clone -qsn "$0" "$1"; cd "$1"; git checkout -q "$2"; ` + repository.change
		if err := exec.CommandContext(ctx, "sh", "-ec", script, clone, dir, repository.commit).Run(); err != nil {
			return fmt.Errorf("%s: %w", clone, err)
		}
		gate := []string{"gate", "--base", "HEAD", "--fail-on", "none", "--gaps", "none"}
		plain := slices.Concat([]string{"env", "-C", dir, b.program}, gate)
		cached := slices.Concat(plain, []string{"--cache", dir + ".cache"})
		if _, err := b.once(ctx, cached); err != nil {
			return fmt.Errorf("filling the cache: %w", err)
		}
		all := []work{{"`gate` on " + repository.name, plain}, {"the same with a cache from the base's run", cached}}
		if other := os.Getenv("OTHER"); other != "" {
			all = append(all, work{"the same with " + filepath.Base(other), slices.Concat([]string{"env", "-C", dir, other}, gate)})
		}
		if err := b.rows(ctx, all...); err != nil {
			return err
		}
	}
	return nil
}
