// Package commandtest runs one command by itself, in a folder that holds a small cluster.
package commandtest

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/spf13/cobra"

	"secret-audit/internal/command"
)

// Cluster is the file cluster.yaml. group:devs can edit prod, user:ann can read every Secret, and prod/db exists.
const Cluster = `apiVersion: v1
kind: Namespace
metadata: {name: prod, labels: {env: prod}}
---
apiVersion: v1
kind: Secret
metadata: {name: db, namespace: prod}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: devs, namespace: prod}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: edit}
subjects: [{kind: Group, name: devs}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: admins}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
subjects: [{kind: User, name: ann}]
`

// Case is one command line, without the command's name.
type Case struct {
	Args string
	// Out is a regular expression that standard output must match.
	Out string
	// Err is one that the command's error must match. Without it the command must succeed.
	Err string
}

// Check runs the cases in turn, in one folder that holds cluster.yaml and the given files.
func Check(t *testing.T, newCommand func(*command.Common) *cobra.Command, files map[string]string, cases []Case) {
	t.Helper()
	dir := Folder(t, files)
	t.Setenv("KUBECONFIG", filepath.Join(dir, "no-kubeconfig"))
	t.Setenv("KUBERNETES_SERVICE_HOST", "")
	for _, test := range cases {
		var out strings.Builder
		common := command.NewCommon(command.Environment{
			In:     strings.NewReader(""),
			Out:    &out,
			Err:    io.Discard,
			Getenv: func(string) string { return "" },
			Now:    time.Now,
			Dir:    dir,
		})
		cmd := newCommand(common)
		cmd.SetArgs(append([]string{}, strings.Fields(test.Args)...))
		cmd.SilenceErrors = true
		cmd.SilenceUsage = true
		err := cmd.ExecuteContext(t.Context())

		if (err != nil) != (test.Err != "") || err != nil && !regexp.MustCompile(test.Err).MatchString(err.Error()) {
			t.Errorf("%s %s: the error is %v, want %q", cmd.Name(), test.Args, err, test.Err)
		}
		if !regexp.MustCompile(test.Out).MatchString(out.String()) {
			t.Errorf("%s %s: the output does not match %q:\n%s", cmd.Name(), test.Args, test.Out, out.String())
		}
	}
}

// Folder writes cluster.yaml and some more files into a new folder.
func Folder(t *testing.T, files map[string]string) string {
	t.Helper()
	tree := fstest.MapFS{"cluster.yaml": {Data: []byte(Cluster)}}
	for name, text := range files {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, tree); err != nil {
		t.Fatal(err)
	}
	return dir
}
