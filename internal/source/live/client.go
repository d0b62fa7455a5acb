package live

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/version"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"

	// The oidc auth provider registers itself.
	_ "k8s.io/client-go/plugin/pkg/client/auth"
)

// The bounds on one request.
const (
	mostAttempts = 5
	firstPause   = 200 * time.Millisecond
	longestPause = 10 * time.Second
	// stallLimit is how long a server may send nothing, unless --request-timeout is set.
	stallLimit = 20 * time.Second
)

// Client reads from one API server.
type Client struct {
	// Namespace is the one asked about, or else the context's. It is tried when a kind cannot be listed everywhere.
	Namespace string
	// Progress, when set, is told of each page's objects. It is called concurrently.
	Progress func(objects int)

	http      *http.Client
	discovery *discovery.DiscoveryClient
	base      *url.URL
	stall     time.Duration
	// slots bounds the requests under way.
	slots          chan struct{}
	namespacesOnce sync.Once
	namespaces     []string
}

// Connect prepares a client. It sends nothing yet.
func Connect(config *rest.Config) (*Client, error) {
	config = rest.CopyConfig(config)
	base, _, err := rest.DefaultServerUrlFor(config)
	if err != nil {
		return nil, errors.New("the kubeconfig's server is not a URL: `kubectl config view --minify` shows it")
	}
	// On one machine, compression only costs both sides time.
	config.DisableCompression = config.DisableCompression || net.ParseIP(base.Hostname()).IsLoopback()
	transport, err := rest.TransportFor(config)
	if err != nil {
		return nil, KubeconfigError(err)
	}
	c := &Client{base: base, stall: stallLimit, slots: make(chan struct{}, 6), http: &http.Client{
		Transport: transport, Timeout: config.Timeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	if config.Timeout > 0 {
		c.stall = config.Timeout
	}
	// Discovery has no pages, so its whole reply gets the time that a page may stall.
	bounded := *c.http
	bounded.Timeout = c.stall
	config.WarningHandler = rest.NoWarnings{}
	c.discovery, err = discovery.NewDiscoveryClientForConfigAndClient(config, &bounded)
	if err != nil {
		return nil, KubeconfigError(err)
	}
	return c, nil
}

// statusError is a reply other than success. Its body is never shown: it may quote an object.
type statusError struct {
	code       int
	retryAfter time.Duration
}

func (e *statusError) Error() string {
	return fmt.Sprintf("the server answered %d %s", e.code, http.StatusText(e.code))
}

func statusOf(err error) int {
	if failure, ok := errors.AsType[*statusError](err); ok {
		return failure.code
	}
	return 0
}

var (
	errStalled      = errors.New("the server stopped answering")
	errCut          = errors.New("the reply was cut short, or is not what was asked for")
	errUnauthorized = errors.New("the API server does not accept the credentials (401 Unauthorized): they may have expired, so log in again")
)

type request struct {
	path   string
	query  url.Values
	accept form
	body   []byte
}

var bodies = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// fetch sends a request until decode accepts the reply, or there is no more point. decode must copy what it keeps.
func (c *Client) fetch(ctx context.Context, r request, decode func(body []byte) error) error {
	body, _ := bodies.Get().(*bytes.Buffer)
	defer bodies.Put(body)
	pause := firstPause
	for attempt := 1; ; attempt++ {
		body.Reset()
		err := c.send(ctx, r, body)
		if err == nil && decode(body.Bytes()) != nil {
			err = errCut
		}
		if err == nil || ctx.Err() != nil {
			return errors.Join(err, ctx.Err())
		}
		wait, again := retry(err, attempt)
		if !again && statusOf(err) == http.StatusUnauthorized {
			return errUnauthorized
		} else if !again {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(min(cmp.Or(wait, pause), longestPause)):
			pause *= 2
		}
	}
}

// retry says whether a failed attempt is worth another, and how long the server asks to be left alone, if it does.
//
//	401, or a stall       once more: a 401 makes a credential plugin run again, and each stall costs the whole limit
//	429 or 5xx            up to mostAttempts, or twice that with Retry-After, by which a busy server queues its clients
//	any other status      never: the answer would be the same
//	a broken connection   up to mostAttempts
func retry(err error, attempt int) (wait time.Duration, again bool) {
	failure, answered := errors.AsType[*statusError](err)
	switch {
	case errors.Is(err, errStalled), statusOf(err) == http.StatusUnauthorized:
		return 0, attempt == 1
	case !answered:
		return 0, attempt < mostAttempts
	case failure.code != http.StatusTooManyRequests && failure.code < http.StatusInternalServerError:
		return 0, false
	case failure.retryAfter > 0:
		return failure.retryAfter, attempt < 2*mostAttempts
	}
	return 0, attempt < mostAttempts
}

func (c *Client) send(ctx context.Context, r request, body *bytes.Buffer) error {
	select {
	case c.slots <- struct{}{}:
		defer func() { <-c.slots }()
	case <-ctx.Done():
		return ctx.Err()
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	target, method := c.base.JoinPath(r.path), http.MethodGet
	target.RawQuery = r.query.Encode()
	if r.body != nil {
		method = http.MethodPost
	}
	// The watchdog starts once there is a request to send: a credential plugin may first wait for its user.
	watchdog := time.AfterFunc(time.Hour, func() { cancel(errStalled) })
	defer watchdog.Stop()
	traced := httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GetConn: func(string) { watchdog.Reset(c.stall) }})
	req, err := http.NewRequestWithContext(traced, method, target.String(), bytes.NewReader(r.body))
	if err != nil {
		return err
	}
	req.Header = http.Header{"Accept": {string(r.accept)}, "Content-Type": {string(whole)}, "User-Agent": {"kubectl-secret-audit"}}
	reply, err := c.http.Do(req)
	if err != nil {
		return transportError(ctx, err)
	}
	defer reply.Body.Close()
	if reply.StatusCode/100 != 2 {
		seconds, _ := strconv.Atoi(reply.Header.Get("Retry-After"))
		return &statusError{code: reply.StatusCode, retryAfter: time.Duration(seconds) * time.Second}
	}
	if _, err := body.ReadFrom(watched{reply.Body, func() { watchdog.Reset(c.stall) }}); err != nil {
		return transportError(ctx, err)
	}
	return nil
}

type watched struct {
	io.Reader
	alive func()
}

func (w watched) Read(p []byte) (int, error) {
	w.alive()
	return w.Reader.Read(p)
}

// transportError drops the URL, which may hold a password and holds a page's token.
func transportError(ctx context.Context, err error) error {
	if timeout, ok := errors.AsType[net.Error](err); ok && timeout.Timeout() || errors.Is(context.Cause(ctx), errStalled) {
		return errStalled
	}
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return cmp.Or(loginError(failure.Err), failure.Err)
	}
	return errCut
}

// Version is a server's. Both are empty for one that keeps it secret.
type Version struct {
	Git string
	// Emulated is the older version that it behaves as, if it was started so.
	Emulated string
}

// Version asks for the server's version, and so finds out whether there is a server.
func (c *Client) Version(ctx context.Context) (Version, error) {
	var info version.Info
	err := c.getJSON(ctx, "/version", &info)
	switch {
	case err == nil, statusOf(err) == http.StatusForbidden, statusOf(err) == http.StatusNotFound:
	case errors.Is(err, errUnauthorized), ctx.Err() != nil:
		return Version{}, err
	default:
		return Version{}, fmt.Errorf("cannot reach the API server at %s: %w (check it with `kubectl version`, or choose another --context)", c.base.Host, err)
	}
	v := Version{Git: info.GitVersion}
	if info.EmulationMinor != "" && info.EmulationMinor != strings.TrimSuffix(info.Minor, "+") {
		v.Emulated = info.EmulationMajor + "." + info.EmulationMinor
	}
	return v, nil
}
