package fetch

import (
	"cmp"
	"context"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/Masterminds/semver/v3"
)

// Chart names a remote chart.
type Chart struct {
	// Repository is the http(s) address of an index's folder, or an oci one. Name is empty where that is the chart's own.
	Repository, Name string
	// Version is one version or a range. The default is the newest release.
	Version string

	// The rest is for registries. Digest wins over Tag, and Tag over Version.
	Digest, Tag string
	// TagFilter is a regular expression that narrows the tags of a range.
	TagFilter string
	// Layer is the media type of the layer that holds the chart, or FirstLayer. The default is Helm's own.
	Layer     string
	PlainHTTP bool
}

// FirstLayer asks for the first layer, whatever its type, as an OCIRepository does by default.
const FirstLayer = "first"

func (c Chart) isOCI() bool { return strings.HasPrefix(c.Repository, "oci://") }

// address is that of the index's folder, or of the chart in its registry, with the scheme by which it is reached.
func (c Chart) address() (*url.URL, *Failure) {
	if c.Repository == "" {
		return nil, &Failure{Why: "its chart is remote, and its source is not defined here", Hint: "add the source to the input"}
	}
	at := parseAddress(c.Repository, "http", "https", "oci")
	if at == nil {
		return nil, &Failure{Why: "the address of its chart is not a valid http, https or oci one", Hint: "correct it"}
	}
	if c.isOCI() {
		at.Path = path.Join("/", at.Path, c.Name)
		at.Scheme = "https"
		if c.PlainHTTP {
			at.Scheme = "http"
		}
		if at.Host == "docker.io" {
			at.Host = dockerRegistry
		}
	}
	return at, nil
}

// Docker Hub goes by docker.io, serves from one other host and takes logins on a third.
const (
	dockerRegistry = "registry-1.docker.io"
	dockerLogins   = "auth.docker.io"
)

// hostOf has a port only where that is not the scheme's own.
func hostOf(u *url.URL) string {
	usual := map[string]string{"http": ":80", "https": ":443"}
	return strings.TrimSuffix(strings.ToLower(u.Host), usual[u.Scheme])
}

func originOf(u *url.URL) string { return u.Scheme + "://" + hostOf(u) }

func (Chart) noun() string { return "chart" }

func (c Chart) pinned() bool { return c.Digest != "" || isVersion(cmp.Or(c.Tag, c.Version)) }

func isVersion(text string) bool {
	_, err := semver.StrictNewVersion(strings.TrimPrefix(text, "v"))
	return err == nil
}

// newest picks from some versions the one that is spelt as wanted, or else the highest in that range. It is -1 where none fits.
func newest(versions []string, wanted string) int {
	if i := slices.Index(versions, wanted); i >= 0 && wanted != "" {
		return i
	}
	within, err := semver.NewConstraint(cmp.Or(wanted, "*"))
	if err != nil {
		return -1
	}
	best := -1
	var highest *semver.Version
	for i, text := range versions {
		version, err := semver.NewVersion(text)
		if err == nil && within.Check(version) && (highest == nil || version.GreaterThan(highest)) {
			best = i
			highest = version
		}
	}
	return best
}

// request is the search for one chart.
type request struct {
	*call
	Chart
}

func (c Chart) search(to *call) search {
	own := to.Home.repositoryLogin
	if c.isOCI() {
		own = to.Home.registryLogin
	}
	to.user = loginAt(to.at, own)
	to.tls = to.Home.repository(to.at).TLS
	return &request{call: to, Chart: c}
}

func (r *request) download(ctx context.Context) ([]byte, error) {
	if r.isOCI() {
		return r.fromRegistry(ctx)
	}
	return r.fromIndex(ctx)
}

func (*request) open(packed []byte) (*Archive, error) {
	archive := &Archive{packed: packed}
	_, err := archive.unpack()
	return archive, err
}

func (r *request) title() string { return path.Base(cmp.Or(r.Name, r.at.Path)) }

// folder is the address without its login and query, either of which may be a credential.
func folder(u *url.URL) string { return originOf(u) + strings.TrimRight(u.Path, "/") }

func (r *request) key() string {
	return strings.Join([]string{folder(r.at), strconv.FormatBool(r.isOCI()), r.Name, r.Version, r.Digest, r.Tag, r.TagFilter, r.Layer}, "\x00")
}

func (r *request) kept() []byte {
	if packed := r.cache.named(r.key()); packed != nil || r.isOCI() {
		return packed
	}
	return r.Home.chart(r.at, r.Name, r.Version)
}

// stored finds an archive by its digest in either cache, or is nil.
func (r *request) stored(sum string) []byte {
	if packed := r.cache.content(sum); packed != nil {
		return packed
	}
	return r.Home.content(sum)
}
