package text

import (
	"regexp"
	"strings"
)

var (
	pgpass   = regexp.MustCompile(`^[^:\s]+:(?:\d+|\*):[^:\s]+:[^:\s]+:(.+)$`)
	userlist = regexp.MustCompile(`^"[^"]+"\s+"([^"]+)"`)
	pair     = regexp.MustCompile(`^[\w.@-]+:(\S+)$`)
	// [smtp.example.com]:587 user:password
	relayLogin = regexp.MustCompile(`^\S+\s+[^\s:]+:(\S+)$`)
	// client server password addresses
	chapLogin = regexp.MustCompile(`^\S+\s+\S+\s+(\S+)`)
	// role password
	jmxLogin = regexp.MustCompile(`^\w+\s+(\S+)$`)
	// user = password, roles
	userProperty = regexp.MustCompile(`^[\w-]+\s*=\s*([^\s,]+)`)
	// user:password:uid
	sftpLogin = regexp.MustCompile(`^[\w.-]+:([^\s:]+)(?::\S*)?(?:\s|$)`)
	tokenRow  = regexp.MustCompile(`^([^,\s]{8,}),[^,]+,[^,]+`)
)

// loginFiles maps a part of a file's name to its lines, which have no keys.
var loginFiles = []struct {
	name string
	line *regexp.Regexp
}{
	{"pgpass", pgpass}, {"userlist", userlist}, {"htpasswd", pair}, {"passwd-s3fs", pair}, {".secrets", pair}, {"pwfile", pair},
	{"users.txt", pair}, {"passwords.txt", pair}, {"tokens.csv", tokenRow}, {"token.csv", tokenRow},
	{"sasl_passwd", relayLogin}, {"chap-secrets", chapLogin}, {"pap-secrets", chapLogin}, {"jmxremote.password", jmxLogin},
	{"users.properties", userProperty}, {"sftp_users", sftpLogin},
}

func (s *scanner) loginFile(at scanPosition, text string) bool {
	for _, format := range loginFiles {
		if !strings.Contains(at.file, format.name) {
			continue
		}
		before, number := len(s.found), 0
		for line := range strings.Lines(text) {
			m := format.line.FindStringSubmatch(strings.TrimSpace(line))
			if m != nil && !strings.HasPrefix(line, "#") {
				s.add(at.down(number), LoginFile, m[1])
			}
			number++
		}
		return len(s.found) > before
	}
	return false
}
