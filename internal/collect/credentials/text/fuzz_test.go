package text

import (
	"strings"
	"testing"
)

func FuzzScan(f *testing.F) {
	for name, seed := range map[string]string{ //nolint:gosec // Single letters are no credentials.
		"a.yaml": "db:\n  password: ${A:-b}\n  url: 'postgres://a:b@c/d?password=e'\n", "a.json": `{"a":[{"name":"TOKEN","value":"b"}]}`,
		"a.xml": `<a password="b"><token><![CDATA[c]]></token></a>`, "a.ini": "[a]\npass = \"b\" ; c\nkey: d \\\n e", ".netrc": "machine a login b password c",
		"a.sh": "curl -u a:b -H 'Authorization: Bearer c'\nmysql -pd <<E\nCREATE USER a IDENTIFIED BY 'b';\nE", ".pgpass": "a:1:b:c:d",
	} {
		f.Add(name, seed)
	}
	f.Fuzz(func(t *testing.T, name, text string) {
		for _, v := range append(Entry(name, text), Words(name, strings.Fields(text))...) {
			if v.Kind == "" || v.Context == "" || v.Line < 0 || v.Line > len(name)+len(text)+1 {
				t.Fatalf("kind %q, context %q, line %d", v.Kind, v.Context, v.Line)
			}
		}
	})
}
