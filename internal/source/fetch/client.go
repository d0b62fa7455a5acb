package fetch

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
)

const mostRedirects = 10

func (r *request) client() *http.Client {
	return &http.Client{Transport: r, CheckRedirect: func(_ *http.Request, before []*http.Request) error {
		if len(before) >= mostRedirects {
			return errRedirects
		}
		return nil
	}}
}

// RoundTrip implements http.RoundTripper. Every request passes here, be it a redirect, a link in an index or a call for a token.
func (r *request) RoundTrip(req *http.Request) (*http.Response, error) {
	req = req.Clone(req.Context())
	req.Header.Set("User-Agent", "secret-audit")
	req.Header.Del("Referer") // It would hold the query of the address before.
	home := originOf(req.URL) == originOf(r.at)
	if !home && (hostOf(r.at) != dockerRegistry || originOf(req.URL) != "https://"+dockerLogins) {
		req.Header.Del("Authorization")
	}
	transport := r.public
	switch {
	case home, r.allows(hostOf(req.URL)):
		transport = r.direct
	case req.URL.Scheme != "https":
		return nil, errNotPublic
	case hostOf(req.URL) == hostOf(r.at):
		transport = r.direct // The same host, now over HTTPS.
	}
	response, err := transport.RoundTrip(req)
	if !isSilence(err) {
		return response, err
	}
	if !home {
		return nil, fault("the host that it sends on to cannot be reached")
	}
	r.silent[hostOf(r.at)] = true
	return nil, errSilent
}

func isSilence(err error) bool {
	_, isNetwork := errors.AsType[net.Error](err)
	return isNetwork
}

// get downloads a file of an index's repository.
func (r *request) get(ctx context.Context, at *url.URL, limit int64) ([]byte, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, at.String(), nil)
	if err != nil {
		return nil, err
	}
	if l := r.login(); l != (login{}) {
		req.SetBasicAuth(l.Username, l.Password)
	}
	response, err := r.client().Do(req)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, statusFault(response.StatusCode)
	}
	return readAtMost(response.Body, limit)
}

func readAtMost(r io.Reader, limit int64) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, limit+1))
	if int64(len(data)) > limit {
		return nil, errTooLarge
	}
	return data, err
}

// login is the one in the chart's address, or else the user's own for that host.
func (r *request) login() login {
	switch {
	case r.at.User != nil:
		password, _ := r.at.User.Password() // A token may stand alone.
		return login{Username: r.at.User.Username(), Password: password}
	case r.isOCI():
		return r.Home.registryLogin(r.at)
	}
	return r.Home.repositoryLogin(r.at)
}
