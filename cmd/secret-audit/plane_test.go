package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/rogpeppe/go-internal/testscript"

	"secret-audit/internal/testutil/testenv"
)

// planes maps a transcript to its control plane.
var planes sync.Map

func planeOf(ts *testscript.TestScript) *testenv.Plane {
	found, _ := planes.Load(ts)
	return found.(*testenv.Plane)
}

// plane [controllers] [old] [--FLAG]... starts a control plane, of the oldest version if asked, and makes it the transcript's cluster.
func plane(ts *testscript.TestScript, _ bool, args []string) {
	dir := ts.MkAbs(".plane")
	ts.Check(os.Mkdir(dir, 0o700))
	assets := ""
	if slices.Contains(args, "old") {
		assets = os.Getenv(testenv.OldAssetsVariable)
		if _, err := os.Stat(assets); err != nil {
			ts.Value(transcript{}).(testscript.T).Skip("there is no older kube-apiserver")
		}
	}
	flags := slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return !strings.HasPrefix(arg, "--") })
	p, err := testenv.StartFrom(context.Background(), assets, dir, flags...)
	ts.Check(err)
	ts.Defer(p.Stop)
	planes.Store(ts, p)
	ts.Setenv("KUBECONFIG", p.Kubeconfig)
	ts.Setenv("SERVER", p.Config.Host)
	if slices.Contains(args, "controllers") {
		err := p.StartControllers(context.Background())
		if errors.Is(err, os.ErrNotExist) || errors.Is(err, exec.ErrNotFound) {
			ts.Value(transcript{}).(testscript.T).Skip("there is no kube-controller-manager")
		}
		ts.Check(err)
	}
}

// transcript is the key of a transcript's own testscript.T.
type transcript struct{}

// await PROGRAM ARG... runs a command until it succeeds, for what a controller or a cache does a moment later.
func await(ts *testscript.TestScript, neg bool, args []string) {
	ts.Check(testenv.Await(context.Background(), func() error {
		if err := ts.Exec(args[0], args[1:]...); (err != nil) != neg {
			return fmt.Errorf("the command's outcome did not change: %w", err)
		}
		return nil
	}))
}

// advice RULE... runs, in a shell, the kubectl commands that the last JSON's findings of those rules print.
func advice(ts *testscript.TestScript, _ bool, rules []string) {
	ran := 0
	for _, f := range lastAnswer(ts).Findings {
		for i, quoted := range strings.Split(f.Fix, "`") {
			if i%2 == 1 && slices.Contains(rules, f.Rule) && strings.HasPrefix(quoted, "kubectl ") {
				ts.Check(ts.Exec("sh", "-c", quoted))
				ran++
			}
		}
	}
	if ran == 0 {
		ts.Fatalf("no finding gave a command")
	}
}

// encrypt restarts the API server with encryption at rest.
func encrypt(ts *testscript.TestScript, _ bool, _ []string) {
	p := planeOf(ts)
	config := `{"apiVersion": "apiserver.config.k8s.io/v1", "kind": "EncryptionConfiguration", "resources": [{"resources": ["secrets"],
		"providers": [{"secretbox": {"keys": [{"name": "one", "secret": "` + encode((rand.Text() + rand.Text())[:32]) + `"}]}}, {"identity": {}}]}]}`
	ts.Check(os.WriteFile(filepath.Join(p.Dir, "encryption.json"), []byte(config), 0o600))
	ts.Check(p.RestartServer(context.Background(), "--encryption-provider-config=encryption.json"))
}

// backup FILE saves a snapshot of etcd.
func backup(ts *testscript.TestScript, _ bool, args []string) {
	ts.Setenv("ETCDCTL_API", "3")
	ts.Setenv("ETCDCTL_ENDPOINTS", planeOf(ts).Etcd)
	ts.Check(ts.Exec("etcdctl", "snapshot", "save", args[0]))
}
