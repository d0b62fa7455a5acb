package fetch_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"secret-audit/internal/source"
	"secret-audit/internal/source/fetch"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// pack makes a chart of some files, given as name and content.
func pack(t *testing.T, files ...string) string {
	t.Helper()
	var out bytes.Buffer
	zipped, _ := gzip.NewWriterLevel(&out, gzip.BestSpeed)
	archive := tar.NewWriter(zipped)
	for file := range slices.Chunk(files, 2) {
		must(t, archive.WriteHeader(&tar.Header{Name: "app/" + file[0], Size: int64(len(file[1])), Mode: 0o600}))
		_, err := archive.Write([]byte(file[1]))
		must(t, err)
	}
	must(t, errors.Join(archive.Close(), zipped.Close()))
	return out.String()
}

func sum(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

// world is every host under example.com, on one loopback server. Its dialer never connects to the address that it is given.
type world struct {
	// files holds answers by host and path. One that starts with "-> " is a redirect.
	files map[string]string
	// realm, when set, is where the registry's tokens come from.
	realm   string
	options fetch.Options

	mu      sync.Mutex
	dialled []string
	logins  map[string]string
}

const (
	repository = "https://charts.example.com/stable"
	registry   = "oci://oci.example.com/team"
	publicIP   = "192.0.2.1"
	password   = "w0rd-for-tests"
)

func newWorld(t *testing.T) *world {
	t.Helper()
	w := &world{files: map[string]string{}, logins: map[string]string{}}
	server := httptest.NewTLSServer(w)
	t.Cleanup(server.Close)
	roots := x509.NewCertPool()
	roots.AddCert(server.Certificate())
	w.options = fetch.Options{Online: true, Cache: t.TempDir()}
	w.options.Network = fetch.Network{
		TLS: &tls.Config{RootCAs: roots, ServerName: "example.com", MinVersion: tls.VersionTLS12},
		Resolve: func(context.Context, string, string) ([]netip.Addr, error) {
			return []netip.Addr{netip.MustParseAddr(publicIP)}, nil
		},
		Dial: func(ctx context.Context, network, address string) (net.Conn, error) {
			w.mu.Lock()
			defer w.mu.Unlock()
			w.dialled = append(w.dialled, address)
			if address != publicIP+":443" && !strings.HasSuffix(address, ".example.com:443") {
				return nil, &net.OpError{Op: "dial", Err: errors.New("nothing is there")}
			}
			return new(net.Dialer).DialContext(ctx, network, server.Listener.Addr().String())
		},
	}
	index, tags := "entries:\n  app:\n", []string{`"latest"`}
	for _, version := range []string{"1.0.0", "1.10.0+b", "1.2.0", "2.0.0-rc.1"} {
		packed := pack(t, "Chart.yaml", version)
		index += fmt.Sprintf("  - {version: %s, digest: %s, urls: [app-%s.tgz]}\n", version, sum(packed), version)
		w.files["charts.example.com/stable/app-"+version+".tgz"] = packed
		tag := strings.ReplaceAll(version, "+", "_")
		tags = append(tags, strconv.Quote(tag))
		manifest := fmt.Sprintf(`{"layers": [{"mediaType": "application/vnd.cncf.helm.chart.content.v1.tar+gzip", "digest": "sha256:%s", "size": %d}]}`, sum(packed), len(packed))
		w.files[inRegistry+"manifests/"+tag] = manifest
		w.files[inRegistry+"manifests/sha256:"+sum(manifest)] = manifest
		w.files[inRegistry+"blobs/sha256:"+sum(packed)] = packed
	}
	w.files[indexFile] = index
	w.files[inRegistry+"tags/list"] = `{"tags": [` + strings.Join(tags, ",") + `]}`
	return w
}

const (
	indexFile  = "charts.example.com/stable/index.yaml"
	firstFile  = "charts.example.com/stable/app-1.0.0.tgz"
	inRegistry = "oci.example.com/v2/team/app/"
)

func (w *world) ServeHTTP(out http.ResponseWriter, r *http.Request) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.logins[r.Host] += r.Header.Get("Authorization") + r.Header.Get("Referer")
	body, found := w.files[r.Host+r.URL.Path]
	to, moved := strings.CutPrefix(body, "-> ")
	switch {
	case r.URL.Path == "/token":
		_, _ = out.Write([]byte(`{"token": "pass"}`))
	case w.realm != "" && r.Host == "oci.example.com" && r.Header.Get("Authorization") != "Bearer pass":
		out.Header().Set("Www-Authenticate", `Bearer realm="`+w.realm+`"`)
		out.WriteHeader(http.StatusUnauthorized)
	case !found:
		http.NotFound(out, r)
	case moved:
		http.Redirect(out, r, to, http.StatusFound)
	default:
		out.Header().Set("Content-Type", "application/vnd.oci.image.manifest.v1+json")
		out.Header().Set("Content-Length", strconv.Itoa(len(body)))
		_, _ = out.Write([]byte(body))
	}
}

