package main

import (
	"crypto/rand"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"secret-audit/internal/cli"
	"secret-audit/internal/source/tree"
	"secret-audit/internal/testutil/golden"
	"secret-audit/internal/testutil/testenv"
)

const plugin = "kubectl-secret_audit"

func TestMain(m *testing.M) {
	tree.ServeIfWorker(os.Args)
	testscript.Main(m, map[string]func(){plugin: mainByTestClock, "kubectl_complete-secret_audit": main})
}

// mainByTestClock is main, with a clock that a transcript can set: `env CLOCK=2026-12-25T00:00:00Z`.
func mainByTestClock() {
	set, err := time.Parse(time.RFC3339, os.Getenv("CLOCK"))
	if err != nil {
		main()
	}
	os.Exit(cli.Main(func() time.Time { return set }))
}

// TestTranscripts runs the command as a user would, on files and git repositories.
func TestTranscripts(t *testing.T) { run(t, testscript.Params{Dir: "testdata/files"}) }

// TestLive gives each transcript a control plane of its own.
func TestLive(t *testing.T) {
	testenv.Require(t)
	run(t, testscript.Params{Dir: "testdata/live"})
}

// run gives transcripts $ROOT, the checkout; $SHARED; and two planted values, $PW and $PW2, which
// also take the place of «PW», «PW2» and, in base64, «PW64» in their files.
func run(t *testing.T, params testscript.Params) {
	t.Helper()
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	params.Cmds, params.UpdateScripts, params.RequireExplicitExec = commands, golden.Updating(), true
	params.Condition = func(name string) (bool, error) { return name == "shared" && testenv.Shared() != "", nil }
	params.Setup = func(env *testscript.Env) error {
		for name, value := range map[string]string{
			"ROOT": root, "SHARED": testenv.Shared(), "HOME": filepath.Join(env.WorkDir, ".home"), "SOURCE_DATE_EPOCH": "1798156800",
			"PW": plant(), "PW2": plant(), "PATH": env.Getenv("PATH") + string(os.PathListSeparator) + os.Getenv(testenv.AssetsVariable),
			"GIT_CONFIG_NOSYSTEM": "1", "GIT_AUTHOR_NAME": "test", "GIT_AUTHOR_EMAIL": "test@example.com",
			"GIT_COMMITTER_NAME": "test", "GIT_COMMITTER_EMAIL": "test@example.com",
		} {
			env.Setenv(name, value)
		}
		env.Values[transcript{}] = env.T()
		return fillIn(env)
	}
	testscript.Run(t, params)
}

func plant() string { return "k7Q" + strings.ToLower(rand.Text()[:7]) + "2w9" + rand.Text()[:8] }

func fillIn(env *testscript.Env) error {
	slots := strings.NewReplacer("«PW»", env.Getenv("PW"), "«PW2»", env.Getenv("PW2"), "«PW64»", encode(env.Getenv("PW")))
	return filepath.WalkDir(env.WorkDir, func(name string, entry os.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := os.ReadFile(name) //nolint:gosec // The folder is the test's own.
		if err != nil {
			return err
		}
		return os.WriteFile(name, []byte(slots.Replace(string(text))), 0o600) //nolint:gosec // As above.
	})
}

// TestRoutes compares the exact set of entries of each route's cluster, from files and live. The
// transcript then has the server allow what the route does, and deny its look-alikes.
func TestRoutes(t *testing.T) {
	wanted, err := filepath.Glob("../../testdata/clusters/*/want.txt")
	if err != nil || len(wanted) == 0 {
		t.Fatalf("no clusters: %v", err)
	}
	_, absent := exec.LookPath(testenv.Program("kube-controller-manager"))
	var params testscript.Params
	for _, want := range wanted {
		dir := filepath.Dir(want)
		confirm, _ := os.ReadFile(filepath.Join(dir, "confirm.txtar")) // Not every route can be shown without a kubelet.
		script := "env DIR=$ROOT/testdata/clusters/" + filepath.Base(dir) + "\n" + routeFromFiles
		if absent == nil {
			script += routeLive + string(confirm)
		}
		name := filepath.Join(t.TempDir(), filepath.Base(dir)+".txtar")
		if err := os.WriteFile(name, []byte(script), 0o600); err != nil {
			t.Fatal(err)
		}
		params.Files = append(params.Files, name)
	}
	run(t, params)
}

const (
	routeFromFiles = `audit 0 who-can -A --conditional --kube-version 1.34 -f $DIR/cluster.yaml -o json
brief
cmp stdout $DIR/want.txt
`
	routeLive = `plane controllers --enable-bootstrap-token-auth
exec kubectl apply -f $DIR/cluster.yaml
audit 0 who-can -A --conditional -o json
brief
cmp stdout $DIR/want.txt
audit 0 verify --qps 1000
`
)
