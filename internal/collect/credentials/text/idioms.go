package text

import "regexp"

// idiom is a syntax that holds a credential in its one group. In its example, that starts with "pw".
type idiom struct {
	// need is text that a line must have, in lower case.
	need    string
	context Context
	// label stands as the credential's key.
	label   string
	example string
	pattern *regexp.Regexp
}

const (
	// What a template or a shell fills in, which may have any character in it.
	filledIn = `\$\{[^}]*\}|\$\([^)]*\)|\{\{.*?\}\}`
	// A URL's password, which may have an @ where another follows.
	urlPassword = `((?:` + filledIn + `|[^\s/"'@,]|@[^\s/"'@,?]*@)+?)`
	// A quote that may be there, and may be escaped.
	anyQuote = `\\?["']?`
	// The start of a statement that gives a role its password, or of the line that continues one.
	roleStatement = `(?:CREATE|ALTER)\s+(?:USER|ROLE|LOGIN)\b[^;']{0,200}?|^\s*(?:WITH\s+)?(?:LOGIN\s+|ENCRYPTED\s+)+`
	// echo -n "pw", and printf '%s' pw.
	echoed = `(?:echo|printf)\s+(?:-n\s+|["']?%s(?:\\n)?["']?\s+)?["']?([^\s"'=|>]+)["']?\s*`
	// /run/db-password or .token, and not /etc/passwd or token.log.
	tellingFile = `["']?\S*(?i:password|[._-]pass|[/._-]pw|pwfile|token|secret)(?:[._-]?(?:file|txt))?["']?(?:[\s;&]|$)`
)

