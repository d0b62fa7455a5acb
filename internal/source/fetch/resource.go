package fetch

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"strings"
	"testing/fstest"

	"secret-audit/internal/source/manifest"
)

var (
	// Kustomize ends a repository's address after _git/NAME, at a double slash, at .git, or else after two segments.
	repositoryEnds = []*regexp.Regexp{
		regexp.MustCompile(`^(.*?_git/[^/]+)(.*)$`),
		regexp.MustCompile(`^(.*?)//(.*)$`),
		regexp.MustCompile(`^(.*?\.git)(/.*|)$`),
		regexp.MustCompile(`^([^/]+/[^/]+)(.*)$`),
	}
	// Such as https://example.com/, git@example.com: and github.com/.
	hostPart     = regexp.MustCompile(`(?i)^(?:[a-z]+://[^/]+/|[^/@]+@[^/:]+[:/]|github\.com[:/])`)
	manifestName = regexp.MustCompile(`(?i)\.(?:ya?ml|json)$`)
	// Such as /v1.2.3/install.yaml, or a whole commit in a path.
	releaseInPath = regexp.MustCompile(`[/_-]v?\d+\.\d+\.\d+[/_.-]|/[0-9a-f]{40}/`)
)

// ParseResource gives the readings of a kustomization's remote entry, and the folder that it names if it is a repository.
// As in Kustomize, an HTTP address that may be either a file or a repository is tried as a file first.
func ParseResource(entry string) (readings []Item, dir string) {
	address, query, _ := strings.Cut(strings.TrimPrefix(entry, "git::"), "?")
	parameters, _ := url.ParseQuery(query) // It gives those that can be read.
	git := Git{Revision: cmp.Or(parameters.Get("ref"), parameters.Get("version"))}
	host := hostPart.FindString(address)
	for _, end := range repositoryEnds {
		if found := end.FindStringSubmatch(address[len(host):]); found != nil {
			git.URL = host + found[1]
			dir = found[2]
			break
		}
	}
	readings = []Item{file(entry), git}
	switch {
	case parseAddress(entry, "http", "https") == nil:
		readings = readings[1:]
	case manifestName.MatchString(address) || git.URL == "":
		readings = readings[:1]
	case git.Revision != "" || strings.HasSuffix(git.URL, ".git") || strings.Contains(address[len(host):], "//"):
		readings = readings[1:]
	}
	return readings, path.Clean("/" + dir)
}

// file is the address of a file of objects.
type file string

func (file) noun() string { return "file" }

// address cannot fail, since only a valid one is read as a file.
func (f file) address() (*url.URL, *Failure) { return parseAddress(string(f), "http", "https"), nil }

func (f file) pinned() bool { return releaseInPath.MatchString(string(f)) }

func (file) search(to *call) search {
	to.user = loginAt(to.at, to.Home.gitLogin)
	return fileSearch{to}
}

type fileSearch struct{ *call }

func (s fileSearch) key() string  { return "file\x00" + folder(s.at) + "?" + s.at.RawQuery }
func (s fileSearch) kept() []byte { return s.cache.named(s.key()) }

func (s fileSearch) download(ctx context.Context) ([]byte, error) {
	text, _, err := s.get(ctx, s.at, largestArchive)
	return text, err
}

// open makes a base of the file, so that it is read as any other is.
func (fileSearch) open(text []byte) (*Archive, error) {
	if !manifest.LooksLikeObject(text) || strings.HasPrefix(http.DetectContentType(text), "text/html") {
		return nil, errNoObjects
	}
	return &Archive{packed: text, tree: fstest.MapFS{
		"kustomization.yaml": {Data: []byte("resources: [objects.yaml]")},
		"objects.yaml":       {Data: text},
	}}, nil
}
