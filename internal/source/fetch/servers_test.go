package fetch_test

import (
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/cgi" //nolint:gosec // It runs git's own server on loopback.
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"secret-audit/internal/source"
	"secret-audit/internal/source/fetch"
)

// serveTLS gives the address of a server, and the file of the private authority that has signed its certificate.
func serveTLS(t *testing.T, handler http.HandlerFunc) (address, caFile string) {
	t.Helper()
	server := httptest.NewUnstartedServer(handler)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	caFile = filepath.Join(t.TempDir(), "ca.pem")
	must(t, os.WriteFile(caFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600))
	return server.URL, caFile
}

func TestALabelledArchiveBehindAPrivateAuthority(t *testing.T) {
	packed := pack(t, "Chart.yaml", "1.0.0")
	address, caFile := serveTLS(t, func(out http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/index.yaml" {
			_, _ = fmt.Fprintf(out, "entries: {app: [{version: 1.0.0, digest: %s, urls: [app.tgz]}]}", sum(packed))
			return
		}
		out.Header().Set("Content-Encoding", "gzip")
		_, _ = io.WriteString(out, packed)
	})
	for entry, want := range map[string]string{
		"url: '" + address + "', caFile: '" + caFile + "'":       "1.0.0",
		"url: '" + address + "', insecure_skip_tls_verify: true": "1.0.0",
		"url: '" + address + "/other', caFile: '" + caFile + "'": "its certificate is not trusted",
		"url: '" + address + "', caFile: none":                   "holds no certificate",
		"url: '" + address + "', certFile: none, keyFile: none":  "cannot be read",
	} {
		home := fetch.Home{Repositories: filepath.Join(t.TempDir(), "repositories.yaml")}
		must(t, os.WriteFile(home.Repositories, []byte("repositories: [{name: own, "+entry+"}]"), 0o600))
		expect(t, fetch.New(fetch.Options{Online: true, Home: home}), fetch.Chart{Repository: address, Name: "app", Version: "1.0.0"}, want)
	}
}

// gitBackend is git's own server. It has one commit on the branch main of /.git.
func gitBackend(t *testing.T) http.Handler {
	t.Helper()
	git, err := exec.LookPath("git")
	must(t, err)
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "a.yaml"), nil, 0o600))
	for _, args := range []string{"init -b main", "add .", "-c user.name=test -c user.email=test@example.com -c commit.gpgsign=false commit -m first"} {
		command := exec.CommandContext(t.Context(), git, strings.Fields(args)...)
		command.Dir = dir
		must(t, command.Run())
	}
	return &cgi.Handler{Path: git, Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + dir, "GIT_HTTP_EXPORT_ALL=1"}}
}

func expectCommit(t *testing.T, home fetch.Home, address string) {
	t.Helper()
	fetcher := fetch.New(fetch.Options{Online: true, Home: home})
	if _, failure := fetcher.Get(t.Context(), fetch.Client{Sink: &source.Batch{}}, fetch.Git{URL: address + "/.git", Revision: "main"}); failure != nil {
		t.Error(failure.Why)
	}
}

func TestAUserWithNoPasswordInAGitAddress(t *testing.T) {
	backend := gitBackend(t)
	for name, c := range map[string]struct{ stored, accepted string }{
		"a public repository": {accepted: ":"},
		"a stored login":      {stored: "ann:word", accepted: "ann:word"},
		"a token":             {stored: "ann:word", accepted: "shop:"},
	} {
		t.Run(name, func(t *testing.T) {
			address, caFile := serveTLS(t, func(out http.ResponseWriter, r *http.Request) {
				if user, password, _ := r.BasicAuth(); user+":"+password != c.accepted {
					out.WriteHeader(http.StatusUnauthorized)
					return
				}
				backend.ServeHTTP(out, r)
			})
			as := func(user string) string { return strings.Replace(address, "://", "://"+user+"@", 1) }
			home := fetch.Home{GitCAFile: caFile, GitCredentials: filepath.Join(t.TempDir(), "credentials")}
			if c.stored != "" {
				must(t, os.WriteFile(home.GitCredentials, []byte(as(c.stored)), 0o600))
			}
			expectCommit(t, home, as("shop"))
		})
	}
}

func TestAGitServerThatInsistsOnMultiAck(t *testing.T) {
	backend := gitBackend(t)
	address, caFile := serveTLS(t, func(out http.ResponseWriter, r *http.Request) {
		question, _ := io.ReadAll(r.Body)
		if r.Method == http.MethodPost && !strings.Contains(string(question), "multi_ack") {
			out.WriteHeader(http.StatusBadRequest)
			return
		}
		r.Body = io.NopCloser(strings.NewReader(string(question)))
		backend.ServeHTTP(out, r)
	})
	expectCommit(t, fetch.Home{GitCAFile: caFile}, address)
}
