package helm

import (
	"encoding/base64"
	"strings"
	gotemplate "text/template"
	"time"

	"secret-audit/internal/source"
	"secret-audit/internal/source/manifest"
)

// fixedRandom replaces the template functions whose result changes from run to run. Each seed gives
// fixed results of its own, so equal charts render equally, and the two seeds differ wherever chance had a part.
type fixedRandom struct {
	seed int
	used bool
}

type certificate struct{ Cert, Key string }

func (r *fixedRandom) text(alphabet string, n int) string {
	r.used = true
	return strings.Repeat(alphabet[r.seed:], n/2+1)[:max(n, 0)]
}

func (r *fixedRandom) functions() gotemplate.FuncMap {
	letters := func(n int) string { return r.text("qwrtzpsd", n) }
	pair := func(...any) certificate { return certificate{Cert: letters(48), Key: letters(64)} }
	functions := gotemplate.FuncMap{
		"randAlphaNum": letters, "randAlpha": letters, "randAscii": letters,
		"randNumeric": func(n int) string { return r.text("73915", n) },
		"randBytes":   func(n int) string { return base64.StdEncoding.EncodeToString([]byte(letters(n))) },
		"randInt":     func(low, _ int) int { return low + len(r.text("123", r.seed)) },
		"uuidv4":      func() string { return r.text("abcdef", 8) + "-0000-4000-8000-000000000000" },
		"shuffle":     func(s string) string { return letters(len(s)) },
		"now":         func() time.Time { return time.Unix(int64(len(r.text("123", r.seed)))*40_000_000, 0).UTC() },
	}
	for _, name := range []string{"genCA", "genCAWithKey", "genSelfSignedCert", "genSelfSignedCertWithKey", "genSignedCert", "genSignedCertWithKey"} {
		functions[name] = pair
	}
	// Sprig's own would refuse the stand-ins above, which are no real certificates.
	functions["buildCustomCert"] = func(cert, key string) certificate {
		plainCert, _ := base64.StdEncoding.DecodeString(cert) // Helm would fail, and deploy nothing.
		plainKey, _ := base64.StdEncoding.DecodeString(key)
		return certificate{Cert: string(plainCert), Key: string(plainKey)}
	}
	for _, name := range []string{"genPrivateKey", "encryptAES", "bcrypt", "htpasswd"} {
		functions[name] = func(...any) string { return letters(60) }
	}
	return functions
}

// differs compares an object's text in the two renders.
func differs(one, other *manifest.Tree) func(source.Path, int) bool {
	return func(path source.Path, line int) bool {
		a, b := manifest.Text(one.Root, path...), manifest.Text(other.Root, path...)
		as, bs := strings.Split(a, "\n"), strings.Split(b, "\n")
		if line > 0 && line <= len(as) && len(as) == len(bs) {
			return as[line-1] != bs[line-1]
		}
		return a != b
	}
}
