package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/client-go/rest"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"secret-audit/internal/api"
	"secret-audit/internal/source/live"
	"secret-audit/internal/testutil/synth"
	"secret-audit/internal/testutil/testenv"
	"secret-audit/internal/util/shell"
)

// fault stands between the command and the real server, which next leads to.
type fault func(w http.ResponseWriter, r *http.Request, next http.Handler)

// through starts a proxy on loopback that serves pages of 7, and gives a kubeconfig for it.
func through(t *testing.T, p *testenv.Plane, user *clientcmdapi.AuthInfo, f fault) string {
	t.Helper()
	target, err := url.Parse(p.Config.Host)
	must(t, err)
	transport, err := rest.TransportFor(p.Config)
	must(t, err)
	proxy := &httputil.ReverseProxy{Transport: transport, Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(target)
		r.Out.URL.RawQuery = strings.Replace(r.Out.URL.RawQuery, "limit=500", "limit=7", 1)
		r.Out.Header.Del("Authorization")
	}}
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { f(w, r, proxy) }))
	t.Cleanup(server.Close)
	file := filepath.Join(t.TempDir(), "kubeconfig")
	must(t, testenv.WriteKubeconfig(file, &clientcmdapi.Cluster{Server: server.URL, InsecureSkipTLSVerify: true}, user))
	return file
}

// onLaterPages breaks the first few requests for a page of a resource other than the first.
func onLaterPages(resource string, times int32, f fault) fault {
	var count atomic.Int32
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if path.Base(r.URL.Path) == resource && r.URL.Query().Has("continue") && count.Add(1) <= times {
			f(w, r, next)
		} else {
			next.ServeHTTP(w, r)
		}
	}
}

func refuse(code int, retryAfter string) fault {
	return func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		w.Header().Set("Retry-After", retryAfter)
		w.WriteHeader(code)
	}
}

// cut sends half of a reply, and then ends it as if it were whole, or drops the connection.
func cut(drop bool) fault {
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		whole := httptest.NewRecorder()
		next.ServeHTTP(whole, r)
		if _, err := w.Write(whole.Body.Bytes()[:whole.Body.Len()/2]); err == nil && drop {
			_ = http.NewResponseController(w).Flush() // The client may have gone.
			panic(http.ErrAbortHandler)
		}
	}
}

func stall(_ http.ResponseWriter, r *http.Request, _ http.Handler) { <-r.Context().Done() }

