package kustomize

import (
	"regexp"
	"strings"

	"secret-audit/internal/util/redact"
)

const (
	// Such as git@example.com:shop/base.
	sshAddress = `^[^/]+@[^/]+[:/]`
	// Such as github.com/shop/base, which Kustomize takes without a scheme.
	forge = `^(?:github\.com|gitlab\.com|bitbucket\.org)[:/]`
	// Such as example.com/base.git//app and example.com/base?ref=v1.
	gitMarks = `^git::|\.git(?:/|\?|$)|\?(?:ref|version)=`

	fileEndings = `env|txt|ya?ml|json|toml|ini|conf|cfg|properties|xml|pem|crt|key|pub|p12|jks|sh|sql|enc`

	// Such as v1.2.3, 1.28, v2.0.0-rc.1 and v1.14.0+k3s1.
	version = `v?\d+(?:\.\d+)+(?:[-+](?:alpha|beta|rc|k3s)[.-]?\d*)*`
	// Such as 4d7a214, up to a whole commit of SHA-1.
	commit = `[0-9a-f]{7,12}|[0-9a-f]{40}`
)

var (
	looksRemote = regexp.MustCompile(`(?i)` + sshAddress + `|` + forge + `|` + gitMarks)
	// A URL may carry a token before its host or in its query.
	urlSecrets = regexp.MustCompile(`^.*@|^[^/]*://|[?#].*`)
	hostName   = regexp.MustCompile(`^(?:[a-zA-Z0-9-]+\.)+[a-zA-Z0-9-]+(?::\d+)?$`)
	// On these hosts a path starts with an owner and a repository, whatever those look like.
	ownerAndRepository = regexp.MustCompile(`^(?:github\.com|raw\.githubusercontent\.com|gitlab\.com|bitbucket\.org)[:/][\w.-]+/[\w.-]+`)
	anyVersion         = regexp.MustCompile(version)
	wholeRevision      = regexp.MustCompile(`^(?:` + commit + `|v\d+)$`)
	// Such as ./db, ../db and db.env, but not correct.horse.
	plainPath = regexp.MustCompile(`^\.\.?/|\.(?:` + fileEndings + `)$`)
)

func isURL(reference string) bool { return strings.Contains(reference, "://") }

// isAssignment reports whether an entry has the form KEY=VALUE, unlike example.com/base?ref=v1.
func isAssignment(entry string) bool {
	key, _, found := strings.Cut(entry, "=")
	return found && !strings.ContainsAny(key, "/?")
}

// showRemote is an address without what may be a token: its login, its query, and each segment that is no name, version or commit.
func showRemote(reference string) string {
	address := urlSecrets.ReplaceAllString(reference, "")
	known := ownerAndRepository.FindString(address)
	segments := strings.Split(address[len(known):], "/")
	for i, segment := range segments {
		isHost := i == 0 && hostName.MatchString(segment)
		if strings.Trim(segment, ".") != "" && !isHost && !wholeRevision.MatchString(segment) && !redact.IsName(anyVersion.ReplaceAllString(segment, "v")) {
			segments[i] = redact.Withheld
		}
	}
	return known + strings.Join(segments, "/")
}

// withoutVersions puts * for each version and commit in an address, so that an upgrade keeps a gap's name.
func withoutVersions(address string) string {
	segments := strings.Split(address, "/")
	for i := 1; i < len(segments); i++ {
		segments[i] = anyVersion.ReplaceAllString(wholeRevision.ReplaceAllString(segments[i], "*"), "*")
	}
	return strings.Join(segments, "/")
}

// showSource names an entry of a generator's files or envs. One that was meant for literals has a value after its "=".
func showSource(entry string) string {
	key, rest, found := strings.Cut(entry, "=")
	switch {
	case !found:
		return redact.Path(entry)
	case plainPath.MatchString(rest) && redact.Path(rest) == rest:
		return rest
	}
	return redact.Name(key, redact.Withheld) + "=" + redact.Withheld
}
