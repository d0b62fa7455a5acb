package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/cgi" //nolint:gosec // It runs git's own server on loopback.
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
)

// commits scans applications that each take one small base from their own tag of a large repository.
func (b *bench) commits(ctx context.Context) error {
	const tags = 20
	served, apps := filepath.Join(b.dir, "served"), filepath.Join(b.dir, "apps")
	server := serve(served)
	defer server.Close()
	err := writeLargeRepository(ctx, filepath.Join(served, "platform.git"), tags)
	for tag := range tags {
		base := fmt.Sprintf("resources: ['%s/platform.git//base?ref=v1.0.%d']", server.URL, tag)
		err = errors.Join(err, writeFile(filepath.Join(apps, fmt.Sprint(tag), "kustomization.yaml"), []byte(base)))
	}
	if err != nil {
		return err
	}
	// Each run starts with an empty cache. A commit that is not fetched is a gap, and so fails the run.
	const scan = `rm -rf "$2"; exec "$0" -f "$1" --fetch --cache "$2" --fail-on critical -o json`
	name := fmt.Sprintf("`scan --fetch` of %d commits of a 100 MB repository", tags)
	return b.row(ctx, name, "sh", "-ec", scan, b.program, apps, filepath.Join(b.dir, "cache"))
}

// serve gives a folder's files over HTTP on loopback, and its platform.git as git's own server does.
func serve(dir string) *httptest.Server {
	routes := http.NewServeMux()
	routes.Handle("/", http.FileServer(http.Dir(dir)))
	routes.Handle("/platform.git/", &cgi.Handler{
		Path: "/usr/bin/env",
		Args: []string{"git", "http-backend"},
		Env:  []string{"GIT_PROJECT_ROOT=" + dir, "GIT_HTTP_EXPORT_ALL=1"},
	})
	return httptest.NewServer(routes)
}

// writeLargeRepository commits 100 MB that cannot be compressed, and a base that differs at each tag.
func writeLargeRepository(ctx context.Context, dir string, tags int) error {
	const files, size = 5000, 20_000
	err := writeFile(filepath.Join(dir, "base", "kustomization.yaml"), []byte("resources: [account.yaml]"))
	random, noise := rand.NewChaCha8([32]byte{}), make([]byte, size)
	for i := 0; i < files && err == nil; i++ {
		_, _ = random.Read(noise) // It cannot fail.
		err = writeFile(filepath.Join(dir, "docs", fmt.Sprint(i%100), fmt.Sprint(i)), noise)
	}
	if err != nil {
		return err
	}
	const script = `git init -q
for tag in $(seq 0 "$0"); do
  echo "{apiVersion: v1, kind: ServiceAccount, metadata: {name: app$tag}}" >base/account.yaml
  git add .
  git -c user.name=bench -c user.email=bench@example.com commit -qm "$tag"
  git tag "v1.0.$tag"
done
git repack -qad --window=0`
	commit := exec.CommandContext(ctx, "sh", "-ec", script, fmt.Sprint(tags-1))
	commit.Dir = dir
	return commit.Run()
}

func writeFile(name string, content []byte) error {
	return errors.Join(os.MkdirAll(filepath.Dir(name), 0o750), os.WriteFile(name, content, 0o600))
}