// expect checks the version that was got, or else the end of the reason why none was.
func expect(t *testing.T, f *fetch.Fetcher, chart fetch.Chart, want string) {
	t.Helper()
	archive, failure := f.Get(t.Context(), fetch.Client{Name: "release", Sink: &source.Batch{}}, chart)
	if failure != nil {
		if !strings.HasSuffix(failure.Why, want) || strings.Contains(failure.Why+failure.Hint, password) {
			t.Errorf("got %q, want %q", failure.Why, want)
		}
		return
	}
	if got, _ := fs.ReadFile(archive.Files(), fetch.ChartFolder+"/Chart.yaml"); string(got) != want {
		t.Errorf("got version %q, want %q", got, want)
	}
}

func app(from, version string) fetch.Chart {
	return fetch.Chart{Repository: from, Name: "app", Version: version}
}

func TestVersionsOnlineAndThenFromTheCache(t *testing.T) {
	for _, from := range []string{repository, registry} {
		w := newWorld(t)
		versions := map[string]string{"1.0.0": "1.0.0", "": "1.10.0+b", "1.10.0+b": "1.10.0+b", "<1.5": "1.2.0", ">=2.0.0-0": "2.0.0-rc.1"}
		for wanted, want := range versions {
			expect(t, fetch.New(w.options), app(from, wanted), want)
		}
		expect(t, fetch.New(w.options), app(from, "3.x"), "no such chart or version")
		w.dialled = nil
		expect(t, fetch.New(w.options), app(from, "1.0.0"), "1.0.0")
		w.options.Online = false
		for wanted, want := range versions {
			expect(t, fetch.New(w.options), app(from, wanted), want)
		}
		expect(t, fetch.New(w.options), app(from, "1.1.0"), "nothing is fetched")
		must(t, os.WriteFile(filepath.Join(w.options.Cache, "sha256", sum(w.files[firstFile])), []byte(pack(t, "Chart.yaml", "forged")), 0o600))
		expect(t, fetch.New(w.options), app(from, "1.0.0"), "nothing is fetched")
		if len(w.dialled) > 0 {
			t.Errorf("%s: dialled %v", from, w.dialled)
		}
	}
}

func TestAGateTakesOnlyExactVersionsFromTheCache(t *testing.T) {
	w := newWorld(t)
	expect(t, fetch.New(w.options), app(repository, "<1.5"), "1.2.0")
	expect(t, fetch.New(w.options), app(repository, "1.0.0"), "1.0.0")
	w.options.Online = false
	w.options.Guarded = true
	expect(t, fetch.New(w.options), app(repository, "<1.5"), "nothing is fetched")
	expect(t, fetch.New(w.options), app(repository, "1.0.0"), "1.0.0")
}

func TestDigestsAreChecked(t *testing.T) {
	w := newWorld(t)
	w.options.Cache = ""
	manifest := w.files[inRegistry+"manifests/1.0.0"]
	pinned := fetch.Chart{Repository: registry + "/app", Digest: "sha256:" + sum(manifest)}
	expect(t, fetch.New(w.options), pinned, "1.0.0")
	w.files[inRegistry+"manifests/"+pinned.Digest] = w.files[inRegistry+"manifests/1.2.0"]
	expect(t, fetch.New(w.options), pinned, "does not match its digest")

	packed := w.files[firstFile]
	w.files[firstFile] = "x" + packed[1:]
	w.files[inRegistry+"blobs/sha256:"+sum(packed)] = w.files[firstFile]
	expect(t, fetch.New(w.options), app(repository, "1.0.0"), "does not match its digest")
	expect(t, fetch.New(w.options), app(registry, "1.0.0"), "does not match its digest")
}

