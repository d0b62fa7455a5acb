package fetch

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"oras.land/oras-go/v2/content"
	"oras.land/oras-go/v2/errdef"
	"oras.land/oras-go/v2/registry/remote/auth"
	"oras.land/oras-go/v2/registry/remote/errcode"
)

// Failure says why a download cannot be had, as a gap does.
type Failure struct{ Why, Hint string }

// NotFetched is the failure of what no cache holds, in a run that downloads nothing.
var NotFetched = &Failure{Why: "its chart is remote, and nothing is fetched", Hint: "pass --fetch, which downloads the chart and judges what it deploys"}

// fault is an error in our own words. All others may quote an address with its login, or a server's text, and are never shown.
type fault string

func (f fault) Error() string { return string(f) }

const (
	errSilent      fault = "the host cannot be reached"
	errSlow        fault = "the download takes too long"
	errNotPublic   fault = "it sends on to an address that is not public HTTPS"
	errRelayed     fault = "only a download names it, and it leads to an address that is not public HTTPS"
	errRedirects   fault = "it redirects too often"
	errTooLarge    fault = "the download passes the limit of its size"
	errDigest      fault = "the download does not match its digest"
	errNoVersion   fault = "it has no such chart or version"
	errNoRevision  fault = "it has no such branch, tag or commit"
	errNoGit       fault = "it does not answer as a git server"
	errNoObjects   fault = "the download holds no Kubernetes objects"
	errLargeCommit fault = "the commit unpacks to more than the limit of 512 MiB or 100,000 files"
	errNoIndex     fault = "its index cannot be read"
	errNoChart     fault = "the download is no chart"
	errUnpacked    fault = "the archive unpacks to more than the limit of 100 MiB or 10,000 files"
	errUntrusted   fault = "its certificate is not trusted"
	errNeedsLogin  fault = "it asks for a login, or refuses the one that was sent"
)

func statusFault(code int) fault {
	switch code {
	case http.StatusUnauthorized, http.StatusForbidden:
		return errNeedsLogin
	case http.StatusNotFound:
		return errNoVersion
	}
	return fault(fmt.Sprintf("it answers with the status %d", code))
}

func faultOf(err error) fault {
	if ours, ok := errors.AsType[fault](err); ok {
		return ours
	}
	if refusal, ok := errors.AsType[*errcode.ErrorResponse](err); ok {
		return statusFault(refusal.StatusCode)
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return errUntrusted
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return errSlow
	case errors.Is(err, errdef.ErrNotFound), errors.Is(err, errdef.ErrInvalidReference):
		return errNoVersion
	case errors.Is(err, auth.ErrBasicCredentialNotFound):
		return errNeedsLogin
	case errors.Is(err, content.ErrMismatchedDigest), errors.Is(err, content.ErrTrailingData):
		return errDigest
	case strings.Contains(err.Error(), "digest mismatch"): // oras has no type for that of a manifest.
		return errDigest
	}
	return "its answer cannot be read"
}

func describe(wanted Item, host string, err error) *Failure {
	cause := faultOf(err)
	try, logIn := "try `helm pull` on it", "log in with `helm repo add` or `helm registry login`"
	if _, isChart := wanted.(Chart); !isChart {
		try, logIn = "check its address", "put a login for its host into ~/.git-credentials"
		if cause == errNoVersion {
			cause = "it has nothing at that address"
		}
	}
	failure := &Failure{Why: "its " + wanted.noun() + " cannot be fetched from " + host + ": " + string(cause), Hint: try}
	switch cause {
	case errNeedsLogin:
		failure.Hint = logIn
	case errUntrusted:
		failure.Hint = "give its authority to `helm repo add --ca-file`, or name that file in GIT_SSL_CAINFO or, on Linux, SSL_CERT_FILE"
	case errTooLarge, errUnpacked, errLargeCommit:
		failure.Hint = "copy the part that is deployed into the repository"
	case errRelayed:
		failure.Hint = "if you trust that host, add it to fetch.hosts in the settings"
	case errNotPublic:
		failure.Hint = "if you trust the host that it sends on to, add that to fetch.hosts in the settings"
	}
	if git, isGit := wanted.(Git); isGit && git.isSSH() {
		failure.Why += " (its SSH address was tried over HTTPS)"
	}
	return failure
}