func TestFaults(t *testing.T) {
	p := testenv.New(t)
	must(t, p.Load(t.Context(), synth.Cluster(3)))
	must(t, p.Load(t.Context(), slices.Values(synth.Grant(synth.Namespace(0), "all", synth.Rule("list", "*", "*"), synth.User("limited")))))
	must(t, p.Settle(t.Context()))
	// Advised commands repeat the flag.
	scan := func(t *testing.T, kubeconfig string, flags ...string) answer {
		t.Helper()
		doc := ask(t, append(flags, "--kubeconfig", kubeconfig)...)
		for i := range doc.Findings {
			doc.Findings[i].Fix = strings.ReplaceAll(doc.Findings[i].Fix, shell.Quote(kubeconfig), "FILE")
		}
		return doc
	}
	want := scan(t, p.Kubeconfig)
	anyone := &clientcmdapi.AuthInfo{Token: "any"}
	same := func(t *testing.T, kubeconfig string, flags ...string) {
		t.Helper()
		got := scan(t, kubeconfig, flags...)
		if diff := cmp.Diff(want, got); diff != "" || !got.Complete || len(got.Findings) == 0 {
			t.Errorf("the answer differs:\n%s", diff)
		}
	}
	gap := func(t *testing.T, kubeconfig, resource string, flags ...string) api.Gap {
		t.Helper()
		o := invoke(t, append(flags, "--kubeconfig", kubeconfig, "--fail-on", "critical", "-o", "json")...)
		var got answer
		must(t, json.Unmarshal([]byte(o.out), &got))
		if o.code != 3 || got.Complete || len(got.Gaps) != 1 || got.Gaps[0].What != resource {
			t.Fatalf("exit code %d and gaps %v, want 3 and %s", o.code, got.Gaps, resource)
		}
		return got.Gaps[0]
	}

	for _, resource := range []string{"rolebindings", "pods"} { // One comes as JSON, the other as protobuf.
		for name, f := range map[string]fault{
			"429": refuse(429, ""), "429 with Retry-After": refuse(429, "1"), "500": refuse(500, ""), "cut": cut(false), "dropped": cut(true),
		} {
			t.Run(resource+" "+name+" twice", func(t *testing.T) { same(t, through(t, p, anyone, onLaterPages(resource, 2, f))) })
			t.Run(resource+" "+name+" for good", func(t *testing.T) { gap(t, through(t, p, anyone, onLaterPages(resource, 999, f)), resource) })
		}
		for _, times := range []int32{1, 999} {
			t.Run(fmt.Sprint(resource, " 410 times ", times), func(t *testing.T) { same(t, through(t, p, anyone, onLaterPages(resource, times, refuse(410, "")))) })
		}
	}
	t.Run("a server that speaks only JSON", func(t *testing.T) {
		same(t, through(t, p, anyone, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
			r.Header.Set("Accept", strings.TrimPrefix(r.Header.Get("Accept"), "application/vnd.kubernetes.protobuf,"))
			next.ServeHTTP(w, r)
		}))
	})
	t.Run("stall", func(t *testing.T) {
		same(t, through(t, p, anyone, onLaterPages("rolebindings", 1, stall)), "--request-timeout=4s")
		gap(t, through(t, p, anyone, onLaterPages("rolebindings", 999, stall)), "rolebindings", "--request-timeout=4s")
	})
	for _, k := range slices.Concat(live.Identities, live.Workloads, live.Referrers, []live.Kind{live.ConfigMaps, live.Secrets}) {
		if k.Optional {
			continue
		}
		t.Run("403 on "+k.Resource, func(t *testing.T) {
			found := gap(t, through(t, p, anyone, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
				if path.Base(r.URL.Path) == k.Resource {
					w.WriteHeader(http.StatusForbidden)
				} else {
					next.ServeHTTP(w, r)
				}
			}), k.Resource)
			if !strings.HasPrefix(found.Hint, "grant list on "+k.Resource) {
				t.Errorf("the hint is %q", found.Hint)
			}
		})
	}
	t.Run("limited to a namespace", func(t *testing.T) {
		got := ask(t, "--kubeconfig", p.Kubeconfig, "--as", "limited", "-n", synth.Namespace(0))
		if got.Complete || !slices.ContainsFunc(got.Findings, func(f api.Finding) bool { return f.Rule == "configmap-credential" }) {
			t.Errorf("want gaps, and the findings of that namespace: %v", got)
		}
	})
	t.Run("expired token", func(t *testing.T) {
		o := invoke(t, "--kubeconfig", through(t, p, anyone, onLaterPages("rolebindings", 999, refuse(401, ""))))
		if o.code != 2 || o.out != "" || !strings.Contains(o.err, "log in again") {
			t.Errorf("got %v", o)
		}
	})
	t.Run("credential plugin whose first token has expired", func(t *testing.T) {
		const script = `token=old; [ -e "$0" ] && token=new; : > "$0"
			echo '{"apiVersion":"client.authentication.k8s.io/v1","kind":"ExecCredential","status":{"token":"'$token'"}}'`
		user := &clientcmdapi.AuthInfo{Exec: &clientcmdapi.ExecConfig{
			APIVersion: "client.authentication.k8s.io/v1", InteractiveMode: clientcmdapi.NeverExecInteractiveMode,
			Command: "sh", Args: []string{"-c", script, filepath.Join(t.TempDir(), "ran")},
		}}
		same(t, through(t, p, user, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
			if r.Header.Get("Authorization") != "Bearer new" {
				w.WriteHeader(http.StatusUnauthorized)
			} else {
				next.ServeHTTP(w, r)
			}
		}))
	})
	t.Run("Ctrl-C", func(t *testing.T) {
		stalled, earlier := make(chan struct{}), save(t, "report.json", "earlier")
		cmd := exec.CommandContext(t.Context(), plugin, "-o", "json="+earlier, "--kubeconfig",
			through(t, p, anyone, onLaterPages("rolebindings", 1, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
				close(stalled)
				stall(w, r, next)
			})))
		must(t, cmd.Start())
		<-stalled
		must(t, cmd.Process.Signal(os.Interrupt))
		_ = cmd.Wait()
		if cmd.ProcessState.ExitCode() != 130 {
			t.Errorf("it ended with %v", cmd.ProcessState)
		}
		checkUntouched(t, earlier)
	})
}
