package initsettings

import "testing"

func TestReplaceWord(t *testing.T) {
	for _, c := range []struct{ text, word, want string }{
		{"oidc:data-devs", "data", "oidc:X-devs"},
		{"database-admins", "data", "database-admins"},
		{"big-data2", "data", "big-data2"},
		{"data/data_worker", "data", "X/X_worker"},
		{"devs", "", "devs"},
	} {
		if got := replaceWord(c.text, c.word, "X"); got != c.want {
			t.Errorf("%q in %q gives %q, and should give %q", c.word, c.text, got, c.want)
		}
	}
}