func TestBadDownloads(t *testing.T) {
	for _, c := range []struct{ body, want string }{
		{"<html>", "is no chart"},
		{pack(t, "Chart.yaml", "1", "../../outside", ""), "is no chart"},
		{pack(t, "Chart.yaml", "1", "zeros", string(make([]byte, 101<<20))), "limit of 100 MiB or 10,000 files"},
		{pack(t, slices.Repeat([]string{"Chart.yaml", ""}, 10_001)...), "limit of 100 MiB or 10,000 files"},
		{string(make([]byte, 33<<20)), "limit of its size"},
		{"-> https://" + firstFile, "redirects too often"},
	} {
		w := newWorld(t)
		w.files[indexFile] = `{"entries": {"app": [{"version": "1.0.0", "urls": ["app-1.0.0.tgz"]}]}}`
		w.files[firstFile] = c.body
		expect(t, fetch.New(w.options), app(repository, "1.0.0"), c.want)
	}
}

func TestAnIndexMayListAChartInARegistry(t *testing.T) {
	w := newWorld(t)
	w.files[indexFile] = `entries: {app: [{version: 1.2.0, urls: ["` + registry + `/app:1.2.0"]}]}`
	expect(t, fetch.New(w.options), app(repository, "1.x"), "1.2.0")
}

func TestAHostSendsOnOnlyToPublicHTTPS(t *testing.T) {
	const refused = "not public HTTPS"
	for _, ip := range []string{"127.0.0.1", "10.1.2.3", "169.254.1.1", "100.64.0.1", "0.0.0.0", "::1", "fd00::1", "fe80::1%lo", "::ffff:192.168.0.1", "64:ff9b::a00:1"} {
		for _, route := range []string{"redirect", "link", "token"} {
			w := newWorld(t)
			w.options.Network.Resolve = func(context.Context, string, string) ([]netip.Addr, error) {
				return []netip.Addr{netip.MustParseAddr(ip)}, nil
			}
			from := repository
			switch route {
			case "redirect":
				w.files[firstFile] = "-> https://inner.example.com/app.tgz"
			case "link":
				w.files[indexFile] = `entries: {app: [{version: 1.0.0, urls: ["https://inner.example.com/app.tgz"]}]}`
			default:
				w.realm = "https://inner.example.com/token"
				from = registry
			}
			expect(t, fetch.New(w.options), app(from, "1.0.0"), refused)
			if len(slices.Compact(w.dialled)) != 1 {
				t.Errorf("%s to %s: dialled %v", route, ip, w.dialled)
			}
		}
	}
	w := newWorld(t)
	w.files["cdn.example.com/app.tgz"] = w.files[firstFile]
	w.files[firstFile] = "-> http://cdn.example.com/app.tgz"
	expect(t, fetch.New(w.options), app(repository, "1.0.0"), refused)
	w.files[firstFile] = "-> https://cdn.example.com/app.tgz"
	expect(t, fetch.New(w.options), app(repository, "1.0.0"), "1.0.0")
	if last := w.dialled[len(w.dialled)-1]; last != publicIP+":443" {
		t.Errorf("dialled %s, and not the address that was checked", last)
	}
}

func TestASilentHostIsAskedOnce(t *testing.T) {
	w := newWorld(t)
	f := fetch.New(w.options)
	expect(t, f, app("oci://down.invalid", "1.0.0"), "cannot be reached")
	expect(t, f, app("oci://down.invalid", "1.2.0"), "cannot be reached")
	if len(w.dialled) != 1 {
		t.Errorf("dialled %v", w.dialled)
	}
}

func save(t *testing.T, name, text string) string {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(name), 0o700))
	must(t, os.WriteFile(name, []byte(text), 0o600))
	return name
}

