package fetch

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
)

const mostRedirects = 10

// call is the requests for one item.
type call struct {
	*store
	at   *url.URL
	user login
	tls  tlsFiles
	// publicOnly is set where only a download names the host.
	publicOnly bool
	// otherKeys are further names that the item turns out to have in the cache.
	otherKeys []string
}

// route is a way to a host. One that must be public uses no proxy, so it may fail where the other works.
type route struct {
	host       string
	publicOnly bool
}

func (c *call) route() route { return route{host: hostOf(c.at), publicOnly: c.publicOnly} }

func (c *call) client() *http.Client {
	return &http.Client{Transport: c, CheckRedirect: func(_ *http.Request, before []*http.Request) error {
		if len(before) >= mostRedirects {
			return errRedirects
		}
		return nil
	}}
}

// RoundTrip implements http.RoundTripper. Every request passes here, be it a redirect, a link in an index or a call for a token.
func (c *call) RoundTrip(req *http.Request) (*http.Response, error) {
	req = req.Clone(req.Context())
	req.Header.Set("User-Agent", "secret-audit")
	req.Header.Del("Referer") // It would hold the query of the address before.
	home := originOf(req.URL) == originOf(c.at)
	if !home && (hostOf(c.at) != dockerRegistry || originOf(req.URL) != "https://"+dockerLogins) {
		req.Header.Del("Authorization")
	}
	direct, transport, err := c.transports(home)
	if err != nil {
		return nil, err
	}
	switch {
	case home && !c.publicOnly, c.allows(hostOf(req.URL)):
		transport = direct
	case req.URL.Scheme != "https":
		return nil, errNotPublic
	case hostOf(req.URL) == hostOf(c.at) && !c.publicOnly:
		transport = direct // The same host, now over HTTPS.
	}
	response, err := transport.RoundTrip(req)
	if _, isSilence := errors.AsType[net.Error](err); !isSilence {
		return response, err
	}
	if !home {
		return nil, fault("the host that it sends on to cannot be reached")
	}
	c.silent[c.route()] = true
	return nil, errSilent
}

// transports are the run's own, unless the user has TLS files for the item.
func (c *call) transports(isOwnHost bool) (direct, public http.RoundTripper, err error) {
	if c.tls == (tlsFiles{}) {
		return c.direct, c.public, nil
	}
	network := c.Network
	network.TLS, err = c.tls.applyTo(network.TLS, isOwnHost)
	direct, public = network.transports()
	return direct, public, err
}

// title is the item's name in a line of progress.
func (c *call) title() string { return path.Base(c.at.Path) }

// get downloads a file, and gives the address that it came from in the end.
func (c *call) get(ctx context.Context, at *url.URL, limit int64) ([]byte, *url.URL, error) {
	return c.send(ctx, at, http.Header{}, nil, limit)
}

// asStored keeps Go's client from unpacking an archive that its host labels with Content-Encoding: gzip.
// The archive would then no longer match its digest.
func asStored() http.Header { return http.Header{"Accept-Encoding": {"identity"}} }

// send is get with headers, and posts a payload unless that is nil.
func (c *call) send(ctx context.Context, at *url.URL, header http.Header, payload io.Reader, limit int64) ([]byte, *url.URL, error) {
	method := http.MethodGet
	if payload != nil {
		method = http.MethodPost
	}
	req, err := http.NewRequestWithContext(ctx, method, at.String(), payload)
	if err != nil {
		return nil, nil, err
	}
	req.Header = header
	if c.user != (login{}) {
		req.SetBasicAuth(c.user.Username, c.user.Password)
	}
	response, err := c.client().Do(req)
	if err != nil {
		return nil, nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, nil, statusFault(response.StatusCode)
	}
	body, err := readAtMost(response.Body, limit)
	return body, response.Request.URL, err
}

func readAtMost(r io.Reader, limit int64) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, limit+1))
	if int64(len(data)) > limit {
		return nil, errTooLarge
	}
	return data, err
}

// loginAt is the one in an address, or else the user's own.
func loginAt(at *url.URL, own func(*url.URL) login) login {
	if at.User == nil {
		return own(at)
	}
	password, _ := at.User.Password() // A token may stand alone.
	return login{Username: at.User.Username(), Password: password}
}

// parseAddress is nil for an address that is not valid, or has another scheme.
func parseAddress(address string, schemes ...string) *url.URL {
	at, err := url.Parse(address)
	// A slash in a password ends the host early, and a part of the login would be printed as the host.
	if err != nil || at.Hostname() == "" || strings.Contains(at.Path+at.RawQuery+at.Fragment, "@") || !slices.Contains(schemes, at.Scheme) {
		return nil
	}
	return at
}
