package english

import "testing"

func TestPhrases(t *testing.T) {
	names := []string{"a", "b", "c"}
	for _, c := range []struct{ got, want string }{
		{Count(0, "Secret"), "no Secrets"},
		{Count(1, "entry"), "1 entry"},
		{Count(2, "entry"), "2 entries"},
		{Count(2, "key"), "2 keys"},
		{List(nil), ""},
		{List(names[:1]), "a"},
		{List(names[:2]), "a and b"},
		{Some(names, 3), "a, b and c"},
		{Some(names, 2), "a, b and c"},
		{Some(names, 1), "a and 2 more"},
		{Capital(Count(0, "finding")), "No findings"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}