func TestALoginGoesOnlyToItsHost(t *testing.T) {
	pair := base64.StdEncoding.EncodeToString([]byte("me:" + password))
	home := fetch.Home{
		Repositories: save(t, t.TempDir()+"/repositories.yaml", "repositories: [{name: r, url: "+repository+"/, username: me, password: "+password+"}]"),
		Registries:   []string{save(t, t.TempDir()+"/config.json", `{"credsStore": "absent", "auths": {"oci.example.com": {"auth": "`+pair+`"}}}`)},
	}
	for _, c := range []struct{ from, realm, receiver string }{
		{repository, "", "charts.example.com"},
		{"https://me:" + password + "@charts.example.com/stable?key=" + password, "", "charts.example.com"},
		{registry, "https://oci.example.com/token", "oci.example.com"},
		{registry, "https://other.example.com/token", ""},
	} {
		w := newWorld(t)
		var said string
		w.realm = c.realm
		w.options.Home = home
		w.options.Say = func(line string) { said += line }
		w.files["cdn.charts.example.com/app.tgz"] = w.files[firstFile]
		w.files[inRegistry+"blobs/sha256:"+sum(w.files[firstFile])] = "-> https://cdn.charts.example.com/app.tgz"
		w.files[firstFile] = "-> https://cdn.charts.example.com/app.tgz"
		expect(t, fetch.New(w.options), app(c.from, "1.0.0"), "1.0.0")
		expect(t, fetch.New(w.options), app(c.from, "9.0.0"), "no such chart or version")
		for host, sent := range w.logins {
			if strings.Contains(sent, pair) != (host == c.receiver) || strings.HasPrefix(host, "cdn.") && sent != "" {
				t.Errorf("%s got the wrong login, with the realm %q", host, c.realm)
			}
		}
		if !strings.HasPrefix(said, "Fetching the chart app from ") || strings.Contains(said, password) {
			t.Error("the progress is absent, or shows a login")
		}
	}
	expect(t, fetch.New(fetch.Options{}), app("https://"+password+"/x@charts.example.com", ""), "http, https or oci one")
}

func TestHelmsOwnCacheIsRead(t *testing.T) {
	w := newWorld(t)
	dir := t.TempDir()
	home := fetch.Home{Repositories: save(t, dir+"/repositories.yaml", "repositories: [{name: r, url: "+repository+"}]"), RepositoryCache: dir, ContentCache: dir}
	save(t, dir+"/r-index.yaml", w.files[indexFile])
	save(t, dir+"/app-1.0.0.tgz", w.files[firstFile])
	second := w.files["charts.example.com/stable/app-1.2.0.tgz"]
	save(t, filepath.Join(dir, sum(second)[:2], sum(second)+".chart"), second)
	f := fetch.New(fetch.Options{Home: home})
	expect(t, f, app(repository, "1.0.0"), "1.0.0")
	expect(t, f, app(repository, "~1.2"), "1.2.0")
	expect(t, f, app(repository, "1.10.0+b"), "nothing is fetched")
}

func TestAHeadAsksOnlyWhatItsBaseNames(t *testing.T) {
	w := newWorld(t)
	w.options.Guarded = true
	base, head, baseRead := fetch.New(w.options).Sides()
	var heads sync.WaitGroup
	heads.Go(func() { expect(t, head, app(repository, "1.2.0"), "1.2.0") })
	base.Names(fetch.Chart{Repository: "https://CHARTS.example.com:443/other"})
	baseRead()
	heads.Wait()
	w.dialled = nil
	head.Names(fetch.Chart{Repository: registry})
	expect(t, head, app(registry, "1.0.0"), "a host that the base does not name")
	expect(t, head, app("https://charts.example.com:8443", "1.0.0"), "a host that the base does not name")
	if len(w.dialled) > 0 {
		t.Errorf("dialled %v", w.dialled)
	}
	w.options.Hosts = []string{"oci.example.com"}
	expect(t, fetch.New(w.options), app(registry, "1.0.0"), "1.0.0")
}

func TestBothSidesGetOneVersionOfARange(t *testing.T) {
	w := newWorld(t)
	base, head, baseRead := fetch.New(w.options).Sides()
	expect(t, base, app(registry, "1.x"), "1.10.0+b")
	baseRead()
	w.files[inRegistry+"tags/list"] = `{"tags": ["1.0.0"]}`
	expect(t, head, app(registry, "1.x"), "1.10.0+b")
	expect(t, fetch.New(w.options), app(registry, "1.x"), "1.0.0")
}