var idioms = []idiom{
	{"://", URL, "", "pg://a:pw-12345@db", regexp.MustCompile(`://[^\s/:@"'<>]*:` + urlPassword + `@[\w\[$({%<.-]`)},
	{"@", URL, "", "a:pw-12345@tcp(db)/b", regexp.MustCompile(`(?:^|[\s="'])[\w.-]+:(\S+?)@(?:tcp|unix)?\(`)},
	{"@", URL, "", "a:pw-12345@db:27017", regexp.MustCompile(`^[\w.-]+:([^\s/@:]+)@[a-z][\w.-]*:\d{2,5}(?:[/,?]|$)`)},
	{"jdbc:oracle", URL, "", "jdbc:oracle:thin:a/pw-12345@db", regexp.MustCompile(`jdbc:oracle:\w+:\w+/([^\s@]+)@`)},
	{"sqlplus", Command, "sqlplus", "sqlplus -s a/pw-12345@db", regexp.MustCompile(`sqlplus\s+(?:-\w\s+)*\w+/([^\s@]+)`)},
	{"sig=", URL, "", "https://a/b?sig=pw%2B1234567890123456789", regexp.MustCompile(`[?&]sig=([\w%+/=]{20,})`)},
	{
		"authorization", Header, "Authorization", `-H "Authorization: Bearer pw-12345"`,
		regexp.MustCompile(`(?i)authorization` + anyQuote + `(?:\s*[:=,]\s*|\s+)` + anyQuote + `(?:Bearer|Basic|Token|ApiKey|Splunk)(?:\s+|%20)([^\s"'\\,;]{8,})`),
	},
	{"basic ", Header, "", "Basic pw12345678901234567890", regexp.MustCompile(`^Basic ([A-Za-z\d+/]{20,}=*)$`)},
	{
		"identified", SQL, "IDENTIFIED BY", "CREATE USER a IDENTIFIED BY 'pw-12345';",
		regexp.MustCompile(`(?i)IDENTIFIED\s+(?:WITH\s+\S+\s+)?BY\s+\\?["']([^"'\\]*)`),
	},
	{"password", SQL, "PASSWORD", "ALTER ROLE a PASSWORD 'pw-12345';", regexp.MustCompile(`(?i)\b(?:` + roleStatement + `)PASSWORD\s*=?\s*N?'([^']*)'`)},
	{"password", SQL, "PASSWORD", "SET PASSWORD FOR a = 'pw-12345';", regexp.MustCompile(`(?i)SET\s+PASSWORD\b[^=;]{0,100}=\s*(?:PASSWORD\()?'([^']*)'`)},
	{"chpasswd", Command, "chpasswd", "echo a:pw-12345 | chpasswd", regexp.MustCompile(`echo\s+["']?\w+:([^\s"']+)["']?\s*\|\s*(?:sudo\s+)?chpasswd`)},
	{"password-stdin", Command, "--password-stdin", "echo pw-12345 | a login --password-stdin", regexp.MustCompile(echoed + `\|[^|]{0,200}--password-stdin`)},
	{"|", Command, "echo", "echo pw-12345 | passwd --stdin a", regexp.MustCompile(echoed + `\|\s*(?:sudo\s+-S|passwd\s|kinit\s|vncpasswd|saslpasswd2)`)},
	{">", Command, "echo", "echo pw-12345 > /run/db-password", regexp.MustCompile(echoed + `>\s*` + tellingFile)},
	{"login", LoginFile, "password", "machine a login b password pw-12345", regexp.MustCompile(`^(?:machine\s+\S+|default)\s+login\s+\S+\s+password\s+(\S+)`)},
	{"stats auth", LoginFile, "stats auth", "stats auth a:pw-12345", regexp.MustCompile(`^stats auth\s+[^:\s]+:(\S+)`)},
	{"insecure-password", LoginFile, "insecure-password", "user a insecure-password pw-12345", regexp.MustCompile(`^user\s+\S+\s+insecure-password\s+(\S+)`)},
	{"user", LoginFile, "user", "user a on >pw-12345 ~*", regexp.MustCompile(`^user\s+\S+\s+(?:\S+\s+){0,10}?>(\S+)`)},
	{"auth-pass", LoginFile, "auth-pass", "sentinel auth-pass a pw-12345", regexp.MustCompile(`^sentinel\s+auth-pass\s+\S+\s+(\S+)`)},
	{"6379,", URL, "", "redis:6379,100,pw-12345", regexp.MustCompile(`(?:^|[\s="'])[\w.-]+:2?6379,\d+,([^\s,"':=]+)(?:[,\s"']|$)`)},
	{"pass:", Command, "openssl", "openssl rsa -passin pass:pw-12345", regexp.MustCompile(`-pass(?:in|out|word)?[\s=]+["']?pass:([^\s"']+)`)},
	{"asplaintext", Command, "ConvertTo-SecureString", `ConvertTo-SecureString "pw-12345" -AsPlainText`, regexp.MustCompile(`(?i)SecureString\s+(?:-String\s+)?["']([^"']+)["']`)},
	{"password:", Assignment, "Password", "{User:a Password:pw-12345 Port:1}", regexp.MustCompile(`\{(?:[^{}]{0,200} )?\w*Password:([^\s{}"',]+)[\s}]`)},
	{"login=", LoginFile, "login", "cache_peer a parent 80 0 login=user:pw-12345", regexp.MustCompile(`^cache_peer\s.*\slogin=[^\s:]+:(\S+)`)},
	{"neighbor", LoginFile, "password", "neighbor 10.0.0.1 password pw-12345", regexp.MustCompile(`^neighbor\s+\S+\s+password\s+(\S+)$`)},
	{"community", LoginFile, "community", "rocommunity pw-12345 10.0.0.0/8", regexp.MustCompile(`^(?:r[ow]community6?|trapcommunity|(?:snmp-server|set .*snmp) community)\s+(\S+)`)},
	{"createuser", LoginFile, "createUser", "createUser a SHA pw-12345 AES", regexp.MustCompile(`^createUser\s+\S+\s+(?:MD5|SHA[\d-]*)\s+(\S+)`)},
	{
		"hook", URL, "", "https://a/api/webhooks/12345/pw1234567890123456789012",
		regexp.MustCompile(`https://\S*hooks?/(?:v\d/|\d+/)?((?:[\w-]*[a-zA-Z]\d|[\w-]*\d[a-zA-Z])[\w-]*[a-zA-Z\d]{12}[\w-]*)`),
	},
	{"psk", LoginFile, "PSK", `a b : PSK "pw-12345"`, regexp.MustCompile(`:\s+PSK\s+"([^"]+)"`)},
}
