package text

import (
	"regexp"
	"strings"
)

var (
	// ${PASSWORD:-literal}, and Spring's ${password:literal}.
	shellDefault = regexp.MustCompile(`^\$\{(?:env[:.])?([\w.-]+)(:-|:=|:|-|=)([^{}?+].*)\}$`)
	// In ${file:/run/pw}, what follows the colon is no default.
	lookups = set("env file sys vault secret secrets sm ssm k8s dir directory base64 readfile")
)

// otherDefaults each have the literal in their one group.
var otherDefaults = shapeOf("",
	form{`{{ .a | default "b" }}`, `^\{\{.*\|\s*default[ (]+["']([^"']+)["'].*\}\}$`},
	form{`process.env.A || "b"`, `^process\.env\.\w+\s*(?:\|\||\?\?)\s*["']([^"']+)["']`},
	form{`os.getenv("A", "b")`, `(?i:getenv|environ\.get|env\.fetch|^env|getOrDefault)\(["'][\w.]+["'],\s*["']([^"']+)["']\)`},
)

// defaultOf is the literal that a reference falls back on, or the value itself if it has none.
func defaultOf(value string) string {
	if len(value) > longestValue || !strings.ContainsAny(value, "{(|?") {
		return value
	}
	m := shellDefault.FindStringSubmatch(value)
	if m != nil && !lookups.Has(strings.ToLower(m[1])) && (m[2] != "-" || strings.ToUpper(m[1]) == m[1]) {
		return defaultOf(strings.Trim(m[3], `"'`))
	}
	other := otherDefaults.formOf(value, charactersOf(value))
	if other != nil {
		return defaultOf(other.FindStringSubmatch(value)[1])
	}
	return value
}
