package sandbox_test

import (
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"secret-audit/internal/source/sandbox"
)

var probe = sandbox.Job[string, string]{Name: "probe", Do: func(files fs.FS, task string) string {
	switch task {
	case "read":
		fmt.Println("a library's chatter")
		text, _ := fs.ReadFile(files, "file")
		return string(text)
	case "id":
		return fmt.Sprint(os.Getpid())
	case "git":
		_, err := exec.LookPath("git")
		return fmt.Sprint(err != nil)
	case "loop":
		for {
			_ = os.Getpid()
		}
	case "grow":
		for kept := []string{}; ; kept = slices.Clip(kept) {
			kept = append(kept, strings.Repeat("a", 8<<20))
		}
	case "panic":
		panic("a value")
	}
	reply, err := http.Get(task) //nolint:gosec // It is the test's own server, asked as Kustomize would.
	if err != nil {
		return "refused"
	}
	_ = reply.Body.Close()
	return "fetched"
}}

func TestMain(m *testing.M) {
	if slices.Contains(os.Args, sandbox.Argument) {
		os.Exit(sandbox.Serve(probe, signed))
	}
	m.Run()
}

func run(t *testing.T, w *sandbox.Worker, task string) string {
	t.Helper()
	reply, _, err := probe.Run(t.Context(), w, fstest.MapFS{"file": {Data: []byte("content")}}, task)
	if err != nil {
		return err.Error()
	}
	return reply
}

func TestAChildHasOnlyItsParentsFiles(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the server was asked") }))
	defer server.Close()
	w := &sandbox.Worker{}
	defer w.Close()
	first := run(t, w, "id")
	for task, want := range map[string]string{"read": "content", "git": "true", server.URL: "refused", "id": first} {
		if got := run(t, w, task); got != want {
			t.Errorf("%s: got %q, want %q", task, got, want)
		}
	}
}

func TestAJobPastALimitDoesNotEndTheNext(t *testing.T) {
	for _, c := range []struct {
		task, want string
		limits     sandbox.Limits
	}{
		{"loop", "limit of 300ms", sandbox.Limits{Time: 300 * time.Millisecond}},
		{"grow", "limit of 128 MiB", sandbox.Limits{Memory: 128 << 20, Time: time.Minute}},
		{"panic", "crashes", sandbox.Limits{}},
	} {
		w := &sandbox.Worker{Limits: c.limits}
		if got := run(t, w, c.task); !strings.Contains(got, c.want) || strings.Contains(got, "a value") {
			t.Errorf("%s: got %q, want %q", c.task, got, c.want)
		}
		w.Limits = sandbox.Limits{}
		if got := run(t, w, "read"); got != "content" {
			t.Errorf("after %s: got %q", c.task, got)
		}
		w.Close()
	}
}
