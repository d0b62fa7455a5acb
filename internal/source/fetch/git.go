package fetch

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/pktline"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/capability"
)

// Git names one commit of a repository. Only git's protocol over HTTP is spoken, and git itself is never run.
type Git struct {
	URL string
	// Revision is a commit, a whole ref, a tag, a branch, or else a range of tags. The default is HEAD.
	Revision string
}

func (Git) noun() string { return "repository" }

var wholeCommit = regexp.MustCompile(`^[0-9a-f]{40}$`)

func (g Git) isSSH() bool { return sshHost.MatchString(g.URL) }

func (g Git) address() (*url.URL, *Failure) {
	at := parseAddress(rewritten(g.URL, toHTTPS), "http", "https")
	if at == nil {
		return nil, &Failure{Why: "the address of its repository is not a valid http, https or ssh one", Hint: "correct it"}
	}
	return at, nil
}

func (g Git) pinned() bool {
	return wholeCommit.MatchString(g.Revision) || isVersion(strings.TrimPrefix(g.Revision, tags))
}

// MayBeBranch is false for a commit, a tag that is written as one or as a version, and a range.
func (g Git) MayBeBranch() bool {
	return !g.pinned() && !strings.HasPrefix(g.Revision, tags) && !isRange(g.Revision)
}

func (g Git) search(to *call) search {
	to.user = loginAt(to.at, to.Home.gitLogin)
	to.tls = tlsFiles{CAFile: to.Home.GitCAFile}
	return gitSearch{call: to, revision: g.Revision}
}

// gitSearch gives a commit's id in hex, followed by a pack that holds the commit.
type gitSearch struct {
	*call
	revision string
}

func (s gitSearch) key() string  { return s.keyOf(s.revision) }
func (s gitSearch) kept() []byte { return s.cache.named(s.key()) }

func (s gitSearch) keyOf(revision string) string {
	return "git\x00" + strings.TrimSuffix(folder(s.at), ".git") + "\x00" + revision
}

func (s gitSearch) open(packed []byte) (*Archive, error) { return openCommit(packed, s.unpacked) }

const (
	uploadPack = "git-upload-pack"
	tags       = "refs/tags/"
)

func (s gitSearch) download(ctx context.Context) ([]byte, error) {
	refs, home, err := s.logIn(ctx)
	if err != nil {
		return nil, err
	}
	tip, commit := resolve(refs, s.revision)
	if commit.IsZero() {
		return nil, errNoRevision
	}
	s.otherKeys = []string{s.keyOf(commit.String())}
	if packed := s.cache.named(s.keyOf(commit.String())); packed != nil {
		return packed, nil
	}
	pack, err := s.pack(ctx, home, refs, tip)
	return append([]byte(commit.String()), pack...), err
}

// logIn asks for the refs, and keeps the login that gave them. A user with no password may be a token, or only a name,
// as in the addresses that Azure DevOps and Bitbucket offer for cloning. The stored login, or none, is therefore tried first.
func (s gitSearch) logIn(ctx context.Context) (*packp.AdvRefs, *url.URL, error) {
	written := s.user
	if s.at.User != nil && written.Password == "" {
		s.user = s.Home.gitLogin(s.at)
		if refs, home, err := s.refs(ctx); err == nil || errors.Is(err, errSilent) {
			return refs, home, err
		}
		s.user = written
	}
	return s.refs(ctx)
}

// refs also gives the repository's address after any redirect, which git goes on with.
func (s gitSearch) refs(ctx context.Context) (*packp.AdvRefs, *url.URL, error) {
	at := s.at.JoinPath("info", "refs")
	at.User = nil // Go's client would send it as a login.
	at.RawQuery = "service=" + uploadPack
	body, from, err := s.get(ctx, at, largestIndex)
	if err != nil {
		return nil, nil, err
	}
	refs := packp.NewAdvRefs()
	if refs.Decode(bytes.NewReader(body)) != nil {
		return nil, nil, errNoGit
	}
	home := from.JoinPath("..", "..")
	home.RawQuery = ""
	return refs, home, nil
}

// resolve gives what to ask for, and the commit that this leads to. They differ for an annotated tag.
func resolve(refs *packp.AdvRefs, revision string) (tip, commit plumbing.Hash) {
	switch {
	case wholeCommit.MatchString(revision):
		return plumbing.NewHash(revision), plumbing.NewHash(revision)
	case cmp.Or(revision, "HEAD") == "HEAD" && refs.Head != nil:
		return *refs.Head, *refs.Head
	}
	names := []string{revision, tags + revision, "refs/heads/" + revision}
	var versions []string
	for _, name := range slices.Sorted(maps.Keys(refs.References)) {
		if tag, isTag := strings.CutPrefix(name, tags); isTag {
			versions = append(versions, tag)
		}
	}
	if i := newest(versions, revision); i >= 0 && revision != "" {
		names = append(names, tags+versions[i])
	}
	for _, name := range names {
		if tip, found := refs.References[name]; found {
			return tip, cmp.Or(refs.Peeled[name], tip)
		}
	}
	return tip, commit
}

// pack asks for one commit without its history.
func (s gitSearch) pack(ctx context.Context, home *url.URL, refs *packp.AdvRefs, tip plumbing.Hash) ([]byte, error) {
	wanted := packp.NewUploadPackRequest()
	wanted.Wants = []plumbing.Hash{tip}
	for _, useful := range []capability.Capability{capability.Shallow, capability.OFSDelta, capability.NoProgress} {
		if refs.Capabilities.Supports(useful) {
			_ = wanted.Capabilities.Set(useful) // Each of these is valid by itself.
		}
	}
	// Azure DevOps refuses a client that offers neither of these. With no commit in common, they do not change the answer.
	for _, ack := range []capability.Capability{capability.MultiACKDetailed, capability.MultiACK} {
		if refs.Capabilities.Supports(ack) {
			_ = wanted.Capabilities.Set(ack) // It takes no argument.
			break
		}
	}
	if refs.Capabilities.Supports(capability.Shallow) {
		wanted.Depth = packp.DepthCommits(1)
	}
	var question bytes.Buffer
	if err := cmp.Or(wanted.UploadRequest.Encode(&question), pktline.NewEncoder(&question).EncodeString("done\n")); err != nil {
		return nil, err
	}
	header := http.Header{"Content-Type": {"application/x-" + uploadPack + "-request"}}
	body, _, err := s.send(ctx, home.JoinPath(uploadPack), header, &question, largestPack)
	if err != nil {
		return nil, err
	}
	// The pack follows the line that says that we have nothing in common.
	_, pack, found := bytes.Cut(body, []byte("0008NAK\n"))
	if !found {
		return nil, errNoRevision
	}
	return pack, nil
}
