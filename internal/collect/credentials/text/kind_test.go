package text

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestEachFormMatchesItsExample(t *testing.T) {
	for _, s := range append(slices.Clone(shapes), codeLines, deliberate, otherDefaults, unwantedRules) {
		for _, f := range s.forms {
			if !regexp.MustCompile(f.pattern).MatchString(f.example) {
				t.Errorf("%s does not match %s", f.pattern, f.example)
			}
			got := KindOf(f.example)
			if s.kind != "" && got != s.kind {
				t.Errorf("%s is %s, want %s", f.example, got, s.kind)
			}
		}
	}
}

func TestKindOf(t *testing.T) {
	for kind, values := range map[Kind][]string{
		Empty:       {"", "  "},
		Setting:     {"true", "None", "scram-sha-256", "the"},
		Placeholder: {"FFFFFFFFFFFFFFFF", "Y2hhbmdlbWU=", "<YOUR_API_TOKEN_HERE>", "YourShopToken"},
		Reference:   {"DB_PASSWORD", "APP__SESSION_SECRET", "shop-tls", "vault:kv2/db1#pw2"},
		Prose:       {"The password is wrong", "Passwort", "Access token"},
		Document:    {"a\nb", `{"a": 1}`},
		Public:      {"-----BEGIN CERTIFICATE-----\nabc"},
		Number:      {"1234", "481516234"},
		Term:        {"password", "db-secret", "supersecret"},
		Name:        {"grafana-admin", "tulipAnvil"},
		Word:        {"tulip"},
		Phrase:      {"purple monkey dishwasher"},
		Mixed:       {"Wint3r!", "s3cr3t", "Pa$$w0rd9"},
		Random:      {"a1B2c3D4e5F6g7", "^a1B{2c!D4e<Fg->7Hi", strings.Repeat("a1B2", 16) + "\nc3D4"},
	} {
		for _, value := range values {
			got := KindOf(value)
			if got != kind {
				t.Errorf("%q is %s, want %s", value, got, kind)
			}
		}
	}
}

func TestKindDependsOnTheKey(t *testing.T) {
	for _, c := range []struct {
		key, value string
		want       Kind
	}{
		{"DB_PASSWORD", "example", Word},
		{"DB_PASSWORD", "bluefinch.net", Mixed},
		{"DB_PASSWORD", "123", Mixed},
		{"DB_PASSWORD", "db.password", Setting},
		{"DB_PASSWORD", "none", Setting},
		{"AUTH_HOST", "bluefinch.net", Setting},
		{"API_TOKEN", "example", Placeholder},
		{"privateKey", "privateKey", Placeholder},
	} {
		got := kindUnder(scanPosition{keys: [...]string{3: c.key}, known: 1}, Assignment, c.value)
		if got != c.want {
			t.Errorf("%s under %s is %s, want %s", c.value, c.key, got, c.want)
		}
	}
}

func TestSpellingOf(t *testing.T) {
	for value, want := range map[string]Spelling{
		"password": Noun, "db-password": Dashed, "s3cmd-config": Dashed, "db_password": Joined, "supersecret": "", "K7-x9": "",
	} {
		got := SpellingOf(value, KindOf(value))
		if got != want {
			t.Errorf("%s is spelt %q, want %q", value, got, want)
		}
	}
}

func TestGeneratedPasswordsAreFoundWhole(t *testing.T) {
	const alphabet = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789!@#$%^&*()-_=+[]{}<>:?"
	random := rand.New(rand.NewPCG(1, 1)) //nolint:gosec // It is meant to repeat.
	for range 1000 {
		var password strings.Builder
		for range 32 {
			password.WriteByte(alphabet[random.IntN(len(alphabet))])
		}
		found := Entry("DB_PASSWORD", password.String())
		if len(found) != 1 || found[0].Text != password.String() || !found[0].Kind.Literal() {
			t.Errorf("%s gives %v", &password, found)
		}
	}
}
