package text

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"secret-audit/internal/source/manifest"
)

// literals writes each value that may be a credential as "line context keys[items]=text".
func literals(values []Value) string {
	var lines []string
	for _, v := range values {
		if !v.Kind.Literal() {
			continue
		}
		keys := strings.Join(v.Path, "/")
		if v.Leaf != nil {
			keys = strings.Join(v.Leaf.Steps, ".") + " " + keys
		}
		if len(v.Items) > 0 {
			keys += fmt.Sprint(v.Items)
		}
		lines = append(lines, fmt.Sprintf("%d %s %s=%s", v.Line, v.Context, keys, v.Text))
	}
	return strings.Join(lines, "; ")
}

func TestEntry(t *testing.T) {
	for _, c := range []struct{ about, name, text, want string }{
		{"a variable", "DB_PASSWORD", "tulip", "1 assignment DB_PASSWORD=tulip"},
		{"a default", "DB_PASSWORD", "${PW:-tulip}", "1 assignment DB_PASSWORD=tulip"},
		{"no hint", "GREETING", "tulip", ""},
		{"YAML", "a.yaml", "db:\n  password: tulip\n", "2 assignment a.yaml/db/password=tulip"},
		{"a name and a value", "a.json", `[{"name": "TOKEN", "value": "tulip"}]`, "1 assignment a.json/TOKEN=tulip"},
		{"INI", "a.ini", "[db]\npass = tulip ; why\n", "2 assignment a.ini/db/pass=tulip"},
		{"a directive", "a.conf", "port 1\nrequirepass tulip\n", "2 directive a.conf/requirepass=tulip"},
		{"XML", "a.xml", `<a><user username="ann" password="tulip"/></a>`, "1 assignment a.xml/a/user/password[ann]=tulip"},
		{"a login file", ".pgpass", "db:5432:*:app:tulip\n", "1 login-file .pgpass=tulip"},
		{"a continued command", "a.sh", "mysql -h db \\\n  -ptulip\n", "2 command a.sh/mysql=tulip"},
		{"a variable of a program", "run", "import os\nconnect(password=given)\nPGPASSWORD=tulip psql\n", "3 assignment run/PGPASSWORD=tulip"},
		{"siblings", "a.yaml", "users:\n- {name: ann, password: tulip}\n", "2 assignment a.yaml/users/password[ann]=tulip"},
		{"a sibling that is the password", "a.yaml", "users:\n- {name: tulip, password: tulip}\n", "2 assignment a.yaml/users/password=tulip"},
		{"a key that is no name", "a.yaml", "a: b\nZebra77horse_token: tulip\n", "2 assignment a.yaml/… token=tulip"},
		{"a password with =", "DB_PASSWORD", "my-key=tulip", "1 assignment DB_PASSWORD=my-key=tulip"},
		{"a URL's password with =", "URL", "pg://a:my-key=tulip@db/b", "1 url URL=my-key=tulip"},
	} {
		got := literals(Entry(c.name, c.text))
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.about, got, c.want)
		}
	}
}

func TestOneLineOfASecretHasNoKeys(t *testing.T) {
	got := literals(SecretEntry("conn", "Server=db;ShopPassword=tulip"))
	if got != "1 assignment conn/… password=tulip" {
		t.Error(got)
	}
}

func TestWords(t *testing.T) {
	for line, want := range map[string]string{ //nolint:gosec // They are made up.
		"app --db-password tulip":         "3 flag --db-password=tulip",
		"app --token=tulip":               "2 flag --token=tulip",
		"app -password tulip":             "3 flag -password=tulip",
		"app --no-password shop":          "",
		"mysql -pmy-secret-pw shop":       "2 command mysql=my-secret-pw",
		"mysql -ppassword shop":           "2 command mysql=password",
		"mysql -p$DB_PASSWORD shop":       "",
		"wrapper -pmy-secret-pw shop":     "",
		"curl -u ann:tulip https://a":     "3 command curl=tulip",
		"docker run -p 8080:80 nginx":     "",
		"rabbitmqctl add_user ann tulip9": "4 command rabbitmqctl=tulip9",
	} {
		got := literals(Words("", strings.Fields(line)))
		if got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestTokenAfterAVagueFlag(t *testing.T) {
	token := "gh" + "p_" + "R8x2Lq9Zt4Vb7Nw3" + "RpYc6HdkJ8x2Lq9Zt4Vb"
	found := Words("", []string{"app", "--key=" + token})
	if len(found) != 1 || found[0].Provider != "github-pat" {
		t.Errorf("%d values, and not one with its provider", len(found))
	}
}

func TestTree(t *testing.T) {
	root, _ := manifest.ParseJSON([]byte(`{"users": [{"name": "ann", "password": "tulip"}], "conf": "a=1\nb.pass=anvil\n", "args": ["-v", "--token", "otter"]}`), 1)
	want := "1 assignment users.0.password users/password[ann]=tulip; 2 assignment conf conf/b.pass=anvil; 1 flag args.2 args/--token=otter"
	got := literals(Tree(root))
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEachIdiomFindsItsExample(t *testing.T) {
	for _, i := range idioms {
		found := slices.ContainsFunc(Entry("a.conf", "\n"+i.example+"\n"), func(v Value) bool {
			return v.Context == i.context && strings.HasPrefix(v.Text, "pw")
		})
		if !found {
			t.Errorf("nothing is found in %s", i.example)
		}
	}
}

func TestEachProgramsOptionFindsItsExample(t *testing.T) {
	for _, option := range passwordOptions {
		for form, found := range map[string][]Value{"words": Words("", strings.Fields(option.example)), "a script": Entry("a.sh", "\n"+option.example+"\n")} {
			if !slices.ContainsFunc(found, func(v Value) bool { return v.Context == Command && v.Text == "pw-1" }) {
				t.Errorf("nothing is found in %s, as %s", option.example, form)
			}
		}
	}
}
