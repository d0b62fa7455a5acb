package fetch

import (
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"
)

// rewrite replaces a part of a git address.
type rewrite struct {
	from *regexp.Regexp
	to   string
}

func rewritten(address string, rewrites []rewrite) string {
	for _, r := range rewrites {
		address = r.from.ReplaceAllString(address, r.to)
	}
	return address
}

// Such as ssh://git@example.com:22/ and git@example.com:. The user and the port are SSH's own.
var sshHost = regexp.MustCompile(`^ssh://(?:[^/@]*@)?([^/:@]+)(?::\d+)?/|^[^/@:]+@([^/:@]+)[:/]`)

// toHTTPS leads, in order, from an SSH address to the one at which its host serves the same repository over HTTPS.
var toHTTPS = []rewrite{
	// Bitbucket Server is known by its usual SSH port.
	{regexp.MustCompile(`^ssh://(?:[^/@]*@)?([^/:@]+):7999/([^/]+/[^/]+/?)$`), "https://$1/scm/$2"},
	{sshHost, "https://$1$2/"},
	{regexp.MustCompile(`(?i)^github\.com[:/]`), "https://github.com/"},
	// These hosts serve SSH on port 443.
	{regexp.MustCompile(`(?i)^https://(?:ssh\.(github\.com)|altssh\.(gitlab\.com|bitbucket\.org))/`), "https://$1$2/"},
	{regexp.MustCompile(`(?i)^https://ssh\.dev\.azure\.com/v3/([^/]+/[^/]+)/`), "https://dev.azure.com/$1/_git/"},
	{regexp.MustCompile(`(?i)^https://vs-ssh\.visualstudio\.com/v3/([^/]+)/([^/]+)/`), "https://$1.visualstudio.com/$2/_git/"},
}

// toPlain leads, in order, from an address in lower case to a host and a path that all its spellings share.
var toPlain = []rewrite{
	{regexp.MustCompile(`^[a-z+]+://`), ""},
	{regexp.MustCompile(`^[^/]*@`), ""},
	{regexp.MustCompile(`:\d+/|:/?`), "/"},
	{regexp.MustCompile(`(\.git)?/*$`), ""},
	{regexp.MustCompile(`%20`), " "},
	// Azure DevOps has a former domain, and leaves out a project that is named as its repository is.
	{regexp.MustCompile(`^([^./]+)\.visualstudio\.com/(?:defaultcollection/)?`), "dev.azure.com/$1/"},
	{regexp.MustCompile(`^(dev\.azure\.com/[^/]+)/_git/([^/]+)$`), "$1/$2/_git/$2"},
	// Bitbucket Server may have a context path, but only over HTTPS.
	{regexp.MustCompile(`^([^/]+)/(?:bitbucket|stash)(/scm/[^/]+/[^/]+)$`), "$1$2"},
}

// plainForms gives what an address may stand for. Any SSH host may be a Bitbucket Server, whose paths start with /scm
// over HTTPS. Two HTTPS addresses that differ by /scm stay apart, since elsewhere that is a group which anyone may own.
func plainForms(address string) []string {
	address = strings.ToLower(strings.TrimSpace(address))
	plain := rewritten(rewritten(address, toHTTPS), toPlain)
	if sshHost.MatchString(address) {
		return []string{plain, strings.Replace(plain, "/", "/scm/", 1)}
	}
	return []string{plain}
}

// SameRepository reports whether two git addresses are spellings of one, whatever their schemes, users and ports.
func SameRepository(a, b string) bool {
	return sets.New(plainForms(a)...).HasAny(plainForms(b)...)
}
